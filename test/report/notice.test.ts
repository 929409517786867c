import { expect, test } from "vitest";
import { noticeOf } from "../../src/report/notice.ts";
import { finding, legacy, mixed, report, times } from "./samples.ts";

const denied = { reason: "the read was denied", remedy: "grant it" };

test("a notice holds only what is new, resolved or newly unchecked", async () => {
  await expect(`${noticeOf(mixed)!.text.replaceAll("\u200b", "")}\n`).toMatchFileSnapshot("golden/notice.txt");
});

test("a night with only open and info findings, and the same things unchecked, is quiet", () => {
  const info = finding({ severity: "info", status: "new" });
  const findings = [finding({ status: "open" }), info];
  expect(noticeOf(report({ findings, resolved: [info], unchecked: [{ ...denied, status: "open" }] }))).toBeUndefined();
});

test("on a first run everything is new", () => {
  expect(noticeOf(report({ findings: [finding()], unchecked: [denied] }))!.text).toContain("1 new, 1 newly unchecked");
});

test("a huge notice fits one message, worst first, and counts the rest of each list", () => {
  const { findings } = legacy(5_000);
  const long = "<&>".repeat(1_000);
  const { text } = noticeOf(
    report({ findings, resolved: findings, unchecked: times(50, () => ({ reason: long, remedy: long })) }),
  )!;
  expect(text.length).toBeLessThanOrEqual(4_000);
  expect(text).toContain("*New*\n• *critical* stripped");
  expect(text.match(/… and [\d,]+ more/g)).toHaveLength(3);
});
