import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type Engine, tool } from "../../e2e/lab/tools.ts";
import { ROOT } from "./table.ts";

// Asks real Terraform what expressions give. None of the code under test takes part.

type Flags = boolean | undefined | { readonly [key: string | number]: Flags };
type TypeJson = string | readonly [kind: string, inner: TypeJson | TypeJson[] | Record<string, TypeJson>];

interface Plan {
  readonly planned_values: { readonly outputs: Record<string, { value?: unknown; type?: TypeJson }> };
  readonly resource_changes: readonly {
    readonly name: string;
    readonly change: Record<"after" | "after_unknown" | "after_sensitive", { readonly input?: Record<string, never> }>;
  }[];
}

const NUMBER_MARK = "\uE000number:";

/** Numbers become marked strings, so that none is rounded. */
function parseExactly(json: string): Plan {
  const mark = (token: string): string => (token.startsWith('"') ? token : `"${NUMBER_MARK}${token}"`);
  return JSON.parse(json.replace(/"(?:[^"\\]|\\.)*"|-?\d[\d.eE+-]*/g, mark)) as Plan;
}

function plan(engine: Engine, configuration: string): Plan {
  const cwd = mkdtempSync(join(tmpdir(), "iam-drift-expressions-"));
  try {
    cpSync(ROOT, cwd, { recursive: true });
    writeFileSync(join(cwd, "cases.tf"), configuration);
    writeFileSync(join(cwd, "empty.tfrc"), "");
    const env = { CHECKPOINT_DISABLE: "1", TF_CLI_CONFIG_FILE: join(cwd, "empty.tfrc") };
    const run = (...args: string[]): string =>
      execFileSync(tool(engine), args, { cwd, env, encoding: "utf8", maxBuffer: 1 << 28, stdio: "pipe" });
    run("plan", "-no-color", "-out=plan");
    return parseExactly(run("show", "-json", "plan"));
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

function valueText(value: unknown, unknown: Flags, sensitive: Flags): string {
  if (sensitive === true) return `sensitive(${valueText(value, unknown, false)})`;
  if (unknown === true) return "unknown";
  if (typeof value === "string" && value.startsWith(NUMBER_MARK)) return value.slice(NUMBER_MARK.length);
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  const part = (key: string | number): string =>
    valueText(Reflect.get(value, key), unknown ? unknown[key] : false, sensitive ? sensitive[key] : false);
  if (Array.isArray(value)) return `[${value.map((_, index) => part(index)).join(",")}]`;
  const keys = [...new Set([...Object.keys(value), ...Object.keys(unknown || {})])].sort();
  return `{${keys.map((key) => `${JSON.stringify(key)}=${part(key)}`).join(",")}}`;
}

function typeText(type: TypeJson): string {
  if (typeof type === "string") return type === "dynamic" ? "any" : type;
  const [kind, inner] = type;
  if (kind === "tuple") return `tuple([${(inner as TypeJson[]).map(typeText).join(",")}])`;
  if (kind !== "object") return `${kind}(${typeText(inner as TypeJson)})`;
  const attributes = inner as Record<string, TypeJson>;
  const names = Object.keys(attributes).sort();
  return `object({${names.map((name) => `${JSON.stringify(name)}=${typeText(attributes[name]!)}`).join(",")}})`;
}

const output = (name: string, value: string): string => `output "${name}" {\n sensitive = true\n value = ${value}\n}\n`;

/** "error", or the value and, if it is wholly known, its type. One plan finds the errors, and a second the rest. */
export function terraformOutcomes(engine: Engine, expressions: readonly string[]): string[] {
  const probes = expressions.map((expression, index) => output(`e${index}`, `can(\n${expression}\n)`));
  const { outputs: verdicts } = plan(engine, probes.join("")).planned_values;
  const names = expressions.map((_, index) => `e${index}`);
  const sound = names.filter((name) => verdicts[name]?.value !== false);

  // Outputs tell types, and a resource's argument tells which parts are unknown or sensitive.
  const blocks = sound.map(
    (name) => `locals {\n ${name} = (\n${expressions[Number(name.slice(1))]}\n)\n}\n${output(name, `[local.${name}]`)}`,
  );
  const input = sound.map((name) => `${name} = local.${name}\n`).join("");
  const result = plan(engine, `${blocks.join("")}resource "terraform_data" "cases" {\n input = {\n${input}}\n}\n`);
  const { after, after_unknown, after_sensitive } = result.resource_changes.find(
    ({ name }) => name === "cases",
  )!.change;
  return names.map((name) => {
    const wrapped = result.planned_values.outputs[name];
    if (!wrapped) return "error";
    const text = valueText(after.input?.[name], after_unknown.input?.[name], after_sensitive.input?.[name]);
    return wrapped.type ? `${text} : ${typeText(wrapped.type).slice("tuple([".length, -"])".length)}` : text;
  });
}
