import { describe, expect, test } from "vitest";
import { allow, awsManaged, trusting } from "../../mocks/index.ts";
import { check } from "../../src/index.ts";
import { brief, projectGrant, stateFile } from "../fixtures/roots.ts";
import { hcl, workspace } from "../fixtures/workspace.ts";

const PROJECT = "projects/acme-prod";
const [ANA, BO, CY] = ["user:ana@example.com", "user:bo@example.com", "user:cy@example.com"] as const;
const [READ_ONLY, QUEUES] = [awsManaged("ReadOnlyAccess"), awsManaged("AmazonSQSFullAccess")];
const TRUST = JSON.stringify(trusting({ Service: "ec2.amazonaws.com" }));

const role = (label: string, rest = ""): string =>
  `resource "aws_iam_role" "${label}" {\nname = "app"\nassume_role_policy = ${JSON.stringify(TRUST)}\n${rest}\n}\n`;
const recordedBinding = (members: string[]): string =>
  stateFile({ "google_project_iam_binding.b": { project: "acme-prod", role: "roles/viewer", members, condition: [] } });
const findingsIn = async ({ dir }: { dir: string }): Promise<string[]> => brief((await check({ cwd: dir })).findings);

describe("a binding whose role changes", () => {
  const binding = (name: string, rest: string): string =>
    `resource "google_project_iam_binding" "b" {\nproject = "acme-prod"\nrole = "${name}"\n${rest}\n}\n`;

  test("is replaced, and strips both roles, though it ignores its members", async () => {
    const ignoring = `members = ["${ANA}"]\nlifecycle { ignore_changes = [members] }`;
    const space = await workspace({
      "main.tf": binding("roles/viewer", ignoring),
      "terraform.tfstate": recordedBinding([ANA]),
    });
    space.cloud.grant(PROJECT, "roles/viewer", [ANA, BO]);
    space.cloud.grant(PROJECT, "roles/browser", CY);
    expect(await findingsIn(space)).not.toContainEqual(expect.stringContaining("will-strip"));
    space.write({ "main.tf": binding("roles/browser", ignoring) });
    expect(await findingsIn(space)).toEqual([
      `critical will-strip ${BO} roles/viewer`,
      `critical will-strip ${CY} roles/browser`,
      `medium will-strip ${ANA} roles/viewer`,
      `medium missing ${ANA} roles/browser`,
    ]);
  });

  test("empties the old role even if its members are unknown, and until then only may strip", async () => {
    const unknown = "members = data.terraform_remote_state.x.outputs.members";
    const space = await workspace({
      "data.tf": `data "terraform_remote_state" "x" {}`,
      "main.tf": binding("roles/viewer", unknown),
      "terraform.tfstate": recordedBinding([ANA]),
    });
    space.cloud.grant(PROJECT, "roles/viewer", [ANA, BO]);
    const certain = async () => (await findingsIn(space)).filter((line) => !line.endsWith("?"));
    expect(await certain()).toEqual([]);
    space.write({ "main.tf": binding("roles/browser", unknown) });
    expect(await certain()).toEqual([
      `critical will-strip ${BO} roles/viewer`,
      `medium will-strip ${ANA} roles/viewer`,
    ]);
  });
});

test("a deleted custom role is lost to all who hold it, and disabling it is no small change", async () => {
  const space = await workspace({
    "main.tf": projectGrant("member", "cy", "roles/browser", [CY]),
    "terraform.tfstate": stateFile({
      "google_project_iam_custom_role.r": { project: "acme-prod", role_id: "reader" },
    }),
  });
  const { name } = space.cloud.role("reader", { includedPermissions: ["iam.roles.get"] });
  space.cloud.grant(PROJECT, "roles/browser", CY);
  space.cloud.grant(PROJECT, name, BO);
  expect(await findingsIn(space)).toEqual([`critical will-strip ${BO} ${name}`, `medium will-destroy ${name}`]);
  space.write({
    "role.tf": hcl`
      resource "google_project_iam_custom_role" "r" {
        role_id     = "reader"
        title       = "reader"
        permissions = ["iam.roles.get"]
        stage       = "DISABLED"
      }`,
  });
  expect(await findingsIn(space)).toContain(`high changed ${name} stage`);
});

