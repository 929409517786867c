import { describe, expect, test } from "vitest";
import { outcomeOf } from "./evaluate.ts";
import { readSheets } from "./table.ts";

const sheets = readSheets();

test("the table is read in full", () => {
  expect(sheets.flatMap(({ cases }) => cases).length).toBeGreaterThan(1000);
});

describe.each(sheets)("$name", ({ cases }) => {
  test("each expression has the value and type, or the error, that was recorded", () => {
    const differences = cases
      .map(({ expression, outcome }) => ({ expression, recorded: outcome, found: outcomeOf(expression) }))
      .filter(({ recorded, found }) => recorded !== found);
    expect(differences).toEqual([]);
  });
});
