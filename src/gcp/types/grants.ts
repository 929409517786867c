import type { ClaimSpec, Effects, GrantPatternSpec, GrantSpec, ResourceType } from "../../model/resource-type.ts";
import {
  asText,
  attributeOf,
  checked,
  combine,
  elementsOf,
  type Objection,
  type Text,
  textsOf,
} from "../../model/text.ts";
import type { Resource } from "../../terraform/schema.ts";
import { unknownValue, type Value } from "../../terraform/value.ts";
import { fromJson } from "../../terraform/values/json.ts";
import type { GcpFacts } from "../facts.ts";
import { accountName, emailIn, projectOfEmail } from "../names.ts";
import {
  CONDITION,
  conditionIn,
  inCollection,
  projectIdOf,
  TEXT,
  textIn,
  TEXTS,
  validMember,
  validRole,
} from "./arguments.ts";

interface Place {
  readonly scope: Text;
  readonly target: Text;
}

/** A kind of resource that has an IAM policy. */
interface Family {
  readonly prefix: string;
  readonly noun: string;
  readonly argument: string;
  place(written: Text, resource: Resource): Place;
}

const ownScope = (target: Text): Place => ({ scope: target, target });

function objectToAccountName(name: string): Objection | undefined {
  if (emailIn(name)?.includes("@")) return undefined;
  return {
    problem: "is not a service account's full name",
    remedy: "Write projects/PROJECT/serviceAccounts/EMAIL, which is the `name` of a google_service_account.",
  };
}

function placeOfAccount(written: Text, resource: Resource, facts: GcpFacts): Place {
  const name = checked(written, objectToAccountName);
  const email = combine([name], (known: string): string => emailIn(known)!.toLowerCase());
  const project = combine([name, email], (known: string, address: string): string | Text => {
    const named = known.split("/")[1]!;
    const reason = {
      summary: "the service account's e-mail does not tell its project",
      remedy: "Write the project in place of `-`.",
    };
    return named === "-" ? (projectOfEmail(address) ?? unknownValue(reason)) : named;
  });
  const id = projectIdOf(project, resource, facts);
  return { scope: inCollection("projects", id), target: combine([id, email], accountName) };
}

function familiesOf(facts: GcpFacts): readonly Family[] {
  const under =
    (collection: string) =>
    (written: Text): Place =>
      ownScope(inCollection(collection, written));
  return [
    {
      prefix: "google_service_account",
      noun: "service account",
      argument: "service_account_id",
      place: (written: Text, resource: Resource): Place => placeOfAccount(written, resource, facts),
    },
    {
      prefix: "google_project",
      noun: "project",
      argument: "project",
      place: (written: Text, resource: Resource): Place => under("projects")(projectIdOf(written, resource, facts)),
    },
    { prefix: "google_folder", noun: "folder", argument: "folder", place: under("folders") },
    { prefix: "google_organization", noun: "organization", argument: "org_id", place: under("organizations") },
    { prefix: "google_storage_bucket", noun: "bucket", argument: "bucket", place: under("b") },
  ];
}

function grantsOf({ scope, target }: Place, role: Text, condition: Text, members: readonly Text[]): GrantSpec[] {
  return members.map((member: Text): GrantSpec => ({
    type: "gcp-grant",
    scope,
    target,
    holderType: "member",
    holder: validMember(member),
    held: role,
    condition,
  }));
}

/** `policy_data` as a value, or why it is none. */
function parsePolicyData(data: Text): Value | Text {
  if (data.kind !== "string") return data;
  try {
    return { ...fromJson(JSON.parse(data.value)), sensitive: data.sensitive };
  } catch {
    return {
      ...data,
      kind: "invalid",
      problem: "is not JSON",
      remedy: "Use the policy_data of a google_iam_policy data source.",
    };
  }
}

function grantsInPolicy(place: Place, data: Text): GrantSpec[] {
  const policy = parsePolicyData(data);
  if (policy.kind === "unknown" || policy.kind === "invalid")
    return grantsOf(place, policy, policy, [{ ...policy, origin: data.origin }]);
  return elementsOf(attributeOf(policy, "bindings")).flatMap((binding: Value): GrantSpec[] => {
    const role = validRole(asText(attributeOf(binding, "role"), "role"));
    const members = textsOf(attributeOf(binding, "members"), "members").map((member: Text): Text => ({
      ...member,
      origin: data.origin,
    }));
    return grantsOf(place, role, conditionIn(attributeOf(binding, "condition")), members);
  });
}

const claimOn = (pattern: GrantPatternSpec): ClaimSpec => ({
  pattern: { type: "gcp-grant", ...pattern },
  stripsOnCreate: true,
  clearsOnDestroy: true,
});

function typesOf(family: Family): readonly ResourceType[] {
  const { prefix, noun, argument } = family;
  const placeOf = (resource: Resource): Place => family.place(textIn(resource, argument), resource);
  const bindingOf = (resource: Resource): [role: Text, condition: Text] => [
    validRole(textIn(resource, "role")),
    conditionIn(resource.argument("condition")),
  ];
  const additiveType = `${prefix}_iam_member`;
  return [
    {
      name: additiveType,
      cloud: "gcp",
      declares: `One member's role on the ${noun}`,
      schema: { arguments: { [argument]: TEXT, role: TEXT, member: TEXT, condition: CONDITION } },
      effects: (resource: Resource): Effects => ({
        lists: [{ grants: grantsOf(placeOf(resource), ...bindingOf(resource), [textIn(resource, "member")]) }],
      }),
    },
    {
      name: `${prefix}_iam_binding`,
      cloud: "gcp",
      declares: `The listed members' role on the ${noun}`,
      owns: "That role, under that condition",
      additiveType,
      schema: { arguments: { [argument]: TEXT, role: TEXT, members: TEXTS, condition: CONDITION } },
      effects(resource: Resource): Effects {
        const [place, [role, condition]] = [placeOf(resource), bindingOf(resource)];
        const grants = grantsOf(place, role, condition, textsOf(resource.argument("members"), "members"));
        return { lists: [{ argument: "members", grants, claim: claimOn({ ...place, held: role, condition }) }] };
      },
    },
    {
      name: `${prefix}_iam_policy`,
      cloud: "gcp",
      declares: "Every grant in `policy_data`",
      owns: `The ${noun}'s whole policy`,
      additiveType,
      schema: { arguments: { [argument]: TEXT, policy_data: TEXT } },
      effects(resource: Resource): Effects {
        const place = placeOf(resource);
        return {
          lists: [
            {
              argument: "policy_data",
              grants: grantsInPolicy(place, textIn(resource, "policy_data")),
              claim: claimOn(place),
            },
          ],
        };
      },
    },
  ];
}

export function grantTypes(facts: GcpFacts): readonly ResourceType[] {
  return familiesOf(facts).flatMap(typesOf);
}
