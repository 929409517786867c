import type { SourceFile } from "../../hcl/source.ts";
import { ANY, listOf, NUMBER, STRING, type Type } from "../type.ts";
import {
  isMapping,
  isSequence,
  type MappingValue,
  type NumberValue,
  type Numeric,
  type SequenceValue,
  type StringValue,
  type UnknownReason,
  type Value,
  ValueError,
} from "../value.ts";
import { describeKind } from "../values/convert.ts";
import { checkCollectionSize } from "../values/limits.ts";
import type { FunctionContext } from "./context.ts";

export interface Parameter<Argument = unknown> {
  /** The argument is converted to this type before it is read. */
  readonly type: Type;
  readonly nullable?: boolean;
  /** For a last parameter that takes the remaining arguments: how many. */
  readonly repeats?: { readonly least: number; readonly most: number };
  readonly read: (value: Value) => Argument;
}

export interface Call {
  readonly context: FunctionContext;
  /** Converted to the types of their parameters. */
  readonly inputs: readonly Value[];
  /** Quotes part of an argument for a message, unless an argument is sensitive. */
  show(text: string): string;
}

/** A reason stands for an unknown value of the function's result type. */
export type Result = Value | string | boolean | Numeric | UnknownReason;

export interface Traits {
  /**
   * Which unknowns make the result unknown without a run: those at any depth of an argument (the default), the same
   * without a look inside resources, only whole arguments, or none.
   */
  readonly unknowns?: "deep" | "evaluated" | "shallow" | "none";
  /** Likewise, which sensitive values make the whole result sensitive. */
  readonly marks?: "deep" | "shallow" | "none";
  /** The first arguments are a pattern or a separator, so the result takes its origin from the last. */
  readonly subject?: "last";
  /** The result depends on more than the arguments. */
  readonly usesContext?: boolean;
}

export interface Definition extends Traits {
  readonly parameters: readonly Parameter[];
  readonly returns: Type;
  readonly run: (...argumentsAndCall: never) => Result;
}

export type Definitions = Readonly<Record<string, Definition>>;

export function define<const Arguments extends readonly unknown[]>(
  parameters: { readonly [Index in keyof Arguments]: Parameter<Arguments[Index]> },
  returns: Type,
  run: NoInfer<(...argumentsAndCall: [...Arguments, Call]) => Result>,
  traits: Traits = {},
): Definition {
  return { parameters, returns, run, ...traits };
}

/** For functions that move elements about and never look inside them. */
export const STRUCTURAL: Traits = { unknowns: "shallow", marks: "shallow" };

export function fail(summary: string, remedy?: string): never {
  throw new ValueError(summary, remedy);
}

export function wrongKind(value: Value, wanted: string, remedy?: string): never {
  throw new ValueError(`The value must be ${wanted}, but is ${describeKind(value)}`, remedy, value.origin);
}

export const valueOf = <Read extends Value = Value>(type: Type): Parameter<Read> => ({
  type,
  read: (value: Value): Read => value as Read,
});

export function repeated<Argument>(
  parameter: Parameter<Argument>,
  least: number = 0,
  most: number = Infinity,
): Parameter<readonly Argument[]> {
  // The caller reads each argument, and gathers the results.
  return { ...parameter, repeats: { least, most } } as Parameter<never>;
}

export const anything: Parameter<Value> = valueOf(ANY);
export const anythingOrNull: Parameter<Value> = { ...anything, nullable: true };
export const list: Parameter<SequenceValue> = valueOf(listOf(ANY));
export const textList: Parameter<SequenceValue> = valueOf(listOf(STRING));
export const text: Parameter<string> = { type: STRING, read: (value: Value): string => (value as StringValue).value };
export const number: Parameter<Numeric> = {
  type: NUMBER,
  read: (value: Value): Numeric => (value as NumberValue).value,
};

export const integer: Parameter<number> = {
  type: NUMBER,
  read: (value: Value): number => {
    const read = number.read(value);
    return typeof read === "number" ? read + 0 : fail("The value must be a whole number, of at most 15 digits");
  },
};

export const sequence: Parameter<SequenceValue> = {
  type: ANY,
  read: (value: Value): SequenceValue => (isSequence(value) ? value : wrongKind(value, "a list, a set or a tuple")),
};

export const orderedSequence: Parameter<SequenceValue> = {
  type: ANY,
  read: (value: Value): SequenceValue =>
    value.kind === "list" || value.kind === "tuple"
      ? value
      : wrongKind(value, "a list or a tuple", value.kind === "set" ? "Convert the set with tolist()." : undefined),
};

export const mapping: Parameter<MappingValue> = {
  type: ANY,
  read: (value: Value): MappingValue => (isMapping(value) ? value : wrongKind(value, "a map or an object")),
};

/** The string in an element of a known `list(string)`. */
export function elementText(item: Value): string {
  if (item.kind !== "string") throw new ValueError("An element must not be null", undefined, item.origin);
  return item.value;
}

export function listValue(items: readonly Value[], element: Type | undefined): SequenceValue {
  checkCollectionSize(items.length);
  return { kind: "list", items, element: element ?? ANY };
}

/** Terraform keeps every string in Unicode's composed form. */
export function textValue(value: string, from?: Value): StringValue {
  return { kind: "string", value: value.normalize(), origin: from?.origin };
}

/** The file whose whole text the first argument is, unless its path or its text is sensitive. */
export function sourceFileOf({ inputs: [source] }: Call): SourceFile | undefined {
  return source?.kind === "string" && !source.sensitive && source.file?.text === source.value ? source.file : undefined;
}

export const notEvaluated = (summary: string, { range }: FunctionContext): UnknownReason => ({
  summary,
  remedy: "Write the value out, or list the attribute in ignore_changes.",
  range,
});
