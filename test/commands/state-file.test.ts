import { expect, test } from "vitest";
import { check } from "../../src/index.ts";
import { peopleRoot } from "../fixtures/roots.ts";
import { workspace } from "../fixtures/workspace.ts";

test("an empty --state file, as a failed pull leaves, is refused", async () => {
  const { dir } = await workspace({ ...peopleRoot({ ana: [] }), "state.json": "" });
  await expect(check({ cwd: dir, state: "state.json" })).rejects.toThrow("state.json is empty");
});
