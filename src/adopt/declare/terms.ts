import type { Expression } from "../../hcl/syntax.ts";
import type { Type } from "../../terraform/type.ts";

/** A variable or a local whose value is written out in a file. */
export interface Source {
  /** `var.staff` */
  readonly name: string;
  readonly node: Expression;
  readonly type: Type;
  /** Whether entries may be added to it. */
  readonly editable: boolean;
}

/** An attribute, or the element whose key is the value of another slot. */
export type PathStep = string | { readonly keyedBy: string };

/** A place in a source, such as "the `mail` of any entry of `var.staff`". */
export interface Slot {
  readonly kind: "slot";
  readonly id: string;
  readonly source: Source;
  readonly path: readonly PathStep[];
  /** It stands for the key of the element that `path` leads to. */
  readonly isKey?: boolean;
  /** The configuration copes if it is absent. */
  readonly optional?: boolean;
}

/** The elements of a collection, all alike. `of` is the slot that it is a mere conversion of. */
export interface Loop {
  readonly kind: "loop";
  readonly key: Term;
  readonly value: Term;
  readonly of?: Term;
  readonly makesMap?: boolean;
}

/** A reference to another block: all its instances, the one with `key`, or an attribute of that one. */
export interface Instances {
  readonly kind: "instances";
  /** Without keys. */
  readonly address: string;
  readonly keys: () => Term;
  readonly key?: Term;
  readonly attribute?: string;
}

/** An expression in terms of the sources, as far as it can be run backwards. */
export type Term =
  | Slot
  | Loop
  | Instances
  | { readonly kind: "text"; readonly value: string }
  | { readonly kind: "template" | "tuple" | "union"; readonly parts: readonly Term[] }
  | { readonly kind: "object"; readonly fields: ReadonlyMap<string, Term> }
  /** A nested block that may be absent. */
  | { readonly kind: "dynamic"; readonly content: Term }
  | { readonly kind: "json"; readonly inner: Term }
  | { readonly kind: "opaque" };

export const OPAQUE: Term = { kind: "opaque" };

export const isInLoop = (term: Term): boolean =>
  term.kind === "slot" && term.path.some((step: PathStep): boolean => typeof step !== "string");

export const slotOf = (source: Source): Slot => ({ kind: "slot", id: source.name, source, path: [] });

function below({ id, source, path }: Slot, step: PathStep): Slot {
  const suffix = typeof step === "string" ? JSON.stringify(step) : `[${step.keyedBy}]`;
  return { kind: "slot", id: id + suffix, source, path: [...path, step] };
}

/** Of the parts that `merge` or `concat` joins, the one that new entries go into. */
export function openPart(parts: readonly Term[]): Term {
  const isOpen = (part: Term): boolean => part.kind === "loop" || (part.kind === "slot" && part.source.editable);
  return parts.find(isInLoop) ?? parts.findLast(isOpen) ?? OPAQUE;
}

export function loopOver(term: Term): Loop {
  switch (term.kind) {
    case "loop":
      return term;
    case "slot": {
      const id = `${term.id}#`;
      const value = below(term, { keyedBy: id });
      return { kind: "loop", key: { ...value, id, isKey: true }, value };
    }
    case "instances":
      return { kind: "loop", key: term.keys(), value: { ...term, key: term.keys() } };
    case "union":
      return loopOver(openPart(term.parts));
    default:
      return { kind: "loop", key: OPAQUE, value: (term.kind === "tuple" && term.parts[0]) || OPAQUE };
  }
}

/** `term.name`, or `term[key]`. */
export function stepInto(term: Term, key: Term): Term {
  const name = key.kind === "text" ? key.value : undefined;
  switch (term.kind) {
    case "slot":
      if (name !== undefined) return below(term, name);
      return key.kind === "slot" ? below(term, { keyedBy: key.id }) : OPAQUE;
    case "loop":
      return name === undefined ? term.value : OPAQUE;
    case "object":
      return term.fields.get(name ?? "") ?? OPAQUE;
    case "union":
      return stepInto(openPart(term.parts), key);
    case "instances":
      if (!term.key) return name === undefined ? { ...term, key } : OPAQUE;
      return name === undefined || term.attribute ? OPAQUE : { ...term, attribute: name };
    default:
      return OPAQUE;
  }
}

export function optional(term: Term): Term {
  if (term.kind === "slot") return { ...term, optional: true };
  if (term.kind === "tuple") return { ...term, parts: term.parts.map(optional) };
  if (term.kind === "json") return { ...term, inner: optional(term.inner) };
  if (term.kind !== "object") return term;
  const fields = [...term.fields].map(([name, field]: [string, Term]): [string, Term] => [name, optional(field)]);
  return { kind: "object", fields: new Map(fields) };
}

/** The innermost elements. In `flatten([for … : x])`, `x` is taken for a list; deeper down, for an element. */
function flattened(term: Term, isOutermost: boolean = true): Term {
  if (term.kind === "tuple" && openPart(term.parts) !== OPAQUE) return flattened(openPart(term.parts), isOutermost);
  if (term.kind === "union") return flattened(openPart(term.parts), isOutermost);
  if (term.kind !== "loop") return term;
  const { kind } = term.value;
  const isNested = kind === "loop" || kind === "tuple" || kind === "union" || (kind === "slot" && isOutermost);
  const isOfMaps = term.value.kind === "loop" && term.value.makesMap;
  return isNested && !isOfMaps ? flattened(term.value, false) : term;
}

function formatted([format, ...values]: readonly Term[]): Term {
  if (format?.kind !== "text") return OPAQUE;
  const parts = format.value
    .split(/%[sv]/)
    .flatMap((value: string, at: number): Term[] => [
      ...(at > 0 ? [values[at - 1] ?? OPAQUE] : []),
      { kind: "text", value },
    ]);
  return { kind: "template", parts };
}

/** `expanded` says that the last argument is followed by `...`. */
export function applied(name: string, terms: readonly Term[], expanded: boolean): Term {
  const [first = OPAQUE, second = OPAQUE] = terms;
  switch (name) {
    case "tolist":
    case "tomap":
    case "tostring":
    case "distinct":
    case "compact":
    case "sort":
    case "lower":
    case "trimspace":
      return first;
    case "try":
    case "coalesce":
      return optional(first);
    case "lookup":
      return optional(stepInto(first, second));
    case "element":
      return stepInto(first, second);
    case "toset":
      return { kind: "loop", key: loopOver(first).value, value: loopOver(first).value, of: first };
    case "keys":
    case "values":
      return { kind: "loop", key: OPAQUE, value: loopOver(first)[name === "keys" ? "key" : "value"] };
    case "merge":
    case "concat":
    case "setunion":
      return expanded ? loopOver(terms.at(-1)!).value : { kind: "union", parts: terms };
    case "flatten":
      return flattened(first);
    case "format":
      return formatted(terms);
    case "jsonencode":
      return { kind: "json", inner: first };
    default:
      return OPAQUE;
  }
}
