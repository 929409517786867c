import type { DesiredInstance, DesiredReport, Json } from "../../model/report.ts";
import { plainText } from "../terminal.ts";
import { counted } from "../../model/wording.ts";
import { countIfAny, durationOf, placeOf, present } from "../wording.ts";
import { dotted, joinBlocks, paragraph, remedyLines, type Layout } from "./layout.ts";
import { headerLines, noteLines, uncheckedLines } from "./outcome.ts";

type Unknown = DesiredInstance["unknown"][number];

function instanceLines({ address, root, location, values, unknown }: DesiredInstance, layout: Layout): string[] {
  const known = Object.entries(values).filter(([, value]: [string, Json]): boolean => value !== null);
  const names = [
    ...known.map(([name]: [string, Json]): string => name),
    ...unknown.map(({ attribute }: Unknown): string => attribute),
  ];
  const column = names.reduce((width: number, name: string): number => Math.max(width, name.length), 0);
  const assignment = (name: string): string => `  ${plainText(name).padEnd(column)} = `;
  const indent = assignment("").length;
  return [
    ...paragraph(
      { indent: 0, text: address, paint: layout.colors.bold, marks: present([root, placeOf(location)]) },
      layout,
    ),
    ...known.map(([name, value]: [string, Json]): string => assignment(name) + plainText(JSON.stringify(value))),
    ...unknown.flatMap(({ attribute, reason, remedy }: Unknown): string[] => [
      ...paragraph(
        { lead: assignment(attribute), indent, text: `unknown: ${reason}`, paint: layout.colors.yellow },
        layout,
      ),
      ...remedyLines("Fix:", remedy, indent, layout),
    ]),
  ];
}

export function desiredText(report: DesiredReport, layout: Layout): string {
  const { instances, unchecked } = report;
  const partial = instances.filter(({ unknown }: DesiredInstance): boolean => unknown.length > 0);
  const totals = present([
    counted(instances.length, "instance"),
    countIfAny(partial.length, "with unknown values"),
    countIfAny(unchecked.length, "unchecked"),
    durationOf(report),
  ]);
  return joinBlocks([
    headerLines(report.command, report, layout),
    ...instances.map((instance: DesiredInstance): string[] => instanceLines(instance, layout)),
    uncheckedLines(report, layout),
    noteLines(report, layout),
    dotted(totals, layout),
  ]);
}
