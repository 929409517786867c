import { fstatSync, statSync } from "node:fs";
import { type Command, Option } from "commander";
import type { ImportOptions } from "../commands/options.ts";
import { IMPORT_STYLES } from "../model/adoption.ts";
import { IamDriftError } from "../model/error.ts";
import type { Invocation, Result } from "./actions.ts";
import { cloudFlags, inputFlags, outputFlags, repeated } from "./flags.ts";

export function importFlags(command: Command): Command {
  cloudFlags(inputFlags(command))
    .optionsGroup("Code:")
    .option("--write", "add the blocks to imports.tf in the root's folder, and make the edits of --adopt")
    .option("--adopt <glob>", "also declare what is unmanaged and has such a name; repeatable", repeated(String))
    .addOption(
      new Option("--style <style>", "one import block for each instance, or for each resource (Terraform 1.7)")
        .choices(IMPORT_STYLES)
        .default("blocks"),
    );
  return outputFlags(command);
}

/** The output leaves out what that file already has, so replacing the file would lose it. */
function refuseToOverwrite(out: string | undefined): void {
  if (!out || !/\.(?:tf|tofu)$/.test(out) || !statSync(out, { throwIfNoEntry: false })?.size) return;
  throw new IamDriftError("usage", `--out would replace ${out}.`, "Give a new file, or use --write, which only adds.");
}

function streamsAreShared(): boolean {
  const [output, errors] = [fstatSync(1), fstatSync(2)];
  return output.dev === errors.dev && output.ino === errors.ino;
}

export async function importAction({ flags, options, style }: Invocation): Promise<Result> {
  refuseToOverwrite(flags.out);
  const [{ importBlocks }, { renderImport, renderImportAdvice }] = await Promise.all([
    import("../commands/import.ts"),
    import("../report/index.ts"),
  ]);
  const outcome = await importBlocks(options satisfies ImportOptions);
  if (flags.format === "json") return { outcome, output: renderImport(outcome, "json") };
  const aside = outcome.written ? undefined : renderImportAdvice(outcome, style);
  const forecast = !aside || flags.out !== undefined || !streamsAreShared();
  return { outcome, output: renderImport(outcome, "text", { ...style, forecast }), aside };
}
