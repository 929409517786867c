import type { Diagnostic } from "../hcl/diagnostic.ts";
import type { Location } from "../hcl/source.ts";
import { KINDS, type Finding, type Kind, type Severity } from "../model/finding.ts";
import type { Report, Unchecked } from "../model/report.ts";
import { renderJson } from "./json.ts";
import { plainLines, plainText } from "./terminal.ts";
import { detailLines, KIND_MEANINGS, present } from "./wording.ts";

const SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

const LEVELS: Readonly<Record<Severity, string>> = {
  critical: "error",
  high: "error",
  medium: "warning",
  low: "note",
  info: "note",
};

/** In a SARIF message `{0}` is a placeholder and `[text](target)` is a link. */
function messageOf(lines: readonly string[], remedy: string | undefined): object {
  const text = present([...lines.map(plainText), remedy && `Fix: ${plainLines(remedy)}`])
    .join("\n")
    .replace(/[{}]/g, "$&$&");
  return { text: text.includes("](") ? text.replace(/[\\[\]]/g, "\\$&") : text };
}

function uriOf(file: string): string {
  const path = plainText(file.replaceAll("\\", "/")).replace(/^\.\/(?=.)/, "");
  const encoded = path.split("/").map(encodeURIComponent).join("/");
  if (/^[a-z]:\//i.test(path)) return `file:///${encoded.replace("%3A", ":")}`;
  return path.startsWith("/") ? `file://${encoded}` : encoded;
}

function physicalLocationOf({ file, line, column }: Location): object {
  return { artifactLocation: { uri: uriOf(file) }, region: { startLine: line, startColumn: column } };
}

function resultOf(finding: Finding, fallback: Location, report: Report): object {
  const { id, kind, severity, certain, status, subject, addresses, location, apply, risk } = finding;
  const logicalLocations = [...new Set(addresses)].map((address: string): object => ({
    fullyQualifiedName: address,
    kind: "resource",
  }));
  return {
    ruleId: kind,
    ruleIndex: KINDS.indexOf(kind),
    level: LEVELS[severity],
    message: messageOf([finding.message, ...detailLines(finding, report)], finding.remedy),
    locations: [{ physicalLocation: physicalLocationOf(location ?? fallback), logicalLocations }],
    fingerprints: { "iamDrift/v1": id },
    // Code scanning tells alerts apart by this key alone, and many findings can share a line.
    partialFingerprints: { primaryLocationLineHash: id },
    baselineState: status && { new: "new", open: "unchanged" }[status],
    properties: { severity, certain, apply, risk, subject },
  };
}

function notificationOf(level: string, text: string, remedy?: string, location?: Location): object {
  return {
    level,
    message: messageOf([text], remedy),
    locations: location && [{ physicalLocation: physicalLocationOf(location) }],
  };
}

function invocationOf({ complete, exitCode, startedAt, unchecked, notes, diagnostics }: Report): object {
  return {
    executionSuccessful: complete,
    exitCode,
    startTimeUtc: startedAt,
    toolExecutionNotifications: [
      ...unchecked.map(({ reason, remedy, location }: Unchecked): object =>
        notificationOf("error", reason, remedy, location),
      ),
      ...notes.map((note: string): object => notificationOf("note", note)),
    ],
    toolConfigurationNotifications: diagnostics.map(({ severity, summary, remedy, location }: Diagnostic): object =>
      notificationOf(severity, summary, remedy, location),
    ),
  };
}

export function renderSarif(report: Report): string {
  const [root] = report.roots;
  // Code scanning refuses a result with no location, and what nothing declares has none.
  const fallback = { file: root?.tfvars[0] ?? root?.path ?? ".", line: 1, column: 1 };
  const rules = KINDS.map((kind: Kind): object => ({ id: kind, shortDescription: { text: KIND_MEANINGS[kind] } }));
  const run = {
    tool: { driver: { name: "iam-drift", version: report.version, rules } },
    columnKind: "utf16CodeUnits",
    invocations: [invocationOf(report)],
    results: report.findings.map((finding: Finding): object => resultOf(finding, fallback, report)),
  };
  return renderJson({ $schema: SCHEMA, version: "2.1.0", runs: [run] });
}
