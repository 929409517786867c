import { closeSync, openSync, truncateSync } from "node:fs";
import { expect, test } from "vitest";
import { readText } from "../../src/io/read.ts";
import { Folder } from "../fixtures/folder.ts";

test("drops a BOM, and tells an empty file from an absent one", () => {
  const folder = new Folder();
  folder.write({ marked: "\uFEFF{}", empty: "" });
  expect(["marked", "empty", "absent"].map((name) => readText(folder.path(name)))).toEqual(["{}", "", undefined]);
});

test("reads a descriptor that the shell passes", () => {
  const folder = new Folder();
  folder.write({ state: "{}" });
  const descriptor = openSync(folder.path("state"), "r");
  expect(readText(`/dev/fd/${descriptor}`)).toBe("{}");
  closeSync(descriptor);
});

test("says why a folder, UTF-16 or a huge file cannot be read", () => {
  const folder = new Folder();
  folder.write({ wide: Buffer.from("\uFEFF{}", "utf16le"), huge: "" });
  truncateSync(folder.path("huge"), 257 * 2 ** 20);
  expect(() => readText(folder.dir)).toThrow("it is a folder");
  expect(() => readText(folder.path("wide"))).toThrow("it is not UTF-8");
  expect(() => readText(folder.path("huge"))).toThrow("over the 256 MB limit");
});
