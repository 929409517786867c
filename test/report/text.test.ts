import { stripVTControlCharacters } from "node:util";
import { describe, expect, test } from "vitest";
import { KINDS } from "../../src/model/finding.ts";
import { renderDesired, renderReport, renderWho } from "../../src/report/index.ts";
import { plainLines, plainText } from "../../src/report/terminal.ts";
import { desired, finding, legacy, mixed, report, rivals, times, who } from "./samples.ts";

const lineCount = (text: string) => text.split("\n").length;
const denied = (index: number) => ({ reason: `account ${index} denied the read`, remedy: "grant iam:Get*." });
const scopes = times(50, (index) => ({ cloud: "aws" as const, name: String(100000000000 + index) }));
const roots = times(20, (index) => ({ ...rivals.roots[0]!, path: `roots/${index}` }));

describe("check and lint", () => {
  test.each([
    ["clean", report(), {}],
    ["rivals", rivals, {}],
    ["mixed", mixed, {}],
    ["mixed-all-narrow", mixed, { all: true, width: 80 }],
    ["legacy", legacy(300), {}],
  ])("the %s report reads as its golden file", async (name, sample, options) => {
    await expect(await renderReport(sample, "text", options)).toMatchFileSnapshot(`golden/${name}.txt`);
  });

  test("colour is used only on request, and changes nothing else", async () => {
    const [plain, colored] = [await renderReport(mixed, "text"), await renderReport(mixed, "text", { color: true })];
    expect(colored).not.toBe(plain);
    expect(stripVTControlCharacters(colored)).toBe(plain);
  });

  test("an incomplete run with no findings does not read as clean", async () => {
    const text = await renderReport(report({ unchecked: [denied(1)] }), "text");
    expect(text).toContain("Fix: grant iam:Get*.");
    expect(text).toContain("No findings in what could be checked · 1 unchecked");
  });

  test("two dozen findings are all shown", async () => {
    const findings = times(24, (index) => finding({ message: `user u${index} exists` }));
    expect((await renderReport(report({ findings }), "text")).match(/user u\d+ exists/g)).toHaveLength(24);
  });

  test.each(KINDS)("10,000 %s findings in a fleet fit one screen", async (kind) => {
    const findings = times(10_000, (index) =>
      finding({ kind, holder: `user u${index}`, message: `user u${index}`, remedy: `fix ${index}` }),
    );
    const text = await renderReport(report({ findings, roots, scopes }), "text");
    expect(lineCount(text)).toBeLessThanOrEqual(48);
    expect(text).toMatch(new RegExp(`--all.*\n +10,000  ${kind} +10,000 users`));
  });

  test("a long report with everything in it fits one screen and keeps something of each part", async () => {
    const { findings } = legacy(300);
    const crowded = report({
      findings,
      roots,
      scopes,
      resolved: findings,
      unchecked: times(50, denied),
      notes: times(50, String),
    });
    const text = await renderReport(crowded, "text");
    expect(lineCount(text)).toBeLessThanOrEqual(48);
    for (const part of [
      "ana@example.com lost",
      "in group admins",
      "Resolved (607)",
      "Unchecked (50)",
      "grant iam:Get*",
      "Notes",
    ]) {
      expect(text).toContain(part);
    }
  });

  test("one new finding is named among hundreds of open ones", async () => {
    const open = legacy(300).findings.map((old) => ({ ...old, status: "open" as const }));
    const findings = [...open, finding({ status: "new", message: "user newcomer exists" })];
    expect(await renderReport(report({ findings }), "text")).toContain("user newcomer exists");
  });

  test("a remedy that fifty accounts share does not hide another", async () => {
    const unchecked = [...times(50, denied), { reason: "state is locked away", remedy: "pass --state." }];
    const text = await renderReport(report({ unchecked }), "text");
    expect(text.match(/Fix: .*/g)).toEqual(["Fix: grant iam:Get*.", "Fix: pass --state."]);
  });

  test("--all prints every finding, root and account", async () => {
    const sample = { ...legacy(300), roots, scopes };
    const text = await renderReport(sample, "text", { all: true, width: 160 });
    const wanted = [...sample.findings.map(({ message }) => message), "roots/19", "100000000049"];
    expect(wanted.filter((part) => !text.includes(part))).toEqual([]);
  });

  test("users of one name in two accounts are not grouped", async () => {
    const findings = scopes
      .slice(0, 2)
      .map(({ name }) => finding({ holder: "user cy", subject: { type: "aws-user", account: name } }));
    const text = await renderReport(report({ findings, scopes }), "text");
    expect(text).toMatch(/MEDIUM .*100000000000.*\nMEDIUM .*100000000001/);
  });
});

describe("desired and who", () => {
  test("desired lists values, and says how to supply an unknown one", async () => {
    await expect(renderDesired(desired, "text")).toMatchFileSnapshot("golden/desired.txt");
  });

  test("who draws a tree with the source of each line", async () => {
    await expect(renderWho(who, "text")).toMatchFileSnapshot("golden/who.txt");
  });

  test("who suggests near names when nothing matches", () => {
    const text = renderWho({ ...who, name: "anna", identities: [], suggestions: ["ana"] }, "text");
    expect(text).toContain('Nothing matches "anna".\nDid you mean\n  - ana\n\nNot looked at');
  });

  test("who does not rule a name out after a failed read", () => {
    const text = renderWho({ ...who, identities: [], complete: false, unchecked: [denied(1)] }, "text");
    expect(text).toContain('Nothing that could be read matches "ana".');
  });
});

test("control and bidirectional characters are made visible, and other scripts are kept", () => {
  expect(plainText("a\u001b[2J\n\u202eé名😀")).toBe("a\\u001b[2J\\u000a\\u202eé名😀");
  expect(plainLines("a\r\n\tb\r\u009b")).toBe("a\n\tb\\u000d\\u009b");
});
