import type { Literal } from "../../hcl/print.ts";
import { asText, checked, isSet, type Objection, type Text } from "../../model/text.ts";
import type { ArgumentSchema, Resource } from "../../terraform/schema.ts";
import { setOf, STRING } from "../../terraform/type.ts";
import { unknownValue } from "../../terraform/value.ts";
import { parseArn } from "../arn.ts";

export type Principal = "user" | "group" | "role";
export const PRINCIPALS: readonly Principal[] = ["user", "group", "role"];

export const TEXT: ArgumentSchema = { type: STRING };
export const TEXTS: ArgumentSchema = { type: setOf(STRING) };
export const GENERATED_NAME = { name: { type: STRING, computed: true }, name_prefix: { type: STRING, computed: true } };

const NAME_LIMITS = { user: 64, role: 64, group: 128, policy: 128 };
type Named = keyof typeof NAME_LIMITS;

export function validName(text: Text, kind: Named): Text {
  return checked(text, (name: string): Objection | undefined => {
    if (/^[\w+=,.@-]+$/.test(name) && name.length <= NAME_LIMITS[kind]) return undefined;
    const remedy = parseArn(name)
      ? `Give the ${kind}'s name, not its ARN.`
      : `Use 1 to ${NAME_LIMITS[kind]} letters, digits and + = , . @ _ -`;
    return { problem: `is not a valid ${kind} name`, remedy };
  });
}

export function nameIn(resource: Resource, argument: string, kind: Named): Text {
  return validName(asText(resource.argument(argument), argument), kind);
}

/** `name`, or the one that the provider makes from `name_prefix`, which only state knows. */
export function ownName(resource: Resource, kind: Named): Text {
  if (isSet(resource.argument("name"))) return nameIn(resource, "name", kind);
  const recorded = asText(resource.attribute("name"), "name");
  if (recorded.kind === "string") return recorded;
  const prefix = resource.argument("name_prefix");
  const reason = {
    summary: `the provider generates the ${kind}'s name, and state does not hold it`,
    remedy: "Apply it first, give the state with --state, or set `name`.",
    range: resource.range,
  };
  const start = prefix.kind === "null" ? "terraform-" : prefix.kind === "string" ? prefix.value : undefined;
  return { ...unknownValue(reason, STRING), prefix: start, sensitive: prefix.sensitive };
}

const FLATTEN = `One attachment takes one ARN. Flatten the map to one instance for each pair:
  for_each = merge([
    for holder, arns in var.MAP : { for arn in arns : "\${holder}/\${arn}" => { holder = holder, arn = arn } }
  ]...)
and use each.value.holder and each.value.arn.`;

export function validPolicyArn(text: Text): Text {
  return checked(text, (arn: string): Objection | undefined => {
    if (/[,\s]arn:/.test(arn)) return { problem: "is several policy ARNs joined into one", remedy: FLATTEN };
    const parsed = parseArn(arn);
    if (parsed?.kind === "policy" && /^[\w+=,.@-]+$/.test(parsed.name)) return undefined;
    return { problem: "is not a policy ARN", remedy: "Write it as arn:aws:iam::ACCOUNT:policy/NAME." };
  });
}

/** A live policy document as an object. One that is no JSON stays text. */
export function documentOf(text: string | undefined): Literal | undefined {
  try {
    return text && JSON.parse(text);
  } catch {
    return text;
  }
}

export function validPath(resource: Resource): Text {
  return checked(asText(resource.argument("path"), "path"), (path: string): Objection | undefined =>
    /^\/(?:[!-~]{1,510}\/)?$/.test(path)
      ? undefined
      : { problem: "is not a valid path", remedy: "Begin and end it with a slash, and use no spaces." },
  );
}
