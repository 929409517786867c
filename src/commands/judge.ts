import { type Audit, audit } from "../audit/audit.ts";
import { grantsOnceHeld } from "../audit/history.ts";
import { suppress, type Suppression } from "../audit/suppress.ts";
import type { Traced } from "../audit/traced.ts";
import type { GrantIdentity } from "../model/item.ts";
import { readBaselines } from "./baseline-place.ts";
import { reporting } from "./reporting.ts";
import { openSecrets } from "./stored/sealing.ts";
import type { Snapshot } from "./stored/snapshot-file.ts";
import type { Run } from "./survey/run.ts";
import { declaredOf, evaluateRoots, requireSomethingToCheck, survey, type Survey } from "./survey/survey.ts";

/** The audit of one run, before history and output. */
export interface Judgement extends Suppression {
  readonly survey: Survey;
  /** Suppressed findings too. */
  readonly audit: Audit;
  readonly since: Snapshot | undefined;
  readonly onceHeld: ReadonlyMap<string, GrantIdentity>;
}

export async function applyExceptions(run: Run, findings: readonly Traced[]): Promise<Suppression> {
  return suppress(
    findings,
    await readBaselines(run),
    run.config?.ignore ?? [],
    run.startedAt.toISOString().slice(0, 10),
  );
}

export async function judge(run: Run, earlier?: Snapshot): Promise<Judgement> {
  const unmanaged = run.options.unmanaged ?? "declared";
  const roots = await evaluateRoots(run);
  requireSomethingToCheck(roots);
  const surveyed = await survey(run, roots, unmanaged);
  const since = earlier && openSecrets(earlier, roots.map(declaredOf));
  // A replayed snapshot's own IAM is the present; only what it knew to be gone is evidence.
  const replayed = surveyed.replayed.map((snapshot: Snapshot): Snapshot => ({ ...snapshot, scopes: [] }));
  const onceHeld = grantsOnceHeld(since ? [...replayed, since] : replayed);
  const whole = reporting("the estate", (): Audit =>
    audit(surveyed.estate, unmanaged, (key: string): boolean => onceHeld.has(key)),
  );
  const findings = whole.findings.filter(surveyed.isSelected);
  return {
    survey: surveyed,
    audit: { ...whole, findings },
    since,
    onceHeld,
    ...(await applyExceptions(run, findings)),
  };
}
