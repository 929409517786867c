import { nodesOf } from "../../hcl/parse-json.ts";
import { lineOf } from "../../hcl/problem.ts";
import { type Range, textOf } from "../../hcl/source.ts";
import { type Expression, expressionsOf } from "../../hcl/syntax.ts";
import type { Declarations } from "./declarations.ts";
import type { ModuleNode } from "./module-tree.ts";
import type { Assignment } from "./variables.ts";

const SECRET_WORD =
  /passw|passphrase|secret|private_?key|token|credential|(api|access|encryption)_?key|connection_string/i;
const NAMES_A_THING = /(^|_)(id|ids|arn|arns|name|names)$/;

export function soundsSecret(name: string): boolean {
  return SECRET_WORD.test(name) && !NAMES_A_THING.test(name);
}

/** The text from the last unindented name before a line to the next one after it. */
function topLevelItemAround({ file, start, end }: Range): string {
  const startsItem = (at: number): boolean => /\w/.test(file.text[at] ?? "x") && file.text[at - 1] === "\n";
  let [from, to] = [start, end];
  while (from > 0 && !startsItem(from)) from--;
  while (to < file.text.length && !startsItem(to)) to++;
  return file.text.slice(from, to);
}

/** Where a file does not parse, nobody knows where a secret ends, so a suspect line shows only its first name. */
export function hiddenInBrokenFile(range: Range, mayBeSecret: boolean): Range[] {
  const line = lineOf(range);
  const text = textOf(line);
  const item = topLevelItemAround(line);
  const owner = /^(?:variable\s+"?)?([\w-]*)/.exec(item)![1]!;
  if (!mayBeSecret && !SECRET_WORD.test(text) && !soundsSecret(owner) && !item.includes("sensitive")) return [];
  // An indented name may be a key inside a sensitive value.
  const shown = (mayBeSecret ? /^(?:[\w-]+ +=\s*|\s*)/ : /^\s*(?:[\w-]+ += *)?/).exec(text)![0];
  return [{ ...line, start: line.start + shown.length }];
}

// One module may be called in hundreds of places.
const markedByModule = new WeakMap<Declarations, readonly Expression[]>();

function markedExpressions(declarations: Declarations): readonly Expression[] {
  const known = markedByModule.get(declarations);
  if (known) return known;
  const { bodies, outputs } = declarations;
  const marked: Expression[] = [];
  markedByModule.set(declarations, marked);
  for (const output of outputs.values()) if (output.sensitive) marked.push(output.value);
  for (const body of bodies) {
    for (const expression of expressionsOf(body)) {
      for (const node of nodesOf(expression)) {
        if (node.kind === "call" && /^(core::)?sensitive$/.test(node.name) && node.arguments[0]) {
          marked.push(node.arguments[0]);
        }
      }
    }
  }
  return marked;
}

/** Adds a module's sensitive expressions, and what they are made of, to `hidden`. Gives the variables among that. */
function hideIn(module: ModuleNode, hidden: Set<Range>): Set<string> {
  const { variables, locals } = module.declarations;
  const secretVariables = new Set<string>();
  const pending = [...markedExpressions(module.declarations)];
  const hideVariable = (name: string): void => {
    secretVariables.add(name);
    const fallback = variables.get(name)?.default;
    if (fallback) hidden.add(fallback);
  };
  for (const { name, sensitive } of variables.values()) if (sensitive || soundsSecret(name)) hideVariable(name);
  for (const { declaration, target } of module.calls.values()) {
    for (const name of target.kind === "module" ? hideIn(target, hidden) : []) {
      const input = declaration.body.attributes.get(name);
      if (input) pending.push(input.value);
    }
  }
  const followed = new Set<Expression>();
  for (let expression = pending.pop(); expression; expression = pending.pop()) {
    if (followed.has(expression)) continue;
    followed.add(expression);
    hidden.add(expression);
    for (const node of nodesOf(expression)) {
      if (node.kind !== "reference" || node.steps[0]?.kind !== "attribute") continue;
      if (node.name === "var") hideVariable(node.steps[0].name);
      const local = node.name === "local" ? locals.get(node.steps[0].name) : undefined;
      if (local) pending.push(local.value);
    }
  }
  return secretVariables;
}

/** The text that no excerpt may show. A value for an undeclared variable may be another root's secret. */
export function hiddenRanges(root: ModuleNode, assignments: readonly Assignment[]): Range[] {
  const hidden = new Set<Range>();
  const secretVariables = hideIn(root, hidden);
  for (const { name, expression } of assignments) {
    if (secretVariables.has(name) || !root.declarations.variables.has(name)) hidden.add(expression);
  }
  return [...hidden];
}
