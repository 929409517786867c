import { ACCOUNT, allow, trusting } from "../../../mocks/index.ts";
import type { Dice } from "./dice.ts";
import type { Block, Element, Fate, Form, Thing, World } from "./world.ts";

const DOCUMENT = JSON.stringify(allow("s3:GetObject"));
const POLICY = `policy = ${JSON.stringify(DOCUMENT)}`;
const TRUST = `assume_role_policy = ${JSON.stringify(JSON.stringify(trusting({ Service: "ec2.amazonaws.com" })))}`;
const PRINCIPALS = ["user", "group", "role"];

const listOf = (elements: readonly Element[]): string => `[${elements.map(([, text]) => text).join(", ")}]`;
const ownName = ({ name }: Thing): string => name.split("/").at(-1)!;

function membershipForms(users: readonly Thing[], groups: readonly Thing[]): Form[] {
  const line = (user: Thing, group: Thing): string => `user/${user.name} in ${group.name}`;
  return [
    {
      type: "aws_iam_user_group_membership",
      takes: "many",
      hosts: users,
      elements: groups,
      listArguments: ["groups"],
      authoritative: false,
      line,
      body: ({ host }, elements, refer) => `user = ${refer(host)}\ngroups = ${listOf(elements)}`,
    },
    {
      type: "aws_iam_group_membership",
      takes: "many",
      hosts: groups,
      elements: users,
      listArguments: ["users"],
      authoritative: true,
      line: (group, user) => line(user, group),
      body: ({ host }, elements, refer) => `name = "team"\ngroup = ${refer(host)}\nusers = ${listOf(elements)}`,
    },
  ];
}

const attached = ({ kind, name }: Thing, policy: Thing): string => `${kind}/${name} has ${policy.name}`;

function attachmentForms(principal: Thing, policies: readonly Thing[]): Form[] {
  const { kind } = principal;
  const common = { hosts: [principal], elements: policies, line: attached };
  const forms: Form[] = [
    {
      ...common,
      type: `aws_iam_${kind}_policy_attachment`,
      takes: "one",
      listArguments: [],
      authoritative: false,
      body: ({ host }, [element], refer) => `${kind} = ${refer(host)}\npolicy_arn = ${element![1]}`,
    },
    {
      ...common,
      type: `aws_iam_${kind}_policy_attachments_exclusive`,
      takes: "many",
      listArguments: ["policy_arns"],
      authoritative: true,
      body: ({ host }, elements, refer) => `${kind}_name = ${refer(host)}\npolicy_arns = ${listOf(elements)}`,
    },
    {
      ...common,
      type: "managed_policy_arns",
      takes: "inside",
      listArguments: ["managed_policy_arns"],
      authoritative: true,
      body: (_block, elements) => `managed_policy_arns = ${listOf(elements)}`,
    },
  ];
  return forms.filter(({ takes }) => takes !== "inside" || kind === "role");
}

function accountWideForm(principals: readonly Thing[], policies: readonly Thing[]): Form {
  return {
    type: "aws_iam_policy_attachment",
    takes: "many",
    whole: true,
    hosts: policies,
    elements: principals,
    listArguments: PRINCIPALS.map((kind) => `${kind}s`),
    authoritative: true,
    line: (policy, principal) => attached(principal, policy),
    body({ host }, elements, refer) {
      const lists = elements.map((element) => `${element[0].kind}s = ${listOf([element])}`);
      return [`name = "all"`, `policy_arn = ${refer(host)}`, ...lists].join("\n");
    },
  };
}