test("a grant that a removed block gives up is unmanaged, whatever else is unknown", async () => {
  const space = await workspace({
    "main.tf": hcl`
      data "terraform_remote_state" "x" {}
      resource "google_project_iam_member" "m" {
        project = "acme-prod"
        role    = "roles/viewer"
        member  = data.terraform_remote_state.x.outputs.member
      }
      removed {
        from = google_project_iam_binding.b
        lifecycle { destroy = false }
      }`,
    "terraform.tfstate": recordedBinding([ANA]),
  });
  space.cloud.grant(PROJECT, "roles/viewer", ANA);
  const { findings } = await check({ cwd: space.dir, unmanaged: "all" });
  expect(brief(findings)).toEqual([`high unmanaged ${ANA} roles/viewer ?`]);
});

test("stripping a deleted principal pages nobody", async () => {
  const space = await workspace({ "main.tf": projectGrant("binding", "b", "roles/owner", [ANA]) });
  space.cloud.grant(PROJECT, "roles/owner", [ANA, `deleted:${BO}?uid=1`]);
  expect((await check({ cwd: space.dir })).findings).toMatchObject([
    { kind: "will-strip", severity: "low", apply: "fixes", risk: undefined },
  ]);
});

test("a renamed user keeps what is declared for the new name, and loses what a claim on it leaves out", async () => {
  const space = await workspace({
    "main.tf": hcl`
      resource "aws_iam_user" "u" { name = "anna" }
      resource "aws_iam_user_group_membership" "u" {
        user   = aws_iam_user.u.name
        groups = ["dev"]
      }
      resource "aws_iam_user_policy_attachments_exclusive" "u" {
        user_name   = aws_iam_user.u.name
        policy_arns = ["${READ_ONLY}"]
      }`,
    "terraform.tfstate": stateFile({
      "aws_iam_user.u": { name: "ana" },
      "aws_iam_user_group_membership.u": { user: "ana", groups: ["dev"] },
      "aws_iam_user_policy_attachments_exclusive.u": { user_name: "ana", policy_arns: [READ_ONLY] },
    }),
  });
  space.account.user("ana", { groups: ["dev"], policies: [READ_ONLY, QUEUES] });
  expect(await findingsIn(space)).toEqual(["critical will-strip ana AmazonSQSFullAccess", "high changed ana name"]);
});

test("a role's own policies return when it is replaced, but not when its block is only renamed", async () => {
  const listed = `managed_policy_arns = ["${READ_ONLY}"]`;
  const space = await workspace({
    "main.tf": role("old", listed),
    "terraform.tfstate": stateFile(
      { "aws_iam_role.old": { name: "app", managed_policy_arns: [READ_ONLY] } },
      "tainted",
    ),
  });
  space.account.role("app", { policies: [READ_ONLY] });
  expect(await findingsIn(space)).toEqual(["high will-destroy app"]);
  space.write({ "main.tf": role("new", listed) });
  expect(await findingsIn(space)).toEqual(["critical will-strip app ReadOnlyAccess", "high will-destroy app"]);
});

test("a rival of a role's own list is told to drop the list, not the role", async () => {
  const attachment = `resource "aws_iam_role_policy_attachment" "a" {\nrole = "app"\npolicy_arn = "${QUEUES}"\n}\n`;
  const space = await workspace({ "main.tf": role("app", "managed_policy_arns = []") + attachment });
  space.account.role("app", { policies: [QUEUES] });
  const [first] = (await check({ cwd: space.dir })).findings;
  expect(first?.remedy).toContain("in place of the list inside aws_iam_role");
});

