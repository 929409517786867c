import type { Configuration } from "./configuration.ts";
import { collect } from "./instances/collect.ts";
import { type EvaluationOptions, Run } from "./instances/run.ts";
import type { Root } from "./load/load-root.ts";
import type { ProviderConfiguration, Schemas } from "./schema.ts";

export type { EvaluationOptions } from "./instances/run.ts";
export type { Backend } from "./load/backend.ts";
export { loadRoot, type Root, type RootOptions, type VariableFile } from "./load/load-root.ts";

/** Expands the wanted blocks; their arguments are evaluated as they are read. It parses nothing, so it can be repeated. */
export function evaluateRoot(root: Root, options: EvaluationOptions): Configuration {
  return collect(new Run(root, options));
}

/** The root module's `provider` blocks, without expanding any resource. */
export function providersOf(
  root: Root,
  schemas: Schemas,
  values?: EvaluationOptions["values"],
): readonly ProviderConfiguration[] {
  return new Run(root, { schemas, values }).module.providers.declared;
}
