import { createHash, randomBytes } from "node:crypto";
import { resolve } from "node:path";
import manifest from "../../package.json" with { type: "json" };
import { formerGrants } from "../audit/history.ts";
import type { SourceFile } from "../hcl/source.ts";
import { gitCommit } from "../io/git.ts";
import { writeAtomically } from "../io/write.ts";
import { concealText } from "../model/wording.ts";
import type { ResourceSchema } from "../terraform/schema.ts";
import type { Judgement } from "./judge.ts";
import { concealMessages, sealSecrets } from "./stored/sealing.ts";
import type { Snapshot } from "./stored/snapshot-file.ts";
import type { EvaluatedRoot } from "./survey/evaluate.ts";
import { secretNames } from "./survey/secrets.ts";
import { environmentOf, type SavedState } from "./survey/state.ts";
import { declaredOf } from "./survey/survey.ts";

const OWNER_ONLY = 0o600;

function inputsOf(roots: readonly EvaluatedRoot[]): Snapshot["inputs"] {
  const sources = roots.flatMap(({ loaded, spec }: EvaluatedRoot): readonly SourceFile[] =>
    loaded.plan === undefined ? loaded.root.sources : [{ path: spec.path, text: loaded.plan }],
  );
  const texts = new Map(sources.map(({ path, text }: SourceFile): [string, string] => [path, text]));
  return [...texts].map(([path, text]: [string, string]): Snapshot["inputs"][number] => ({
    path,
    sha256: createHash("sha256").update(text).digest("hex"),
  }));
}

function savedState(root: EvaluatedRoot, secrets: ReadonlySet<string>): [string, SavedState] {
  const { label, problem, watched } = root.state;
  // State does not mark what it derives from a sensitive name, such as an ARN.
  const holdsSecret = (value: unknown): boolean => {
    const text = secrets.size > 0 ? JSON.stringify(value) : "";
    return concealText(text, secrets) !== text;
  };
  const schemaOf = (type: string): ResourceSchema | undefined => root.types.get(type)?.schema;
  const content = watched?.excerpt(schemaOf, holdsSecret);
  return [root.spec.name, { ...environmentOf(root.loaded), label, problem, content }];
}

export function saveSnapshot(
  path: string,
  { survey, audit, onceHeld }: Judgement,
  history: Pick<Snapshot, "findings" | "unchecked" | "unsent">,
): void {
  const { run, roots, estate } = survey;
  const snapshot: Snapshot = {
    formatVersion: 1,
    version: manifest.version,
    // A replay saw nothing later than its oldest snapshot did.
    time: run.replayed.map(({ time }: Snapshot): string => time).sort()[0] ?? run.startedAt.toISOString(),
    gitCommit: gitCommit(resolve(run.cwd, roots[0]!.loaded.root?.directory ?? ".")),
    shard: run.options.shard,
    inputs: inputsOf(roots),
    salt: randomBytes(16).toString("hex"),
    facts: Object.fromEntries(run.facts.answers),
    states: Object.fromEntries(
      roots.map((root: EvaluatedRoot): [string, SavedState] => savedState(root, estate.secrets)),
    ),
    scopes: estate.scopes,
    formerGrants: formerGrants(estate, onceHeld, audit.findings),
    ...history,
  };
  const text = `${JSON.stringify(sealSecrets(concealMessages(snapshot, secretNames(roots)), roots.map(declaredOf)))}\n`;
  writeAtomically([{ path: resolve(run.cwd, path), text, mode: OWNER_ONLY }]);
}
