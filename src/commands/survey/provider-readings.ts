import type { BlindSpot } from "../../model/live.ts";
import { unknownSpot } from "../../model/unknown-spot.ts";
import { RootAwsFacts } from "./aws-facts.ts";
import type { EvaluatedRoot } from "./evaluate.ts";
import { gcpConnection, gcpFacts } from "./gcp-facts.ts";
import { emptyAwsReading, emptyGcpReading, type Reading, readWhole } from "./reading-plan.ts";
import type { Run } from "./run.ts";

export interface ProviderReadings {
  readonly readings: Reading[];
  readonly blindSpots: BlindSpot[];
}

function addReadings(run: Run, { spec, configuration }: EvaluatedRoot, found: ProviderReadings): void {
  const [aws, gcp] = [new RootAwsFacts(run, spec), gcpFacts(run, spec)];
  for (const provider of configuration.providers) {
    const cloud = provider.type === "aws" ? "aws" : provider.type.startsWith("google") && "gcp";
    if (!cloud) continue;
    const place = cloud === "aws" ? aws.account(provider) : gcp.defaultProject(provider);
    if (place.kind === "unknown") found.blindSpots.push(unknownSpot({ cloud }, place.reason, provider));
    if (place.kind === "unknown" || cloud === "aws") continue;
    const reading = emptyGcpReading(`projects/${place.value}`, gcpConnection(spec, provider));
    readWhole(reading);
    found.readings.push(reading);
  }
  aws.requireRightAccounts([]);
  for (const [account, connection] of aws.connections) found.readings.push(emptyAwsReading(account, connection));
}

/** All of the accounts and projects that these roots' provider blocks name. */
export async function providerReadings(run: Run, roots: readonly EvaluatedRoot[]): Promise<ProviderReadings> {
  const ask = (): ProviderReadings => {
    const found: ProviderReadings = { readings: [], blindSpots: [] };
    for (const root of roots) addReadings(run, root, found);
    return found;
  };
  // The first round only starts the sign-ins.
  ask();
  await run.facts.settle();
  return ask();
}