function inlineForms(principal: Thing, names: readonly Thing[]): Form[] {
  const { kind } = principal;
  const line = (host: Thing, { name }: Thing): string => `${kind}/${host.name} inline ${name}`;
  const common = { hosts: [principal], elements: names, line };
  const forms: Form[] = [
    {
      ...common,
      type: `aws_iam_${kind}_policy`,
      takes: "one",
      listArguments: [],
      authoritative: false,
      body: ({ host }, [element], refer) => `${kind} = ${refer(host)}\nname = ${element![1]}\n${POLICY}`,
    },
    {
      ...common,
      type: `aws_iam_${kind}_policies_exclusive`,
      takes: "many",
      listArguments: ["policy_names"],
      authoritative: true,
      body: ({ host }, elements, refer) => `${kind}_name = ${refer(host)}\npolicy_names = ${listOf(elements)}`,
    },
    {
      ...common,
      type: "inline_policy",
      takes: "inside",
      listArguments: ["inline_policy"],
      authoritative: true,
      body: (_block, elements) =>
        elements.map(([, name]) => `inline_policy {\nname = ${name}\n${POLICY}\n}`).join("\n") || "inline_policy {}",
    },
  ];
  return forms.filter(({ takes }) => takes !== "inside" || kind === "role");
}

/** AWS refuses to delete a group or a policy that is in use, and moto does not, so neither is tried. */
function fatesOf(thing: Thing, held: boolean, blocks: readonly Block[]): readonly Fate[] {
  if (thing.kind === "role") return ["delete", "rename", "readdress", "replace", "taint"];
  const hasOnlyGroups = blocks.every(({ form }) => form.type.endsWith("membership"));
  if (thing.kind === "user" && hasOnlyGroups) return ["delete", "rename", "readdress", "taint"];
  const outlived = ({ form, host, list }: Block): boolean =>
    (host === thing || list.includes(thing)) && /exclusive|managed_policy_arns/.test(form.type);
  const deletable = !held && !blocks.some(outlived);
  return [...(thing.kind !== "policy" ? (["rename"] as const) : []), ...(deletable ? (["delete"] as const) : [])];
}

export function awsWorld(id: string, dice: Dice): World {
  const things = (kind: string, ...labels: string[]): Thing[] =>
    labels.map((label) => ({
      kind,
      label,
      name: `${kind === "policy" ? `arn:aws:iam::${ACCOUNT}:policy/` : ""}${id}-${label}`,
    }));
  const [users, groups] = [things("user", "ana", "bo", "cy"), things("group", "dev", "ops")];
  const policies = things("policy", "read", "write", "audit");
  const principals = [users[0]!, groups[0]!, ...things("role", "app")];
  const principal = dice.pick([...principals, principals[2]!]);
  const [forms, objects] = dice.pick<[Form[], Thing[]]>([
    [membershipForms(users, groups), [...users, ...groups]],
    [attachmentForms(principal, policies), [principal, ...policies]],
    [
      [...attachmentForms(principal, policies.slice(1)), accountWideForm(principals, policies.slice(1))],
      [...principals, ...policies.slice(1)],
    ],
    [inlineForms(principal, things("inline", "logs", "queue", "keys")), [principal]],
  ]);
  return {
    forms,
    objects,
    fates: fatesOf,
    prepare() {},
    declare(thing) {
      const attribute = thing.kind === "policy" ? "arn" : thing.kind === "role" ? dice.pick(["name", "id"]) : "name";
      thing.resource = { type: `aws_iam_${thing.kind}`, name: `${id}_${thing.label}`, attribute, extra: "" };
    },
    body(thing) {
      const rest = { role: TRUST, policy: POLICY }[thing.kind] ?? "";
      return `name = "${ownName(thing)}"\n${rest}`;
    },
    async create({ aws }, thing) {
      await aws[thing.kind as "user" | "group" | "role" | "policy"](ownName(thing));
    },
    async grant({ aws: { iam } }, line) {
      const [holder = "", verb, held = ""] = line.split(" ");
      const [kind, name] = holder.split("/") as ["user" | "group" | "role", string];
      const suffix = ({ user: "User", group: "Group", role: "Role" } as const)[kind];
      const names = { UserName: name, GroupName: name, RoleName: name };
      if (verb === "in") await iam.addUserToGroup({ UserName: name, GroupName: held });
      else if (verb === "has") await iam[`attach${suffix}Policy`]({ ...names, PolicyArn: held });
      else await iam[`put${suffix}Policy`]({ ...names, PolicyName: held, PolicyDocument: DOCUMENT });
    },
  };
}
