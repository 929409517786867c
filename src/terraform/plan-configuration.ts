import { type ModuleStep, modulePrefix, resourceName } from "./address.ts";
import { impliedProvider } from "./instances/providers.ts";
import { MAX_MODULE_DEPTH } from "./load/module-tree.ts";
import { arrayOr, isJsonObject, type JsonObject, objectOr, propertyOf, textOr } from "./load/plain-json.ts";
import { recordedValue } from "./recorded-value.ts";
import type { ProviderConfiguration } from "./schema.ts";
import { isMapping, NULL, objectValue, tupleValue, unknownValue, type Value } from "./value.ts";

/** What a plan tells of one `resource` block. */
export interface PlannedBlock {
  readonly type: string;
  readonly provider: ProviderConfiguration;
  /** The arguments that are written, except dynamic blocks. */
  readonly expressions: JsonObject;
  readonly repetition: "count" | "for_each" | undefined;
}

const MAX_BLOCK_DEPTH = 8;

const COMPUTED = unknownValue({
  summary: "A plan does not record the computed arguments of a provider block",
  remedy: "Give the provider's account or project in iam-drift.yaml, or audit the files instead of the plan.",
});

/** A plan lists only what an expression refers to, so `var.id` and `"arn:…:${var.id}:…"` look alike. */
function canBeWholeOf(argument: string, value: Value): boolean {
  if (argument.endsWith("arn")) return value.kind === "string" && value.value.startsWith("arn:");
  if (/(tags|labels)$/.test(argument)) return isMapping(value);
  return /(ids|keys|prefixes)$/.test(argument) ? value.kind === "tuple" : !isMapping(value);
}

function valueOf(plan: JsonObject, argument: string, expression: unknown, depth: number): Value {
  if (expression === undefined) return NULL;
  if (Array.isArray(expression) && depth < MAX_BLOCK_DEPTH) {
    const entryOf = ([name, inner]: [string, unknown]): [string, Value] => [
      name,
      valueOf(plan, name, inner, depth + 1),
    ];
    return tupleValue(
      expression.map((block: unknown): Value => objectValue(new Map(Object.entries(objectOr(block)).map(entryOf)))),
    );
  }
  if (isJsonObject(expression) && "constant_value" in expression)
    return recordedValue(expression["constant_value"], false, false);
  const [reference, other] = arrayOr(propertyOf(expression, "references"));
  const name = other === undefined ? /^var\.([^.[]+)$/.exec(textOr(reference) ?? "")?.[1] : undefined;
  const variable = name === undefined ? undefined : propertyOf(plan["variables"], name);
  if (name === undefined || !isJsonObject(variable)) return COMPUTED;
  const declared = propertyOf(propertyOf(plan["configuration"], "root_module"), "variables");
  const value = recordedValue(variable["value"], false, propertyOf(propertyOf(declared, name), "sensitive"));
  return value.kind === "null" || canBeWholeOf(argument, value) ? value : COMPUTED;
}

/** The `configuration` part of a plan. */
export class PlannedConfiguration {
  /** By address, without keys. */
  readonly blocks: Map<string, PlannedBlock> = new Map();
  readonly rootProviders: ProviderConfiguration[] = [];
  private readonly providers = new Map<string, ProviderConfiguration>();

  constructor(plan: JsonObject) {
    const configuration = objectOr(plan["configuration"]);
    for (const [key, entry] of Object.entries(objectOr(configuration["provider_config"]))) {
      const { name, full_name: source, alias, module_address: module, expressions } = objectOr(entry);
      const type = (textOr(source) ?? textOr(name) ?? key).split("/").at(-1)!;
      const address = [textOr(module), type, textOr(alias)].filter(Boolean).join(".");
      // In a module, `var` is not the root's.
      const scope = module === undefined ? plan : {};
      const argument = (wanted: string): Value => valueOf(scope, wanted, propertyOf(expressions, wanted), 0);
      const provider = { address, type, range: undefined, argument };
      if (module === undefined) this.rootProviders.push(provider);
      if (module === undefined || expressions !== undefined) this.providers.set(key, provider);
    }
    this.addModule(configuration["root_module"], []);
  }

  /** Older plans write `module:aws` for a provider that the module inherits. */
  provider(key: string): ProviderConfiguration {
    const inherited = key.split(":").at(-1)!;
    if (!this.providers.has(key)) {
      this.providers.set(key, this.providers.get(inherited) ?? impliedProvider(inherited, inherited.split(".", 1)[0]!));
    }
    return this.providers.get(key)!;
  }

  private addModule(module: unknown, path: readonly ModuleStep[]): void {
    for (const resource of arrayOr(propertyOf(module, "resources")).map(objectOr)) {
      const { mode, type, name, provider_config_key: key, expressions } = resource;
      if (mode !== "managed" || typeof type !== "string" || typeof name !== "string") continue;
      this.blocks.set(modulePrefix(path) + resourceName({ mode, type, name }), {
        type,
        provider: this.provider(textOr(key) ?? type.split("_", 1)[0]!),
        expressions: objectOr(expressions),
        repetition:
          "count_expression" in resource ? "count" : "for_each_expression" in resource ? "for_each" : undefined,
      });
    }
    if (path.length > MAX_MODULE_DEPTH) return;
    for (const [name, call] of Object.entries(objectOr(propertyOf(module, "module_calls")))) {
      this.addModule(propertyOf(call, "module"), [...path, { name, key: undefined }]);
    }
  }
}
