import { ANY, type AttributeType, STRING } from "../type.ts";
import { objectValue, type Value } from "../value.ts";
import { encodeJson, parseJson } from "../values/json.ts";
import { checkDocumentSize } from "../values/limits.ts";
import { anythingOrNull, type Call, define, type Definitions, fail, listValue, text, textValue } from "./definition.ts";
import { loadCsv } from "./libraries.cjs";
import { decodeYaml } from "./yaml-decode.ts";
import { encodeYaml } from "./yaml-encode.ts";

function readRecords(written: string): string[][] {
  const { parse, CsvError } = loadCsv();
  const separators = /[,\n]/g;
  for (let count = 1; separators.test(written); count++) checkDocumentSize(count);
  try {
    // Go drops the CR of each CRLF, inside quotes too.
    return parse(written.replace(/\r(?=\n|$)/g, ""), {
      record_delimiter: "\n",
      skip_empty_lines: true,
    });
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    const problem = error.code.includes("INCONSISTENT") ? "a different number of fields" : "a misplaced quote";
    return fail(`The CSV has ${problem} at line ${String(error.lines)}`);
  }
}

function decodeCsv(written: string, { inputs: [source] }: Call): Value {
  const [header = fail("The CSV has no header line"), ...records] = readRecords(written);
  const attributes = new Map(header.map((name: string): [string, AttributeType] => [name, { type: STRING }]));
  if (attributes.size < header.length) fail("Two columns of the CSV have the same name");
  const row = (record: readonly string[]): Value =>
    objectValue(
      new Map(header.map((name: string, at: number): [string, Value] => [name, textValue(record[at]!, source)])),
    );
  return listValue(records.map(row), { kind: "object", attributes });
}

export const documentFunctions: Definitions = {
  csvdecode: define([text], ANY, decodeCsv),
  jsondecode: define([text], ANY, parseJson),
  jsonencode: define([anythingOrNull], STRING, encodeJson),
  yamldecode: define([text], ANY, decodeYaml),
  yamlencode: define([anythingOrNull], STRING, encodeYaml),
};
