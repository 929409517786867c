import { cloudOf, type Cloud, isGrant, type Item } from "../../model/item.ts";
import { IamDriftError } from "../../model/error.ts";
import type { BlindSpot } from "../../model/live.ts";
import { nameMatcher } from "../../model/name-glob.ts";
import { combine, type Text } from "../../model/text.ts";
import { unknownSpot } from "../../model/unknown-spot.ts";
import { ReadFailure, settle } from "../../io/read-failure.ts";
import type { ResourceBlock } from "../../terraform/configuration.ts";
import { impliedProvider } from "../../terraform/instances/providers.ts";
import type { ProviderConfiguration } from "../../terraform/schema.ts";
import { RootAwsFacts } from "../survey/aws-facts.ts";
import type { EvaluatedRoot } from "../survey/evaluate.ts";
import { gcpConnection, gcpFacts } from "../survey/gcp-facts.ts";
import {
  type AwsReading,
  emptyAwsReading,
  emptyGcpReading,
  type Reading,
  readingPlan,
  readWhole,
} from "../survey/reading-plan.ts";
import type { Run } from "../survey/run.ts";

/** Where `adopt` looks: all that the root declares something in, and all that its providers point at. */
export interface Reach {
  readonly readings: readonly Reading[];
  readonly blindSpots: readonly BlindSpot[];
  readonly providerOf: (item: Item) => ProviderConfiguration | undefined;
}

const cloudOfProvider = ({ type }: ProviderConfiguration): Cloud | undefined =>
  type === "aws" ? "aws" : /^google(?:-beta)?$/.test(type) ? "gcp" : undefined;

/** Those of the root module, defaults before aliases. One that has no block counts if anything uses it. */
function providersOf({ configuration, loaded }: EvaluatedRoot): readonly ProviderConfiguration[] {
  const inUse = configuration.blocks.map(({ provider }: ResourceBlock): ProviderConfiguration => provider);
  const known = [...configuration.providers, ...inUse].filter(
    ({ address }: ProviderConfiguration): boolean => !address.startsWith("module."),
  );
  const mentioned = [...configuration.declaredTypes, ...loaded.root!.tree.declarations.providerTypes.keys()];
  const implied = ["aws", "google"]
    .filter((type: string): boolean => mentioned.some((name: string): boolean => name.split("_")[0] === type))
    .filter(
      (type: string): boolean =>
        !known.some((provider: ProviderConfiguration): boolean => provider.type.startsWith(type)),
    )
    .map((type: string): ProviderConfiguration => impliedProvider(type, type));
  return [...new Set([...known, ...implied])]
    .filter(cloudOfProvider)
    .sort(
      (one: ProviderConfiguration, other: ProviderConfiguration): number => one.address.length - other.address.length,
    );
}

/** The listing lacks some attributes of roles and policies, which the code for them must have. */
async function wantDetails({ clouds }: Run, reading: AwsReading, globs: readonly string[]): Promise<void> {
  const matchers = globs.map(nameMatcher);
  const listing = await settle(clouds.awsListing(reading.connection));
  for (const item of listing instanceof ReadFailure ? [] : listing.items) {
    if (isGrant(item) || !item.unread || !matchers.some((matches: (of: Item) => boolean): boolean => matches(item)))
      continue;
    if (item.type === "aws-role") reading.roles = true;
    else reading.policies.add(item.name);
  }
}

export async function reachOf(
  run: Run,
  roots: readonly EvaluatedRoot[],
  root: EvaluatedRoot,
  globs: readonly string[],
): Promise<Reach> {
  const providers = providersOf(root);
  if (providers.length === 0)
    throw new IamDriftError(
      "nothing-to-check",
      "Nothing to adopt into: the root uses neither AWS nor Google.",
      'Add `provider "aws" {}` or `provider "google" {}`.',
    );
  const ask = (): readonly [RootAwsFacts, readonly Text[]] => {
    const [aws, gcp] = [new RootAwsFacts(run, root.spec), gcpFacts(run, root.spec)];
    const project = (provider: ProviderConfiguration): Text =>
      combine([gcp.defaultProject(provider)], (name: string): string | Text =>
        /^\d+$/.test(name) ? gcp.projectId(provider, name) : name,
      );
    return [
      aws,
      providers.map((provider: ProviderConfiguration): Text =>
        provider.type === "aws" ? aws.account(provider) : project(provider),
      ),
    ];
  };
  ask();
  await run.facts.settle();
  const [aws, names] = ask();
  aws.requireRightAccounts([]);

  const readings = new Map(
    readingPlan(roots, "all").map((reading: Reading): [string, Reading] => [reading.scope, reading]),
  );
  const readsGcp = [...readings.values()].some(({ cloud }: Reading): boolean => cloud === "gcp");
  const owners = new Map<string, ProviderConfiguration>();
  const blindSpots: BlindSpot[] = [];
  for (const [at, provider] of providers.entries()) {
    const [name, cloud] = [names[at]!, cloudOfProvider(provider)!];
    // A Google provider needs no project of its own if the resources name theirs.
    if (name.kind === "unknown" && !(cloud === "gcp" && readsGcp))
      blindSpots.push(unknownSpot({ cloud }, name.reason, provider));
    if (name.kind !== "string") continue;
    const scope = cloud === "aws" ? name.value : `projects/${name.value}`;
    if (!owners.has(scope)) owners.set(scope, provider);
    if (readings.has(scope)) continue;
    const reading: Reading =
      cloud === "aws"
        ? emptyAwsReading(scope, aws.connections.get(scope)!)
        : emptyGcpReading(scope, gcpConnection(root.spec, provider));
    if (reading.cloud === "gcp") readWhole(reading);
    readings.set(scope, reading);
  }
  const inAws = [...readings.values()].filter((reading: Reading): reading is AwsReading => reading.cloud === "aws");
  await Promise.all(inAws.map((reading: AwsReading): Promise<void> => wantDetails(run, reading, globs)));

  const google = providers.find((provider: ProviderConfiguration): boolean => cloudOfProvider(provider) === "gcp");
  const providerOf = ({ scope, type }: Item): ProviderConfiguration | undefined =>
    owners.get(scope) ?? (cloudOf(type) === "gcp" ? google : undefined);
  return { readings: [...readings.values()], blindSpots, providerOf };
}
