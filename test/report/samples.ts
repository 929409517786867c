import type { Finding } from "../../src/model/finding.ts";
import type { AccessEntry, DesiredReport, Outcome, Report, WhoReport } from "../../src/model/report.ts";

export const ACCOUNT = "111122223333";
const TOKEN_CREATOR = "roles/iam.serviceAccountTokenCreator";

export const at = (file: string, line: number) => ({ file, line, column: 3 });

const outcome: Outcome = {
  schemaVersion: 1,
  complete: true,
  exitCode: 0,
  version: "1.2.3",
  startedAt: "2027-01-02T03:00:00.000Z",
  seconds: 0.62,
  roots: [
    {
      path: "./identity",
      source: "terraform",
      tfvars: ["prod.tfvars"],
      workspace: "default",
      state: "gs://acme-tf/iam/default.tfstate",
    },
  ],
  scopes: [{ cloud: "aws", name: ACCOUNT, caller: `arn:aws:iam::${ACCOUNT}:role/auditor` }],
  unchecked: [],
  notes: [],
  diagnostics: [],
};

export function finding(fields: Partial<Finding> = {}): Finding {
  return {
    id: `id of ${fields.message ?? "cy"}`,
    kind: "unmanaged",
    severity: "medium",
    certain: true,
    subject: { type: "aws-user", account: ACCOUNT, name: "cy" },
    addresses: [],
    message: "user cy exists, but nothing declares it",
    remedy: "delete it, or declare it with `iam-drift import --adopt NAME --write`.",
    apply: "leaves",
    ...fields,
  };
}

export function report(fields: Partial<Report> = {}): Report {
  const complete = !fields.unchecked?.length;
  return {
    ...outcome,
    command: "check",
    failOn: "low",
    complete,
    exitCode: fields.findings?.length ? 2 : complete ? 0 : 3,
    findings: [],
    resolved: [],
    suppressed: [],
    counts: { objects: 41, grants: 96, outOfScope: 0 },
    cloudOwned: [],
    notAudited: [],
    ...fields,
  };
}

export const times = <T>(count: number, make: (index: number) => T): T[] =>
  Array.from({ length: count }, (_, index) => make(index));

const useMembers = `use google_service_account_iam_member, then run \`iam-drift import --write\` before you apply:
resource "google_service_account_iam_member" "deployer" {
  for_each = var.impersonators
  member   = each.key
}`;

const impersonator = (member: string, fields: Partial<Finding>) =>
  finding({
    severity: "critical",
    subject: { type: "gcp-grant", project: "acme-prod", member, role: TOKEN_CREATOR, target: "deployer@acme-prod" },
    holder: member,
    addresses: [`google_service_account_iam_binding.deployer["${member}"]`],
    remedy: useMembers,
    apply: "worsens",
    ...fields,
  });

const membership = (user: string, group: string, fields: Partial<Finding> = {}) =>
  finding({
    severity: "high",
    subject: { type: "aws-membership", account: ACCOUNT, user, group },
    holder: `user ${user}`,
    message: `user ${user} is in group ${group}, which nothing declares`,
    ...fields,
  });

const losses = [
  impersonator("user:ana@example.com", {
    kind: "stripped",
    message: `user:ana@example.com lost ${TOKEN_CREATOR} on deployer@acme-prod`,
    location: at("prod.tfvars", 2),
  }),
  impersonator("user:bo@example.com", {
    kind: "will-strip",
    message: `user:bo@example.com loses ${TOKEN_CREATOR} on deployer@acme-prod on the next apply`,
    location: at("prod.tfvars", 3),
  }),
];

const conflict = impersonator("", {
  kind: "conflict",
  severity: "high",
  holder: undefined,
  message: "2 instances of google_service_account_iam_binding.deployer each own this role and overwrite each other",
  location: at("main.tf", 12),
});

