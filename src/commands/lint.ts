import { accessChanges } from "../audit/access.ts";
import { auditFiles } from "../audit/audit.ts";
import type { Estate } from "../audit/estate.ts";
import type { Traced } from "../audit/traced.ts";
import { type Finding, reaches } from "../model/finding.ts";
import { isGrant } from "../model/item.ts";
import type { BlindSpot, LiveScope } from "../model/live.ts";
import type { Report, SuppressedFinding } from "../model/report.ts";
import { stateOf } from "../terraform/state.ts";
import { applyExceptions } from "./judge.ts";
import type { LintOptions } from "./options.ts";
import { reporting } from "./reporting.ts";
import { configure, type EvaluatedRoot, reduce } from "./survey/evaluate.ts";
import { load } from "./survey/load.ts";
import { notAuditedIn, outcomeOf } from "./survey/outcome.ts";
import { hasTerraformFiles, type RootSpec } from "./survey/root-specs.ts";
import { type Run, startRun } from "./survey/run.ts";
import { NO_STATE, readStateFile, type RootState } from "./survey/state.ts";
import { declaresIam, estateOf, requireSomethingToCheck, survey } from "./survey/survey.ts";

/** The base revision, as if applied, is the state against which a list shifts. */
function evaluateHead(run: Run, spec: RootSpec, base: EvaluatedRoot | undefined): EvaluatedRoot {
  const loaded = load(run, spec);
  if (base) return reduce(configure(run, loaded, { ...NO_STATE, state: stateOf(base.configuration) }), "revision");
  const given = run.options.state;
  const state: RootState = typeof given === "string" && spec.selected ? readStateFile(run, given) : NO_STATE;
  return reduce(configure(run, loaded, state));
}

const faultsOf = (estate: Estate): readonly Traced[] =>
  reporting("the estate", (): readonly Traced[] => auditFiles(estate));

/** Whether the base had it as badly. A conflict that has gained a rival, or a list that has shifted, is new. */
function oldDebtTest(before: Estate): (found: Traced) => boolean {
  const known = new Map(faultsOf(before).map(({ finding }: Traced): [string, Finding] => [finding.id, finding]));
  return ({ finding }: Traced): boolean => {
    const was = known.get(finding.id);
    return (
      was !== undefined &&
      reaches(was.severity, finding.severity) &&
      (finding.kind !== "conflict" || finding.addresses.length <= was.addresses.length)
    );
  };
}

/** Finds conflicts, invalid values and fragile keys in the files alone, and what a change does to access. */
export async function lint(options: LintOptions = {}): Promise<Report> {
  const run = await startRun(options, "offline");
  const revision =
    options.base === undefined ? undefined : await (await import("./base-revision.ts")).evaluateBase(run, options.base);
  const base = revision?.roots;
  const baseOf = (spec: RootSpec): EvaluatedRoot | undefined =>
    base?.find((root: EvaluatedRoot): boolean => root.spec.name === spec.name);
  // A root that the config file still lists must be there, or the next `check` could not run.
  const isDeleted = (spec: RootSpec): boolean =>
    !run.config?.roots &&
    spec.source === "terraform" &&
    baseOf(spec) !== undefined &&
    !hasTerraformFiles(run.files, spec.path);
  const roots = run.specs.flatMap((spec: RootSpec): EvaluatedRoot | [] =>
    isDeleted(spec) ? [] : evaluateHead(run, spec, baseOf(spec)),
  );
  requireSomethingToCheck(
    roots,
    base?.some((root: EvaluatedRoot): boolean => root.spec.selected && declaresIam(root)),
  );

  const replay = run.replayed.length > 0 ? await survey(run, roots, "none") : undefined;
  const scopes: readonly LiveScope[] = replay?.estate.scopes ?? [];
  const estate = replay?.estate ?? estateOf(roots, []);
  const selected = new Set(roots.flatMap(({ spec }: EvaluatedRoot): string | [] => (spec.selected ? spec.name : [])));
  // A deliberate removal is an access change, and no fault.
  const isFault = ({ finding, roots: owners }: Traced): boolean =>
    finding.apply !== "fixes" && owners.some((name: string): boolean => selected.has(name));
  const { active, suppressed, notes } = await applyExceptions(run, faultsOf(estate).filter(isFault));

  const isOldDebt = base && oldDebtTest(estateOf(base, scopes));
  const findings = active
    .filter((found: Traced): boolean => !isOldDebt?.(found))
    .map(({ finding }: Traced): Finding => finding);
  const oldDebt = active
    .filter((found: Traced): boolean => isOldDebt?.(found) ?? false)
    .map(({ finding }: Traced): SuppressedFinding => ({
      ...finding,
      suppressedBy: "base",
      reason: `Already at ${options.base}`,
    }));

  const spotsOf = ({ spec, declared }: EvaluatedRoot): readonly BlindSpot[] =>
    spec.selected ? declared.blindSpots : [];
  const atBase = (spot: BlindSpot): BlindSpot => ({ ...spot, reason: `At ${options.base}: ${spot.reason}` });
  const own = replay?.blindSpots ?? roots.flatMap(spotsOf);
  const reasons = new Set(own.map(({ reason }: BlindSpot): string => reason));
  const blindSpots = [
    ...own,
    ...(base?.flatMap(spotsOf) ?? []).filter(({ reason }: BlindSpot): boolean => !reasons.has(reason)).map(atBase),
  ];

  const inSelection = (all: readonly EvaluatedRoot[]): Estate =>
    estateOf(
      all.filter(({ spec }: EvaluatedRoot): boolean => spec.selected),
      scopes,
    );
  let grants = 0;
  for (const [first] of estate.declared.values()) grants += Number(isGrant(first!.identity));
  return {
    ...outcomeOf({
      run,
      roots,
      scopes,
      blindSpots,
      notes: [...notes, ...(revision?.notes ?? [])],
      failing: findings,
      failOn: options.failOn,
    }),
    command: "lint",
    failOn: options.failOn ?? "low",
    findings,
    resolved: [],
    suppressed: [...suppressed, ...oldDebt],
    accessChanges: base && accessChanges(inSelection(base), inSelection(roots)),
    counts: { objects: estate.declared.size - grants, grants, outOfScope: 0 },
    cloudOwned: [],
    notAudited: notAuditedIn(roots),
  };
}
