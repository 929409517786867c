import { allow, awsManaged, trusting } from "../aws/account.ts";
import type { Clouds, Part } from "./part.ts";
import { names, type Random, sample } from "./random.ts";

const PATHS = ["/", "/engineering/", "/operations/"];
const POLICIES = ["AmazonEC2ReadOnlyAccess", "AmazonS3ReadOnlyAccess", "IAMReadOnlyAccess", "SecurityAudit"];
const TRUST = trusting({ Service: "ec2.amazonaws.com" });

const PEOPLE = `variable "groups" {
  type = map(object({ path = string }))
}

variable "users" {
  type = map(object({ path = string, email = string }))
}

variable "memberships" {
  type = map(list(string))
}

resource "aws_iam_group" "team" {
  for_each = var.groups
  name     = each.key
  path     = each.value.path
}

resource "aws_iam_user" "person" {
  for_each = var.users
  name     = each.key
  path     = each.value.path
  tags     = { Email = each.value.email }
}

resource "aws_iam_user_group_membership" "person" {
  for_each = var.memberships
  user     = aws_iam_user.person[each.key].name
  groups   = [for group in each.value : aws_iam_group.team[group].name]
}
`;

const WORKLOADS = `variable "roles" {
  type = map(list(string))
}

resource "aws_iam_role" "workload" {
  for_each           = var.roles
  name               = each.key
  assume_role_policy = jsonencode(${JSON.stringify(TRUST)})
}

resource "aws_iam_role_policy_attachment" "workload" {
  for_each = {
    for pair in flatten([for role, arns in var.roles : [for arn in arns : { role = role, arn = arn }]]) :
    "\${pair.role} \${pair.arn}" => pair
  }
  role       = aws_iam_role.workload[each.value.role].name
  policy_arn = each.value.arn
}
`;

/** Users, each in one to three groups. Drift takes a user out of a group and changes its tag. */
export function people(random: Random, account: string, userCount: number, groupCount: number): Part {
  const groups = names("team", groupCount);
  const users = names("user", userCount).map((name) => ({
    name,
    path: sample(random, PATHS, 1).join(),
    email: `${name}@example.com`,
    groups: sample(random, groups, 1 + Math.floor(random() * 3)),
  }));
  const members = users.filter((user) => user.groups.length > 0);
  const identity = (kind: string, name: string, path: string): object => ({
    id: name,
    name,
    path,
    arn: `arn:aws:iam::${account}:${kind}${path}${name}`,
  });
  return {
    configuration: PEOPLE,
    variables: {
      groups: Object.fromEntries(groups.map((name) => [name, { path: "/" }])),
      users: Object.fromEntries(users.map(({ name, path, email }) => [name, { path, email }])),
      memberships: Object.fromEntries(members.map((user) => [user.name, user.groups])),
    },
    state: [
      { type: "aws_iam_group", name: "team", instances: groups.map((name) => [name, identity("group", name, "/")]) },
      {
        type: "aws_iam_user",
        name: "person",
        instances: users.map(({ name, path, email: Email }) => [
          name,
          { ...identity("user", name, path), force_destroy: false, tags: { Email }, tags_all: { Email } },
        ]),
      },
      {
        type: "aws_iam_user_group_membership",
        name: "person",
        instances: members.map((user) => [user.name, { id: `of-${user.name}`, user: user.name, groups: user.groups }]),
      },
    ],
    populate({ aws }: Clouds): void {
      for (const name of groups) aws.account(account).group(name);
      for (const { name, email, ...fields } of users)
        aws.account(account).user(name, { ...fields, tags: { Email: email } });
    },
    drift({ aws }: Clouds, chosen: () => boolean): void {
      for (const user of users.filter(chosen)) {
        aws.account(account).user(user.name, { groups: user.groups.slice(1), tags: { Email: "other@example.com" } });
      }
    },
  };
}

/** Roles, each with two attached policies. Drift gives a role an inline policy. */
export function workloads(random: Random, account: string, count: number): Part {
  const roles = names("role", count).map((name) => ({ name, policies: sample(random, POLICIES, 2).map(awsManaged) }));
  return {
    configuration: WORKLOADS,
    variables: { roles: Object.fromEntries(roles.map(({ name, policies }) => [name, policies])) },
    state: [
      {
        type: "aws_iam_role",
        name: "workload",
        instances: roles.map(({ name, policies }) => [
          name,
          {
            id: name,
            name,
            path: "/",
            arn: `arn:aws:iam::${account}:role/${name}`,
            assume_role_policy: JSON.stringify(TRUST),
            force_detach_policies: false,
            managed_policy_arns: policies,
            max_session_duration: 3600,
          },
        ]),
      },
      {
        type: "aws_iam_role_policy_attachment",
        name: "workload",
        instances: roles.flatMap(({ name, policies }) =>
          policies.map((arn) => [`${name} ${arn}`, { id: `${name}/${arn}`, role: name, policy_arn: arn }] as const),
        ),
      },
    ],
    populate({ aws }: Clouds): void {
      for (const { name, policies } of roles) aws.account(account).role(name, { policies, trust: TRUST });
    },
    drift({ aws }: Clouds, chosen: () => boolean): void {
      for (const { name } of roles.filter(chosen))
        aws.account(account).role(name, { inline: { extra: allow("s3:*") } });
    },
  };
}
