import { resolve } from "node:path";
import type { Accepted } from "../audit/suppress.ts";
import type { Traced } from "../audit/traced.ts";
import { readText } from "../io/read.ts";
import { writeAtomically } from "../io/write.ts";
import { IamDriftError } from "../model/error.ts";
import type { Finding } from "../model/finding.ts";
import type { BaselineReport } from "../model/report.ts";
import { baselinePaths } from "./baseline-place.ts";
import { judge } from "./judge.ts";
import type { BaselineOptions } from "./options.ts";
import { outcomeOf } from "./survey/outcome.ts";
import { startRun } from "./survey/run.ts";

/** Accepts today's findings. Entries that are already there keep their own reasons. */
export async function baseline(options: BaselineOptions): Promise<BaselineReport> {
  const { reason, expires } = options;
  const [{ extendBaseline }, { isDate }] = await Promise.all([
    import("./stored/baseline-file.ts"),
    import("./stored/shapes.ts"),
  ]);
  const run = await startRun(options, "online");
  if (reason.trim() === "")
    throw new IamDriftError("usage", "A baseline needs a reason.", "Say why these findings are accepted.");
  if (expires !== undefined && !(isDate(expires) && expires >= run.startedAt.toISOString().slice(0, 10))) {
    throw new IamDriftError(
      "usage",
      `"${expires}" is not a date to come.`,
      "Give the last day on which the baseline holds, as YYYY-MM-DD.",
    );
  }
  const { survey, active } = await judge(run);
  // What a blind spot might explain is not yet known to be a finding, and `info` fails nothing.
  const accepted = active.filter(({ finding }: Traced): boolean => finding.certain && finding.severity !== "info");
  const entries = accepted.map(({ finding, pin }: Traced): Accepted => ({
    id: finding.id,
    pin,
    severity: finding.severity,
    finding: finding.message,
    reason,
    expires,
  }));
  const file = baselinePaths(run)[0]!;
  const path = resolve(run.cwd, file);
  if (entries.length > 0) writeAtomically([{ path, text: extendBaseline(file, readText(path), entries) }]);
  const { roots, estate, blindSpots } = survey;
  return {
    ...outcomeOf({ run, roots, scopes: estate.scopes, blindSpots }),
    command: "baseline",
    file,
    accepted: accepted.map(({ finding }: Traced): Finding => finding),
  };
}