const rolesOfPeople: AccessEntry[] = [
  {
    scope: "acme-prod",
    holder: "user:ana@example.com",
    access: `${TOKEN_CREATOR} on deployer@acme-prod`,
    status: "stripped",
    risk: "impersonating",
    location: at("prod.tfvars", 2),
  },
  {
    scope: "acme-prod",
    holder: "user:bo@example.com",
    access: `${TOKEN_CREATOR} on deployer@acme-prod`,
    status: "will-strip",
  },
  { scope: "acme-prod", holder: "user:bo@example.com", access: "roles/viewer on acme-prod", status: "declared" },
  { scope: ACCOUNT, holder: "user ana", access: "group dev", status: "declared", location: at("prod.tfvars", 8) },
  { scope: ACCOUNT, holder: "user cy", access: "group admins", status: "undeclared", risk: "administrative" },
  { scope: ACCOUNT, holder: "user cy", access: "group dev", status: "undeclared" },
  { scope: ACCOUNT, holder: "user dee", access: "group oncall", status: "missing" },
  {
    scope: ACCOUNT,
    holder: "role AWSServiceRoleForSupport",
    access: "policy AWSSupportServiceRolePolicy",
    status: "cloud-owned",
  },
];

/** Two rival bindings, and nothing else. */
export const rivals = report({ scopes: [{ cloud: "gcp", name: "acme-prod" }], findings: [...losses, conflict] });

/** Uses every field of a report. */
export const mixed = report({
  scopes: [...outcome.scopes, { cloud: "gcp", name: "acme-prod" }],
  findings: [
    ...losses.map((loss) => ({ ...loss, status: "new" as const })),
    finding({
      kind: "changed",
      severity: "critical",
      status: "new",
      risk: "outside",
      subject: { type: "aws-role", account: ACCOUNT, name: "deploy", attribute: "assume_role_policy" },
      addresses: ["aws_iam_role.deploy"],
      location: at("roles.tf", 4),
      message: "the trust policy of role deploy is wider than declared",
      remedy: "apply to restore it, or declare the live value.",
      apply: "fixes",
      change: {
        attribute: "assume_role_policy",
        declared: "{}",
        live: "{}",
        added: ["Allow sts:AssumeRole to arn:aws:iam::999988887777:root"],
        removed: ["Allow sts:AssumeRole to ec2.amazonaws.com"],
      },
    }),
    membership("cy", "admins", {
      severity: "critical",
      risk: "administrative",
      status: "open",
      firstSeen: "2026-12-01T03:00:00.000Z",
    }),
    { ...conflict, status: "open" },
    membership("cy", "dev", { status: "open" }),
    finding({ holder: "user cy", status: "open", certain: false }),
    finding({
      kind: "changed",
      severity: "low",
      status: "open",
      subject: { type: "aws-user", account: ACCOUNT, name: "ana", attribute: "tags.Team" },
      location: at("prod.tfvars", 9),
      message: "tag Team of user ana was changed",
      remedy: "update the tag in prod.tfvars, or apply.",
      apply: "fixes",
      change: { attribute: "tags.Team", declared: null, live: "platform" },
    }),
  ],
  resolved: [finding({ message: "user temp exists, but nothing declares it" })],
  suppressed: [
    {
      ...finding({ message: "user ci-runner exists, but nothing declares it" }),
      suppressedBy: "ignore",
      reason: "Owned by the build system",
      expires: "2027-06-30",
    },
  ],
  accessChanges: [
    {
      change: "gains",
      subject: { type: "aws-membership", user: "ana", group: "admins" },
      message: "user ana gains group admins",
      risk: "administrative",
      location: at("prod.tfvars", 8),
    },
    {
      change: "loses",
      subject: { type: "aws-membership", user: "ana", group: "oncall" },
      message: "user ana loses group oncall",
    },
  ],
  unchecked: [
    {
      reason: "the policy of backup@acme-prod could not be read",
      remedy: "grant iam.serviceAccounts.getIamPolicy.",
      addresses: ["google_service_account_iam_member.backup"],
      location: at("backup.tf", 1),
      status: "new",
    },
  ],
  notes: ["module.vpc is remote, so its state stands in for it."],
  diagnostics: [
    {
      severity: "warning",
      summary: "The key ana is given twice",
      remedy: "Remove one.",
      location: at("prod.tfvars", 5),
      excerpt: { text: "ana = {}", start: 0, end: 3 },
    },
  ],
  counts: { objects: 41, grants: 96, outOfScope: 12 },
  cloudOwned: [{ type: "aws-role", account: ACCOUNT, name: "AWSServiceRoleForSupport" }],
  notAudited: ["aws_iam_access_key"],
  access: rolesOfPeople,
});

