import { Marked } from "marked";
import { SaxesParser } from "saxes";

/** The elements of a document, in order. Throws unless it is well formed. */
export function xmlElements(xml: string) {
  const elements: { name: string; attributes: Record<string, string> }[] = [];
  const parser = new SaxesParser();
  parser.on("opentag", ({ name, attributes }) => elements.push({ name, attributes }));
  parser.write(xml).close();
  return elements;
}

/** What GitHub-flavoured Markdown makes of a text: its structure, and the words outside code. */
export function readMarkdown(markdown: string) {
  const marked = new Marked({ gfm: true });
  const structure: string[] = [];
  let words = "";
  void marked.walkTokens(marked.lexer(markdown), (token) => {
    if (token.type === "text" && !token.tokens) words += `${token.text}\n`;
    if (!["text", "codespan", "escape", "space", "br"].includes(token.type)) structure.push(token.type);
  });
  return { structure, words };
}
