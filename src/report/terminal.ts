/** What a terminal would obey, what reorders or hides text, and what XML or UTF-8 cannot hold. */
const UNPRINTABLE = /[\p{Cc}\p{Cs}\p{Bidi_Control}\u200b\u2028\u2029\u2060\ufeff\ufffe\uffff]/gu;
const UNPRINTABLE_IN_LINES = new RegExp(`(?![\\n\\t])${UNPRINTABLE.source}`, "gu");

/** The form that JSON and HCL read back as the same character. */
export function unicodeEscape(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

/** One line, in which control and bidirectional characters show as `\u001b`. */
export function plainText(text: string): string {
  return text.replace(UNPRINTABLE, unicodeEscape);
}

/** As `plainText`, but line breaks and tabs stay. */
export function plainLines(text: string): string {
  return text.replaceAll("\r\n", "\n").replace(UNPRINTABLE_IN_LINES, unicodeEscape);
}
