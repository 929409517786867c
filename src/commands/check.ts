import { accessEntries } from "../audit/access.ts";
import { departed, withStatus } from "../audit/history.ts";
import type { Traced } from "../audit/traced.ts";
import type { Diagnostic } from "../hcl/diagnostic.ts";
import type { Configured, DeclaredItem } from "../model/declaration.ts";
import { IamDriftError } from "../model/error.ts";
import type { Finding, Subject } from "../model/finding.ts";
import { isGrant, type Item } from "../model/item.ts";
import type { Report, Unchecked } from "../model/report.ts";
import { conceal, plural, subjectOf } from "../model/wording.ts";
import { judge, type Judgement } from "./judge.ts";
import { notify, uncheckedKey, webhookUrl } from "./notify.ts";
import type { CheckOptions } from "./options.ts";
import { notAuditedIn, outcomeOf } from "./survey/outcome.ts";
import { loadSnapshot, startRun } from "./survey/run.ts";
import type { Survey } from "./survey/survey.ts";

function countsOf({ survey: { estate }, audit: { undeclared } }: Judgement): Report["counts"] {
  const counts = { objects: 0, grants: 0, outOfScope: undeclared.outOfScope.length };
  const count = (item: Item | DeclaredItem["identity"]): number => counts[isGrant(item) ? "grants" : "objects"]++;
  for (const item of estate.live.values()) count(item);
  for (const [key, [declared]] of estate.declared)
    if (!estate.live.has(key) && estate.isRead(declared!.identity)) count(declared!.identity);
  return counts;
}

/** Terraform would try to create these, and fail. */
function adoptionNote({ estate }: Survey): readonly string[] {
  const awaitsImport = ({ standing, items: [first] }: Configured): boolean =>
    standing === "new" && first !== undefined && !isGrant(first.identity) && estate.live.has(first.key);
  const count = estate.configured.filter(awaitsImport).length;
  return count > 0
    ? [`Declared and live, but not in state: ${plural(count, "object")}. Run \`iam-drift import\` before you apply.`]
    : [];
}

function markUnchecked(unchecked: readonly Unchecked[], earlier: readonly Unchecked[]): readonly Unchecked[] {
  const known = new Set(earlier.map(uncheckedKey));
  return unchecked.map((entry: Unchecked): Unchecked => ({
    ...entry,
    status: known.has(uncheckedKey(entry)) ? "open" : "new",
  }));
}

/** Audits live IAM against the configuration. */
export async function check(options: CheckOptions = {}): Promise<Report> {
  if (options.failOnNew && options.since === undefined) {
    throw new IamDriftError("usage", "--fail-on-new needs an earlier run to compare with.", "Add --since and --save.");
  }
  const url = options.notify ? webhookUrl() : undefined;
  const run = await startRun(options, "online");
  const judgement = await judge(
    run,
    options.since === undefined ? undefined : await loadSnapshot(run.cwd, options.since),
  );
  const { survey, audit, since, active, suppressed } = judgement;
  const { estate, roots, blindSpots, isSelected } = survey;

  const hasHistory = options.since !== undefined;
  const earlier = since?.findings ?? [];
  const dated = withStatus(active, earlier, run.startedAt.toISOString());
  const findings = (hasHistory ? dated : active).map(({ finding }: Traced): Finding => finding);
  const { resolved, carried } = departed(estate, audit, earlier, blindSpots, isSelected);
  const failing = options.failOnNew ? findings.filter(({ status }: Finding): boolean => status !== "open") : findings;
  const notes = [...judgement.notes, ...adoptionNote(survey)];
  const outcome = outcomeOf({ run, roots, scopes: estate.scopes, blindSpots, notes, failing, failOn: options.failOn });
  const report: Report = {
    ...outcome,
    command: "check",
    unchecked: hasHistory ? markUnchecked(outcome.unchecked, since?.unchecked ?? []) : outcome.unchecked,
    findings,
    resolved,
    suppressed,
    counts: countsOf(judgement),
    cloudOwned: audit.undeclared.cloudOwned.map((item: Item): Subject => subjectOf(conceal(item, estate.secrets))),
    notAudited: notAuditedIn(roots),
    access: options.access ? accessEntries(estate, audit) : undefined,
  };

  // Posting comes first: if the run is cut short between the two, a notice is repeated rather than lost.
  const failedPost = url === undefined ? undefined : await notify(url, report, since?.unsent, run.clouds.runtime);
  if (options.save !== undefined) {
    const { saveSnapshot } = await import("./save-snapshot.ts");
    const unsent = url === undefined ? since?.unsent : failedPost?.unsent;
    saveSnapshot(options.save, judgement, { findings: [...dated, ...carried], unchecked: outcome.unchecked, unsent });
  }
  const failure: readonly Diagnostic[] = failedPost ? [failedPost.diagnostic] : [];
  return {
    ...report,
    diagnostics: [...report.diagnostics, ...failure],
    notes: [...report.notes, ...failure.map(({ summary }: Diagnostic): string => summary)],
  };
}
