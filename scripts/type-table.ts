// npm run docs: writes the table of audited types from their entries.
import { writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { awsCatalog } from "../src/aws/catalog.ts";
import { gcpCatalog } from "../src/gcp/catalog.ts";
import type { Catalog, ResourceType } from "../src/model/resource-type.ts";

export const TYPES_PAGE = fileURLToPath(new URL("../docs/types.md", import.meta.url));

function unasked(): never {
  throw new Error("The table needs no fact from a cloud.");
}

function sectionOf(title: string, { types, dataSources }: Catalog): string {
  const row = ({ name, declares, owns = "", importing }: ResourceType): string =>
    `| \`${name}\` | ${declares} | ${owns} | ${importing ? `\`${importing.form}\`` : "Cannot be imported"} |`;
  const sources = Object.keys(dataSources).map((name: string): string => `- \`${name}\``);
  return [
    `## ${title}\n`,
    "| Type | Declares | Owns | Import ID |",
    "| --- | --- | --- | --- |",
    ...types.map(row),
    "\nData sources:\n",
    ...sources,
  ].join("\n");
}

export function typesPage(): string {
  return `<!-- Written by \`npm run docs\` from the entries in src/aws/types and src/gcp/types. -->

# Audited types

A type that **owns** something removes whatever it does not list there. Other IAM types in a configuration are named in
the report's footer as not audited. No data source runs but those listed; any other takes its value from state.

${sectionOf("AWS", awsCatalog({ account: unasked, partition: unasked, region: unasked, arnOf: unasked }))}

${sectionOf("Google Cloud", gcpCatalog({ defaultProject: unasked, projectId: unasked, projectNumber: unasked }))}
`;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) writeFileSync(TYPES_PAGE, typesPage());
