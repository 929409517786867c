import { readFileSync } from "node:fs";
import { diskFiles } from "../../../src/io/disk-files.ts";
import { evaluateRoot, loadRoot } from "../../../src/terraform/root.ts";
import { isSequence, type Value } from "../../../src/terraform/value.ts";
import { firstUnknown } from "../../../src/terraform/values/marks.ts";
import { formatNumber } from "../../../src/terraform/values/number.ts";
import { typeName, typeOf } from "../../../src/terraform/values/unify.ts";
import { ROOT } from "./table.ts";

const files = diskFiles({ cwd: ROOT, allowRead: [ROOT] });
const main = { path: "main.tf", text: readFileSync(`${ROOT}/main.tf`, "utf8") };
const schemas = { wants: (type: string) => type === "probe", resource: () => undefined, dataSource: () => undefined };

export interface Evaluation {
  readonly value: Value;
  readonly errors: readonly string[];
}

/** Evaluates an expression as a resource's argument in the table's root, with any further blocks beside it. */
export function evaluateExpression(expression: string, blocks = ""): Evaluation {
  const probe = { path: "probe.tf", text: `${blocks}\nresource "probe" "this" {\n value = (\n${expression}\n)\n}\n` };
  const sources = [main, probe];
  const root = loadRoot({ files, directory: ".", sources, variableFiles: [], variables: [], environment: {} });
  const configuration = evaluateRoot(root, { schemas });
  const value = configuration.instances[0]!.argument("value");
  const errors = configuration.diagnostics().filter(({ severity }) => severity === "error");
  return { value, errors: errors.map(({ summary }) => summary) };
}

function valueText(value: Value, isCovered: boolean): string {
  if (value.sensitive && !isCovered) return `sensitive(${valueText(value, true)})`;
  if (value.kind === "unknown" || value.kind === "null") return value.kind;
  // A saved plan drops the sign of -0.
  if (value.kind === "number") return value.value === 0 ? "0" : formatNumber(value.value);
  if (value.kind === "string" || value.kind === "bool") return JSON.stringify(value.value);
  if (isSequence(value)) return `[${value.items.map((item) => valueText(item, isCovered)).join(",")}]`;
  const entry = (key: string): string => `${JSON.stringify(key)}=${valueText(value.entries.get(key)!, isCovered)}`;
  return `{${[...value.entries.keys()].sort().map(entry).join(",")}}`;
}

/** In the notation of the table. */
export function outcomeOf(expression: string, blocks?: string): string {
  const { value, errors } = evaluateExpression(expression, blocks);
  if (errors.length > 0) return "error";
  return valueText(value, false) + (firstUnknown(value) ? "" : ` : ${typeName(typeOf(value))}`);
}
