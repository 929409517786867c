import * as v from "valibot";
import { type Document, isNode, parseDocument, type YAMLError } from "yaml";
import type { Diagnostic } from "../../hcl/diagnostic.ts";
import { locate } from "../../hcl/source.ts";
import { checkSize } from "../../io/file-error.ts";
import { IamDriftError } from "../../model/error.ts";
import { describeIssue, type Issue, pathOf, Shallow, TOO_DEEP } from "./shapes.ts";

const FAULTS_SHOWN = 10;

/** The start of the deepest node along the path that exists. */
function offsetOf(document: Document, path: readonly (string | number)[]): number {
  for (let length = path.length; length > 0; length--) {
    const node = document.getIn(path.slice(0, length), true);
    if (isNode(node) && node.range) return node.range[0];
  }
  return 0;
}

/** Every problem comes with its line. The document keeps the file's comments. */
export function parseYamlFile<S extends v.GenericSchema>(
  path: string,
  text: string,
  schema: S,
  limitBytes: number,
): { data: v.InferOutput<S>; document: Document } {
  checkSize(path, Buffer.byteLength(text), limitBytes);
  const at = (start: number, summary: string): Diagnostic => ({
    severity: "error",
    summary,
    location: locate({ file: { path, text }, start, end: start }),
  });
  const refusal = (diagnostics: readonly Diagnostic[]): IamDriftError =>
    new IamDriftError("configuration", `${path} is not valid.`, undefined, diagnostics);

  const document = parseDocument(text, { prettyErrors: false, merge: true, logLevel: "silent" });
  const faultOf = ({ pos, code, message }: YAMLError): Diagnostic =>
    at(pos[0], code === "RESOURCE_EXHAUSTION" ? `The file ${TOO_DEEP}` : message);
  if (document.errors.length > 0) throw refusal(document.errors.slice(0, FAULTS_SHOWN).map(faultOf));
  let plain: unknown;
  try {
    plain = document.toJS({ maxAliasCount: 10_000 }) ?? {};
    // An alias inside its own anchor makes a value without end.
    JSON.stringify(plain);
  } catch {
    throw refusal([
      at(0, "An alias has no anchor, refers to itself, or is repeated too often. Quote a pattern that starts with *."),
    ]);
  }
  if (!v.is(Shallow, plain)) throw refusal([at(0, `The file ${TOO_DEEP}`)]);
  const result = v.safeParse(schema, plain);
  if (result.success) return { data: result.output, document };
  throw refusal(
    result.issues
      .slice(0, FAULTS_SHOWN)
      .map((issue: Issue): Diagnostic => at(offsetOf(document, pathOf(issue)), describeIssue(issue))),
  );
}