/** The first run on an old account: a few things that matter among `users` × 2 that can wait. */
export function legacy(users: number): Report {
  return report({
    findings: [
      ...losses,
      ...times(3, (index) => membership(`old-${index}`, "admins", { severity: "critical", risk: "administrative" })),
      conflict,
      ...times(users, (index) => membership(`old-${index}`, "staff")),
      finding({
        severity: "high",
        risk: "outside",
        holder: "role vendor",
        subject: { type: "aws-role", account: ACCOUNT, name: "vendor" },
        message: "role vendor trusts account 999988887777, and nothing declares it",
      }),
      ...times(users, (index) =>
        finding({ holder: `user old-${index}`, message: `user old-${index} exists, but nothing declares it` }),
      ),
    ],
    access: [
      ...rolesOfPeople,
      ...times<AccessEntry>(users * 10, (index) => ({
        scope: ACCOUNT,
        holder: `user old-${Math.floor(index / 10)}`,
        access: `group team-${(Math.floor(index / 10) * 7 + (index % 10) * 3) % 40}`,
        status: index % 10 === 0 ? "undeclared" : "declared",
      })),
    ],
  });
}

/** A report in which every piece of text that comes from a user's files or cloud holds `name`. */
export function reportNaming(name: string): Report {
  const location = at(name, 1);
  const named = finding({
    id: "id",
    subject: { type: "aws-user", account: name, name },
    holder: name,
    addresses: [name],
    location,
    message: name,
    remedy: `${name}\n${name}`,
    change: { attribute: name, declared: name, live: name, added: [name], removed: [name] },
  });
  return report({
    roots: [{ path: name, source: "terraform", tfvars: [name], workspace: name, state: name }],
    scopes: [{ cloud: "aws", name, caller: name }],
    findings: [named, named],
    resolved: [named],
    suppressed: [{ ...named, suppressedBy: "ignore", reason: name }],
    accessChanges: [{ change: "gains", subject: named.subject, message: name, location }],
    unchecked: [{ reason: name, remedy: name, addresses: [name], location }],
    notes: [name],
    cloudOwned: [named.subject],
    notAudited: [name],
    access: [{ scope: name, holder: name, access: name, status: "undeclared", location }],
  });
}

export const desired: DesiredReport = {
  ...outcome,
  command: "desired",
  scopes: [],
  instances: [
    {
      address: 'aws_iam_user.people["ana"]',
      type: "aws_iam_user",
      location: at("prod.tfvars", 2),
      values: { name: "ana", path: "/", permissions_boundary: null, tags: { Team: "platform" } },
      unknown: [],
    },
    {
      address: "aws_iam_group.admins",
      type: "aws_iam_group",
      root: "./identity",
      values: { path: "/" },
      unknown: [{ attribute: "name", reason: "var.admin_group has no value", remedy: "pass --var admin_group=NAME." }],
    },
  ],
};

export const who: WhoReport = {
  ...outcome,
  command: "who",
  name: "ana",
  identities: [
    {
      label: `user ana in ${ACCOUNT}`,
      declared: true,
      location: at("prod.tfvars", 2),
      children: [
        {
          label: "group oncall",
          declared: true,
          location: at("prod.tfvars", 8),
          children: [{ label: "policy ReadOnlyAccess", declared: false, children: [] }],
        },
        {
          label: "can assume role break-glass",
          declared: false,
          children: [
            {
              label: "policy AdministratorAccess",
              declared: true,
              address: "module.sos.aws_iam_role_policy_attachment.admin",
              risk: "administrative",
              children: [],
            },
            { label: "can assume role break-glass", declared: false, repeated: true, children: [] },
          ],
        },
        { label: "access key AKIAEXAMPLE (active)", children: [] },
      ],
    },
  ],
  suggestions: [],
  notLookedAt: ["IAM Identity Center", "Google group membership"],
};
