import { reaches, type Severity } from "../model/finding.ts";
import { nameMatcher } from "../model/name-glob.ts";
import type { SuppressedFinding } from "../model/report.ts";
import type { Traced } from "./traced.ts";

interface Exception {
  readonly reason: string;
  /** The last day on which it holds. */
  readonly expires?: string | undefined;
}

/** One entry of a baseline. */
export interface Accepted extends Exception {
  readonly id: string;
  readonly pin: string;
  /** The worst that it may be. */
  readonly severity: Severity;
  /** Its message, for whoever reads the file. */
  readonly finding?: string | undefined;
}

export interface IgnoreRule extends Exception {
  readonly match: string;
  readonly critical?: boolean | undefined;
}

export interface Suppression {
  readonly active: readonly Traced[];
  readonly suppressed: readonly SuppressedFinding[];
  readonly notes: readonly string[];
}

/** `today` is `YYYY-MM-DD`. */
export function suppress(
  findings: readonly Traced[],
  baseline: readonly Accepted[],
  rules: readonly IgnoreRule[],
  today: string,
): Suppression {
  const holds = ({ expires }: Exception): boolean => expires === undefined || expires >= today;
  const accepted = new Map(baseline.map((entry: Accepted): [string, Accepted] => [entry.id, entry]));
  type Matching = IgnoreRule & { readonly matches: ReturnType<typeof nameMatcher> };
  const ignores = rules
    .filter(holds)
    .map((rule: IgnoreRule): Matching => ({ ...rule, matches: nameMatcher(rule.match) }));

  const active: Traced[] = [];
  const suppressed: SuppressedFinding[] = [];
  let lapsed = 0;
  for (const current of findings) {
    const { finding, pattern, pin } = current;
    const entry = accepted.get(finding.id);
    const inBaseline =
      entry?.pin === pin && reaches(entry.severity, finding.severity) && holds(entry) ? entry : undefined;
    const hides = ({ critical, matches }: Matching): boolean =>
      (critical === true || finding.severity !== "critical") && matches(pattern);
    const by = inBaseline ?? (finding.kind === "unmanaged" ? ignores.find(hides) : undefined);
    if (by)
      suppressed.push({
        ...finding,
        suppressedBy: inBaseline ? "baseline" : "ignore",
        reason: by.reason,
        expires: by.expires,
      });
    else active.push(current);
    if (entry && !by) lapsed++;
  }
  const notes = rules.flatMap((rule: IgnoreRule): string | [] =>
    holds(rule) ? [] : `The ignore rule "${rule.match}" expired on ${rule.expires}.`,
  );
  if (lapsed > 0)
    notes.push(
      `The baseline no longer covers ${lapsed} of these findings: they have changed, or their entries have expired.`,
    );
  return { active, suppressed, notes };
}
