import fc from "fast-check";
import { expect, test } from "vitest";
import { PROJECT_NUMBER } from "../../mocks/index.ts";
import { check } from "../../src/index.ts";
import { brief, projectGrant, stateFile } from "../fixtures/roots.ts";
import { hcl, workspace } from "../fixtures/workspace.ts";

const PROJECT = "projects/acme-prod";
const [ANA, BO, CY] = ["user:ana@example.com", "user:bo@example.com", "user:cy@example.com"] as const;

test("one binding for each member names who is stripped, who is next, and the fix", async () => {
  const { dir, cloud } = await workspace({
    "main.tf":
      projectGrant("binding", "ana", "roles/viewer", [ANA]) + projectGrant("binding", "bo", "roles/viewer", [BO]),
  });
  cloud.grant(PROJECT, "roles/viewer", BO);
  const { findings } = await check({ cwd: dir });
  expect(brief(findings)).toEqual([
    `critical stripped ${ANA} roles/viewer`,
    `critical will-strip ${BO} roles/viewer`,
    "high conflict roles/viewer",
  ]);
  for (const finding of findings)
    expect(finding).toMatchObject({ apply: "worsens", remedy: expect.stringContaining("google_project_iam_member") });
});

test("a deleted binding takes outsiders with it, unless it is only forgotten", async () => {
  const space = await workspace({
    "main.tf": projectGrant("member", "cy", "roles/browser", [CY]),
    "terraform.tfstate": stateFile({
      "google_project_iam_binding.old": { project: "acme-prod", role: "roles/viewer", members: [ANA], condition: [] },
    }),
  });
  space.cloud.grant(PROJECT, "roles/viewer", [ANA, BO]);
  space.cloud.grant(PROJECT, "roles/browser", CY);
  expect(brief((await check({ cwd: space.dir })).findings)).toEqual([
    `critical will-strip ${BO} roles/viewer`,
    `medium will-strip ${ANA} roles/viewer`,
  ]);
  space.write({
    "removed.tf": "removed {\n from = google_project_iam_binding.old\n lifecycle { destroy = false }\n}\n",
  });
  expect((await check({ cwd: space.dir })).findings.map(({ kind }) => kind)).toEqual(["unmanaged", "unmanaged"]);
});

test("a binding with an unknown member is not sure whom it strips", async () => {
  const { dir, cloud } = await workspace({
    "main.tf":
      projectGrant("binding", "b", "roles/viewer", [ANA, "user:${data.external.x.result.who}"]) +
      `data "external" "x" {}\n`,
  });
  cloud.grant(PROJECT, "roles/viewer", [ANA, BO]);
  const report = await check({ cwd: dir });
  expect([brief(report.findings), report.exitCode]).toEqual([[`critical will-strip ${BO} roles/viewer ?`], 3]);
});

test("a project's number, a wildcard project and a bare folder number name the same targets", async () => {
  const { dir, cloud } = await workspace({
    "main.tf":
      projectGrant("member", "ana", "roles/viewer", ["user:Ana@Example.com"], PROJECT_NUMBER) +
      hcl`
        resource "google_service_account_iam_member" "a" {
          service_account_id = "projects/-/serviceAccounts/deployer@acme-prod.iam.gserviceaccount.com"
          role               = "roles/viewer"
          member             = "${ANA}"
        }
        resource "google_folder_iam_member" "a" {
          folder = 42
          role   = "roles/viewer"
          member = "${ANA}"
        }`,
  });
  for (const target of [PROJECT, cloud.serviceAccount("deployer").name, cloud.folder("42")])
    cloud.grant(target, "roles/viewer", ANA);
  expect(await check({ cwd: dir })).toMatchObject({ exitCode: 0, findings: [], counts: { grants: 3 } });
});

test("public, impersonating and custom administrative grants are critical; Google's agents are counted", async () => {
  const { dir, cloud } = await workspace({ "main.tf": projectGrant("member", "ana", "roles/viewer", [ANA]) });
  const sly = cloud.role("sly", { includedPermissions: ["resourcemanager.projects.setIamPolicy"] }).name;
  cloud.grant(PROJECT, "roles/viewer", [ANA, "allUsers", "user:x@example.org", `deleted:${BO}?uid=1`]);
  cloud.grant(PROJECT, sly, BO);
  cloud.grant(PROJECT, "roles/iam.serviceAccountUser", CY);
  cloud.grant(PROJECT, "roles/editor", `serviceAccount:${PROJECT_NUMBER}@cloudservices.gserviceaccount.com`);
  const report = await check({ cwd: dir });
  expect(report.findings.map(({ severity, kind, risk }) => `${severity} ${risk ?? kind}`)).toEqual([
    "critical administrative",
    "critical public",
    "critical impersonating",
    "high outside",
    "low stale",
  ]);
  expect(report.cloudOwned).toHaveLength(1);
});

