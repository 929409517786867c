import { plainLines } from "./terminal.ts";

/** `JSON.stringify` leaves C1 controls and bidirectional marks as they are. Escaped, they parse to the same value. */
export function renderJson(value: object): string {
  return `${plainLines(JSON.stringify(value, undefined, 2))}\n`;
}
