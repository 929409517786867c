import { setFlagsFromString } from "node:v8";
import type { CheckOptions } from "../commands/options.ts";
import type { FileToWrite } from "../io/write.ts";
import type { Outcome, Report } from "../model/report.ts";
import {
  type Format,
  renderBaseline,
  renderDesired,
  type RenderOptions,
  renderReport,
  renderWho,
} from "../report/index.ts";
import type { ExtraReport, Flags } from "./flags.ts";
import { importAction } from "./import.ts";
import { Terminal } from "./terminal.ts";

export interface Invocation {
  /** The arguments before the folder. */
  readonly name: string;
  readonly flags: Flags;
  readonly options: CheckOptions;
  readonly style: RenderOptions;
}

export interface Result {
  readonly outcome: Outcome;
  /** For stdout, or for --out. */
  readonly output: string;
  readonly files?: readonly FileToWrite[];
  /** For stderr. */
  readonly aside?: string;
}

async function reported(report: Report, { flags, style }: Invocation): Promise<Result> {
  const files = (flags.report ?? []).map(async ({ format, path }: ExtraReport): Promise<FileToWrite> => ({
    path,
    text: await renderReport(report, format, { all: flags.all }),
  }));
  return { outcome: report, output: await renderReport(report, flags.format, style), files: await Promise.all(files) };
}

const plainFormat = ({ format }: Flags): "text" | "json" => (format === "json" ? "json" : "text");

export const ACTIONS = {
  async check(invocation: Invocation): Promise<Result> {
    const { flags, options } = invocation;
    const formats = [flags, ...(flags.report ?? [])].map(({ format }: { readonly format: Format }): Format => format);
    const access = formats.includes("csv") || formats.includes("html");
    return reported(await (await import("../commands/check.ts")).check({ ...options, access }), invocation);
  },
  import: importAction,
  async lint(invocation: Invocation): Promise<Result> {
    return reported(await (await import("../commands/lint.ts")).lint(invocation.options), invocation);
  },
  async desired({ flags, options, style }: Invocation): Promise<Result> {
    const outcome = await (await import("../commands/desired.ts")).desired(options);
    return { outcome, output: renderDesired(outcome, plainFormat(flags), style) };
  },
  async who({ name, flags, options, style }: Invocation): Promise<Result> {
    const outcome = await (await import("../commands/who.ts")).who({ ...options, name });
    return { outcome, output: renderWho(outcome, plainFormat(flags), style) };
  },
  async baseline({ flags, options, style }: Invocation): Promise<Result> {
    const outcome = await (await import("../commands/baseline.ts")).baseline({ ...options, reason: flags.reason });
    return { outcome, output: renderBaseline(outcome, plainFormat(flags), style) };
  },
};

/** In a run this short, Node 20's optimiser spends more than it saves unless it waits longer and inlines nothing. */
function tuneForShortRun(): void {
  if (!process.versions.node.startsWith("20.")) return;
  for (const flag of ["--interrupt-budget=600000", "--no-turbo-inlining"]) setFlagsFromString(flag);
}

/** Runs one command to its exit code. */
export async function perform(command: keyof typeof ACTIONS, args: readonly string[], flags: Flags): Promise<void> {
  tuneForShortRun();
  const terminal = await Terminal.open();
  const [name = "", directory] = command === "who" ? args : ["", ...args];
  const options = {
    ...flags,
    directory,
    variables: flags.var,
    timeoutSeconds: flags.timeout,
    onProgress: terminal.progress,
  };
  try {
    const style = { all: flags.all, ...(flags.out === undefined && terminal.style) };
    const { outcome, output, files = [], aside } = await ACTIONS[command]({ name, flags, options, style });
    terminal.showDiagnostics(outcome.diagnostics);
    if (flags.out === undefined) await terminal.print(output);
    const written = flags.out === undefined ? files : [...files, { path: flags.out, text: output }];
    if (written.length > 0) (await import("../io/write.ts")).writeAtomically(written);
    if (aside) terminal.showAside(aside);
    process.exitCode = outcome.exitCode;
  } catch (error) {
    terminal.showFailure(error);
    // Reads that are still under way are of no use now.
    await terminal.leave(1);
  }
}
