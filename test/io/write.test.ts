import { execFileSync } from "node:child_process";
import {
  chmodSync,
  closeSync,
  constants,
  lstatSync,
  openSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
} from "node:fs";
import { expect, test } from "vitest";
import { writeAtomically } from "../../src/io/write.ts";
import { Folder } from "../fixtures/folder.ts";

test("makes folders, keeps or sets the mode, and leaves nothing else behind", () => {
  const folder = new Folder();
  folder.write({ kept: "old", set: "old" });
  chmodSync(folder.path("kept"), 0o664);
  writeAtomically([
    { path: folder.path("kept"), text: "1" },
    { path: folder.path("set"), text: "2", mode: 0o600 },
    { path: folder.path("a/b/new"), text: "é" },
  ]);
  expect(["kept", "set", "a/b/new"].map((name) => folder.read(name))).toEqual(["1", "2", "é"]);
  expect(["kept", "set"].map((name) => statSync(folder.path(name)).mode & 0o777)).toEqual([0o664, 0o600]);
  expect(readdirSync(folder.dir)).toEqual(["a", "kept", "set"]);
});

test("writes through a link, even one whose target is absent", () => {
  const folder = new Folder();
  symlinkSync("real/file", folder.path("link"));
  writeAtomically([{ path: folder.path("link"), text: "new" }]);
  expect([lstatSync(folder.path("link")).isSymbolicLink(), folder.read("real/file")]).toEqual([true, "new"]);
});

test.each([
  ["folder", "it is a folder"],
  ["first/below", "part of the path is not a folder"],
])("when %s cannot be written, no file changes", (name, cause) => {
  const folder = new Folder();
  folder.write({ first: "old", "folder/a": "" });
  const files = ["first", name].map((each) => ({ path: folder.path(each), text: "new" }));
  expect(() => writeAtomically(files)).toThrow(
    expect.objectContaining({ code: "file", message: `Cannot write ${folder.path(name)}: ${cause}.` }),
  );
  expect([folder.read("first"), readdirSync(folder.dir)]).toEqual(["old", ["first", "folder"]]);
});

test("a descriptor is written to, not replaced, so a log that the shell appends to survives", () => {
  const folder = new Folder();
  folder.write({ log: "earlier\n" });
  const descriptor = openSync(folder.path("log"), "a");
  writeAtomically([{ path: `/dev/fd/${descriptor}`, text: "report\n" }]);
  closeSync(descriptor);
  expect(folder.read("log")).toBe("earlier\nreport\n");
});

test("a named pipe stays a pipe, and its reader gets the text", () => {
  const folder = new Folder();
  execFileSync("mkfifo", [folder.path("pipe")]);
  const reader = openSync(folder.path("pipe"), constants.O_RDONLY | constants.O_NONBLOCK);
  writeAtomically([{ path: folder.path("pipe"), text: "report" }]);
  expect([readFileSync(reader, "utf8"), statSync(folder.path("pipe")).isFIFO()]).toEqual(["report", true]);
  closeSync(reader);
});