test("a custom role that gained a permission shows which", async () => {
  const { dir, cloud } = await workspace({
    "main.tf": `resource "google_project_iam_custom_role" "r" {\n role_id = "reader"\n title = "reader"\n permissions = ["b.b.get", "a.a.get"]\n}\n`,
  });
  cloud.role("reader", { includedPermissions: ["a.a.get", "c.c.set"] });
  expect((await check({ cwd: dir })).findings).toMatchObject([
    { severity: "critical", change: { added: ["c.c.set"], removed: ["b.b.get"] } },
  ]);
});

test("a member without its kind is invalid, and not missing", async () => {
  const { dir } = await workspace({ "main.tf": projectGrant("member", "ana", "roles/viewer", ["ana@example.com"]) });
  expect(brief((await check({ cwd: dir })).findings)).toEqual(["high invalid roles/viewer ana@example.com"]);
});

test("for any members, bindings and live grants, each grant has exactly the finding that set arithmetic gives", async () => {
  const space = await workspace();
  const roles = ["roles/viewer", "roles/browser"];
  const members = fc.subarray([ANA, BO, CY]);
  const block = fc.record({
    kind: fc.constantFrom("member", "binding"),
    role: fc.constantFrom(...roles),
    members: members.filter(({ length }) => length > 0),
  });
  const property = fc.asyncProperty(
    fc.array(block, { minLength: 1, maxLength: 4 }),
    fc.tuple(members, members),
    async (blocks, live) => {
      space.write({
        "main.tf": blocks.map((each, at) => projectGrant(each.kind, `r${at}`, each.role, each.members)).join(""),
      });
      space.cloud.setBindings(
        PROJECT,
        roles.map((role, at) => ({ role, members: live[at]! })),
      );
      const expected = roles.flatMap((role, at) =>
        [ANA, BO, CY].flatMap((member) => {
          const own = blocks.filter((each) => each.role === role);
          const declared = own.some((each) => each.members.slice(0, each.kind === "member" ? 1 : 3).includes(member));
          const excluded = own.some((each) => each.kind === "binding" && !each.members.includes(member));
          const kind = live[at]!.includes(member)
            ? excluded
              ? "will-strip"
              : !declared && "unmanaged"
            : declared && (excluded ? "stripped" : "missing");
          return kind ? [`${kind} ${member} ${role}`] : [];
        }),
      );
      const findings = (await check({ cwd: space.dir })).findings.filter(({ kind }) => kind !== "conflict");
      expect(findings.map(({ kind, subject }) => `${kind} ${subject.member} ${subject.role}`).sort()).toEqual(
        expected.sort(),
      );
    },
  );
  await fc.assert(property, { seed: 21, numRuns: 120 });
});

test("a block with no instance still asks for the undeclared accounts of its own project", async () => {
  const { dir, cloud } = await workspace({
    "main.tf": `resource "google_service_account" "a" {\n for_each = {}\n account_id = each.key\n project = "other-one"\n}\n`,
  });
  cloud.serviceAccount("in-default");
  cloud.serviceAccount("stranger", { project: "other-one" });
  expect(brief((await check({ cwd: dir })).findings)).toEqual([
    "medium unmanaged stranger@other-one.iam.gserviceaccount.com",
  ]);
});

test("a number is resolved to its own project, whether or not that is the provider's", async () => {
  const space = await workspace();
  const other = space.cloud.project("other-one");
  space.write({
    "main.tf":
      projectGrant("member", "own", "roles/viewer", [ANA], PROJECT_NUMBER) +
      projectGrant("member", "other", "roles/viewer", [BO], other.number),
  });
  const { findings } = await check({ cwd: space.dir });
  expect(findings.map(({ subject }) => [subject.member, subject.project])).toEqual([
    [ANA, "acme-prod"],
    [BO, "other-one"],
  ]);
});
