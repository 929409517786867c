import { gitFiles, type Revision } from "../io/git.ts";
import { descriptorOf } from "../io/paths.ts";
import { decodeText } from "../io/read.ts";
import { IamDriftError } from "../model/error.ts";
import { someOf } from "../model/wording.ts";
import { configure, type EvaluatedRoot, reduce } from "./survey/evaluate.ts";
import { load } from "./survey/load.ts";
import { hasTerraformFiles, listedRoots, namesInputs, type RootSpec } from "./survey/root-specs.ts";
import { readConfig, type Run } from "./survey/run.ts";
import { NO_STATE } from "./survey/state.ts";

export interface BaseRevision {
  /** Under the names that they have now, and those that the change deletes. */
  readonly roots: readonly EvaluatedRoot[];
  readonly notes: readonly string[];
}

/** Today's roots as the revision had them, and the others that its config file lists. */
function specsAt({ specs, options }: Run, files: Revision, listed: readonly RootSpec[]): readonly RootSpec[] {
  const unmatched = new Set(listed);
  const former = specs.map((spec: RootSpec): RootSpec => {
    const path = hasTerraformFiles(files, spec.path) ? spec.path : files.formerPath(spec.path);
    const tfvars = spec.tfvars.map((file: string): string => (files.read(file) ? file : files.formerPath(file)));
    const here = listed.filter((entry: RootSpec): boolean => entry.path === path);
    const isOnlyUse =
      here.length === 1 && specs.every((other: RootSpec): boolean => other === spec || other.path !== spec.path);
    const entry =
      here.find(({ name }: RootSpec): boolean => name === spec.name) ??
      here.find(
        (each: RootSpec): boolean =>
          isOnlyUse || (each.workspace === spec.workspace && String(each.tfvars) === String(tfvars)),
      );
    if (!entry || !unmatched.delete(entry)) return { ...spec, path, tfvars };
    const { providers, values } = entry;
    return {
      ...spec,
      path,
      providers,
      values,
      tfvars: spec.selected && options.tfvars?.length ? tfvars : entry.tfvars,
    };
  });
  const isWholeFleet = options.directory === undefined && !namesInputs(options);
  const dropped = [...unmatched].map((spec: RootSpec): RootSpec => ({
    ...spec,
    name: `${spec.name} (dropped)`,
    selected: isWholeFleet,
  }));
  return [...former, ...dropped];
}

/** Undefined for a root, or an environment's tfvars, that the revision did not have. */
function evaluateAt(run: Run, spec: RootSpec, files: Revision): EvaluatedRoot | undefined {
  const tfvars = spec.tfvars.filter((path: string): boolean => files.read(path) !== undefined);
  if (tfvars.length === 0 && spec.tfvars.length > 0) return undefined;
  try {
    return reduce(configure(run, load(run, { ...spec, tfvars }, files), NO_STATE));
  } catch (error) {
    if (error instanceof IamDriftError && error.code === "nothing-to-check") return undefined;
    throw error;
  }
}

async function rootsAt(run: Run, files: Revision): Promise<readonly EvaluatedRoot[]> {
  const read = (path: string): string | undefined => {
    const bytes = descriptorOf(path) === undefined ? files.read(path) : undefined;
    return bytes && decodeText(path, bytes);
  };
  const config = (await readConfig(run.cwd, run.options.config, read)) ?? run.config;
  return specsAt(run, files, listedRoots(config, run.cwd)).flatMap(
    (spec: RootSpec): EvaluatedRoot | [] => evaluateAt({ ...run, config }, spec, files) ?? [],
  );
}

export async function evaluateBase(run: Run, ref: string): Promise<BaseRevision> {
  if (run.options.plan !== undefined)
    throw new IamDriftError("usage", "--base compares files, so it cannot be used with --plan.");
  const files = gitFiles({ cwd: run.cwd, directory: run.specs[0]!.path, ref, fallback: run.files });
  try {
    const roots = await rootsAt(run, files);
    const ignored = [...files.ignored];
    const notes = ignored.length > 0 ? [`Git ignores ${someOf(ignored)}, so no change there can be seen.`] : [];
    return { roots, notes };
  } catch (error) {
    if (!(error instanceof IamDriftError)) throw error;
    const remedy = "Compare with another revision, or drop --base.";
    throw new IamDriftError(error.code, `At ${ref}: ${error.message}`, remedy, error.diagnostics);
  }
}
