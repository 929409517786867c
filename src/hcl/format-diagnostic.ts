import type { Diagnostic } from "./diagnostic.ts";

/** Names come from the user's files, and must not steer the terminal. */
function printable(text: string): string {
  return text.replace(/(?!\n)[\p{Cc}\p{Bidi_Control}]/gu, "\uFFFD");
}

/** Plain text, with no line break at the end. */
export function formatDiagnostic({ severity, summary, remedy, location, excerpt }: Diagnostic): string {
  const place = location ? `${location.file}:${location.line}:${location.column}: ` : "";
  const lines = [`${place}${severity}: ${summary}`];
  if (excerpt) {
    const number = String(location?.line ?? "");
    const underline = " ".repeat(excerpt.start) + "^".repeat(excerpt.end - excerpt.start);
    lines.push(`  ${number} | ${excerpt.text}`, `  ${" ".repeat(number.length)} | ${underline}`);
  }
  if (remedy) lines.push(`  Fix: ${remedy}`);
  return printable(lines.join("\n"));
}
