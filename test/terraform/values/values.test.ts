import fc from "fast-check";
import { expect, test } from "vitest";
import { listOf, mapOf, NUMBER, STRING, type Type } from "../../../src/terraform/type.ts";
import { LimitError, objectValue, tupleValue, unknownValue, type Value } from "../../../src/terraform/value.ts";
import { compareKeys } from "../../../src/terraform/values/compare.ts";
import { convert } from "../../../src/terraform/values/convert.ts";
import { encodeJson, fromJson, parseJson, toJson } from "../../../src/terraform/values/json.ts";
import { firstUnknown, isSensitive } from "../../../src/terraform/values/marks.ts";
import { arithmetic, formatNumber, parseNumber, toNumeric } from "../../../src/terraform/values/number.ts";

const seeded = { seed: 1, numRuns: 300 };
const origin = { file: { path: "prod.tfvars", text: "x" }, start: 0, end: 1 };
const unknown = unknownValue({ summary: "Not yet", remedy: "Wait." });
const holding = (key: string, entry: Value): Value => objectValue(new Map([[key, entry]]));

test("whole numbers of any size add and multiply exactly", () => {
  const integer = fc.oneof(fc.maxSafeInteger().map(BigInt), fc.bigInt(-(10n ** 40n), 10n ** 40n));
  const property = fc.property(integer, integer, (left, right) => {
    expect(formatNumber(arithmetic("+", toNumeric(left), toNumeric(right)))).toBe(String(left + right));
    expect(BigInt(formatNumber(arithmetic("*", toNumeric(left), toNumeric(right))))).toBe(left * right);
  });
  fc.assert(property, seeded);
});

test("a safe integer is a plain number however it came about", () => {
  expect([parseNumber("1.0e3"), arithmetic("*", parseNumber("0.5")!, 4)]).toEqual([1000, 2]);
});

test("a number that grows past the limit is refused", () => {
  expect(() => arithmetic("*", parseNumber("1e900")!, parseNumber("1e900")!)).toThrow(LimitError);
});

test("keys are in the order of their UTF-8 bytes", () => {
  const key = fc.string({ unit: "binary", maxLength: 3 });
  const property = fc.property(key, key, (left, right) => {
    expect(Math.sign(compareKeys(left, right))).toBe(Buffer.compare(Buffer.from(left), Buffer.from(right)));
  });
  fc.assert(property, seeded);
});

test("JSON is read and written back without loss", () => {
  const property = fc.property(fc.json({ maxDepth: 3 }), (json) => {
    expect(JSON.parse(encodeJson(parseJson(json)))).toEqual(JSON.parse(json));
    expect(toJson(fromJson(JSON.parse(json)))).toEqual(JSON.parse(json));
  });
  fc.assert(property, seeded);
});

test("plain data leaves out unknown entries, and has null for unknown items", () => {
  expect(toJson(tupleValue([unknown, holding("a", unknown)]))).toEqual([null, {}]);
});

const USERS: Type = mapOf({ kind: "object", attributes: new Map([["groups", { type: listOf(STRING) }]]) });

test("a failed conversion names the path, and carries the origin of the offending value", () => {
  const users = holding("ana", holding("groups", tupleValue([fromJson("dev"), { ...fromJson([]), origin }])));
  const message = 'Element ["ana"]["groups"][1] must be a string, but is a tuple';
  expect(() => convert(users, USERS)).toThrow(expect.objectContaining({ message, origin }));
});

test("a failed conversion does not name the keys of a sensitive map", () => {
  expect(() => convert({ ...fromJson({ hush: {} }), sensitive: true }, USERS)).toThrow(
    'Element [(sensitive)] must have the attribute "groups"',
  );
});

test("conversion keeps origins and marks", () => {
  const keyOrigins = new Map([["a", origin]]);
  const entries = new Map([["a", { ...fromJson("1"), origin, sensitive: true }]]);
  expect(convert({ kind: "object", entries, keyOrigins, origin }, mapOf(NUMBER))).toMatchObject({
    kind: "map",
    entries: new Map([["a", { kind: "number", value: 1, origin, sensitive: true }]]),
    keyOrigins,
    origin,
  });
});

test("a large collection, once converted, takes the marks of each copy that is converted", () => {
  const [large, type] = [fromJson(Array.from({ length: 100 }, (_, index) => index)), listOf(STRING)];
  expect(convert({ ...large, sensitive: true }, type).sensitive).toBe(true);
  expect(convert(large, type).sensitive).toBeUndefined();
  expect(convert({ ...large, sensitive: true }, type).sensitive).toBe(true);
});

test("unknown and sensitive parts are found at any depth", () => {
  const nested = (leaf: Value) => tupleValue([fromJson(1), holding("a", tupleValue([leaf]))]);
  expect([firstUnknown(nested(unknown)), isSensitive(nested(unknown))]).toEqual([unknown, false]);
  const secret = nested({ ...fromJson("x"), sensitive: true });
  expect([firstUnknown(secret), isSensitive(secret)]).toEqual([undefined, true]);
});