test("a trust policy that was opened to another account carries that risk", async () => {
  const space = await workspace({ "main.tf": role("app") });
  space.account.role("app", { trust: trusting({ Service: "ec2.amazonaws.com", AWS: "999988887777" }) });
  expect((await check({ cwd: space.dir })).findings).toMatchObject([{ kind: "changed", risk: "outside" }]);
});

test("the inline policies that a plan shows on a role are not declared by that", async () => {
  const inline = [{ name: "backdoor", policy: JSON.stringify(allow("*")) }];
  const values = { name: "app", assume_role_policy: TRUST, inline_policy: inline };
  const resource = { address: "aws_iam_role.app", mode: "managed", type: "aws_iam_role", name: "app" };
  const space = await workspace({
    "plan.json": JSON.stringify({
      format_version: "1.2",
      planned_values: {},
      resource_changes: [{ ...resource, change: { actions: ["no-op"], before: values, after: values } }],
      configuration: {
        root_module: { resources: [{ ...resource, expressions: { name: {}, assume_role_policy: {} } }] },
      },
    }),
  });
  space.account.role("app", { inline: { backdoor: allow("*") } });
  const { findings } = await check({ cwd: space.dir, plan: "plan.json" });
  expect(brief(findings)).toEqual(["critical unmanaged app backdoor"]);
});

test("a trusted role that was deleted narrows the trust policy", async () => {
  const space = await workspace({ "main.tf": role("app") });
  space.account.role("app", { trust: trusting({ AWS: "AROADBQP57FF2AEXAMPLE" }) });
  expect(await findingsIn(space)).toEqual(["high changed app assume_role_policy"]);
});

test.each([
  ["google_service_account.x", { account_id: "deployer" }, "serviceAccount:deployer@acme-prod.iam.gserviceaccount.com"],
  ["google_project_iam_custom_role.x", { role_id: "reader" }, `${PROJECT}/roles/reader`],
])("deleting %s names the grants in its project, though no block names a policy", async (address, attributes, name) => {
  const space = await workspace({
    "main.tf": role("app"),
    "terraform.tfstate": stateFile({ [address]: { project: "acme-prod", ...attributes } }),
  });
  space.cloud.serviceAccount("deployer");
  space.cloud.role("reader");
  const [member, held] = name.startsWith(PROJECT) ? [ANA, name] : [name, "roles/viewer"];
  for (const target of [PROJECT, space.cloud.serviceAccount("builder").name]) space.cloud.grant(target, held, member);
  const lost = `critical will-strip ${member} ${held}`;
  expect((await findingsIn(space)).filter((line) => line.includes("will-strip"))).toEqual([lost, lost]);
});

test("owners of different lists are all named, and the sooner one decides when", async () => {
  const space = await workspace({
    "main.tf": hcl`
      resource "aws_iam_policy_attachment" "all" {
        name       = "all"
        policy_arn = "${QUEUES}"
        users      = ["ana"]
      }
      resource "aws_iam_role_policy_attachments_exclusive" "app" {
        role_name   = "app"
        policy_arns = []
      }`,
  });
  space.account.user("ana", { policies: [QUEUES] });
  space.account.role("app", { policies: [QUEUES] });
  expect((await check({ cwd: space.dir })).findings).toMatchObject([
    {
      addresses: ["aws_iam_policy_attachment.all", "aws_iam_role_policy_attachments_exclusive.app"],
      message: expect.stringContaining("on the next apply"),
    },
  ]);
});

test("state that lists a role's policy does not prove that an unknown attachment declares it", async () => {
  const unknown = hcl`
    data "terraform_remote_state" "x" {}
    resource "aws_iam_role_policy_attachment" "a" {
      role       = "app"
      policy_arn = data.terraform_remote_state.x.outputs.arn
    }`;
  const space = await workspace({
    "main.tf": role("app") + unknown,
    "terraform.tfstate": stateFile({ "aws_iam_role.app": { name: "app", managed_policy_arns: [QUEUES] } }),
  });
  space.account.role("app", { policies: [QUEUES] });
  expect(await findingsIn(space)).toEqual(["high unmanaged app AmazonSQSFullAccess ?"]);
});
