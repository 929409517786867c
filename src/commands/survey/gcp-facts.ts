import type { GcpFacts } from "../../gcp/facts.ts";
import type { GcpConnection } from "../../gcp/live/connection.ts";
import type { GcpProject } from "../../gcp/live/session.ts";
import { configuredProject, connectionOf, environmentProject } from "../../gcp/provider.ts";
import type { Text } from "../../model/text.ts";
import type { ProviderConfiguration } from "../../terraform/schema.ts";
import { type Problem, type Question, textOfAnswer } from "./facts.ts";
import type { RootSpec } from "./root-specs.ts";
import type { Run } from "./run.ts";

const NO_PROJECT: Problem = {
  reason: "no project is set for the Google provider",
  remedy: "Set `project` in the provider block, or GOOGLE_PROJECT.",
};

export function gcpConnection(spec: RootSpec, provider: ProviderConfiguration | undefined): GcpConnection {
  return connectionOf(provider, spec.providers[provider?.address ?? "google"] ?? {}, process.env);
}

/** What one root's evaluation learns about GCP. */
export function gcpFacts({ facts, clouds }: Run, spec: RootSpec): GcpFacts {
  const asked = new Map<string, Text>();
  const ask = (question: Question): Text => {
    const name = question.key.join(" ");
    const answer = asked.get(name) ?? textOfAnswer(facts.ask(question));
    asked.set(name, answer);
    return answer;
  };
  const lookUp = (
    provider: ProviderConfiguration,
    project: string,
    part: keyof GcpProject,
    placeholder: Question["placeholder"],
  ): Text =>
    ask({
      what: `the ${part} of project ${project}`,
      key: ["gcp-project", project, part],
      answer: async (): Promise<string> =>
        (await (await clouds.gcp(gcpConnection(spec, provider))).project(project))[part],
      placeholder,
    });

  return {
    defaultProject(provider: ProviderConfiguration): Text {
      const configured = configuredProject(provider, spec.providers[provider.address] ?? {});
      if (configured) return configured;
      return ask({
        what: "the default project",
        key: ["gcp-default-project"],
        answer: environmentProject(process.env) ?? NO_PROJECT,
        placeholder: (mark: string): string => `(project${mark})`,
      });
    },
    projectId: (provider: ProviderConfiguration, number: string): Text =>
      lookUp(provider, number, "id", (mark: string): string => `(project-${number}${mark})`),
    projectNumber: (provider: ProviderConfiguration, id: string): Text =>
      lookUp(provider, id, "number", (mark: string): string => `(number-of-${id}${mark})`),
  };
}
