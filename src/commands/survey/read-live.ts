import { scopeOfRole } from "../../gcp/names.ts";
import { blindSpot, ReadFailure, settle } from "../../io/read-failure.ts";
import { groupBy } from "../../model/collections.ts";
import { isGrant, type Item } from "../../model/item.ts";
import type { LiveScope } from "../../model/live.ts";
import type { Snapshot } from "../stored/snapshot-file.ts";
import type { Clouds } from "./clouds.ts";
import type { AwsReading, GcpReading, Reading } from "./reading-plan.ts";

function unread({ cloud, scope }: Reading, failure: ReadFailure): LiveScope {
  return { cloud, scope, items: [], read: [], blindSpots: [blindSpot({ cloud, scope }, failure)] };
}

async function readAws(clouds: Clouds, { connection, roles, policies }: AwsReading): Promise<LiveScope> {
  const listing = await clouds.awsListing(connection);
  return (await clouds.aws(connection)).addDetails(listing, { roles, policies: [...policies] });
}

async function readGcp(clouds: Clouds, reading: GcpReading): Promise<LiveScope> {
  const session = await clouds.gcp(reading.connection);
  await session.authenticate();
  const live = await session.readScope({ ...reading, targets: [...reading.targets] });
  const holdsCustomRole = (item: Item): boolean => isGrant(item) && scopeOfRole(item.held) === reading.scope;
  if (reading.customRoles || !live.items.some(holdsCustomRole)) return live;
  // Only to rank grants of them, so a failure here hides no finding.
  const roles = await session.readScope({
    ...reading,
    targets: [],
    serviceAccounts: false,
    everyServiceAccountPolicy: false,
    customRoles: true,
  });
  return { ...live, items: [...live.items, ...roles.items], read: [...live.read, ...roles.read] };
}

/** In parallel. One scope's failure is its own blind spot, and hides no other. */
export function readLive(clouds: Clouds, readings: readonly Reading[]): Promise<LiveScope[]> {
  return Promise.all(
    readings.map(async (reading: Reading): Promise<LiveScope> => {
      const live = await settle(reading.cloud === "aws" ? readAws(clouds, reading) : readGcp(clouds, reading));
      return live instanceof ReadFailure ? unread(reading, live) : live;
    }),
  );
}

/** Where several snapshots hold a scope, the latest counts. */
export function replayLive(snapshots: readonly Snapshot[], readings: readonly Reading[]): LiveScope[] {
  const latestFirst = snapshots.toSorted((one: Snapshot, other: Snapshot): number =>
    other.time.localeCompare(one.time),
  );
  const held = groupBy(
    latestFirst.flatMap(({ scopes }: Snapshot): readonly LiveScope[] => scopes),
    ({ scope }: LiveScope): string => scope,
  );
  return readings.map((reading: Reading): LiveScope => {
    const absent = new ReadFailure(
      "absent",
      `no snapshot holds ${reading.scope}`,
      "Replay every shard's snapshot, or save a new one.",
    );
    return held.get(reading.scope)?.[0] ?? unread(reading, absent);
  });
}
