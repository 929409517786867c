import { mkdirSync } from "node:fs";
import { expect, test } from "vitest";
import { parseFile } from "../../src/hcl/parse.ts";
import { renderImport, renderImportAdvice } from "../../src/index.ts";
import { run, stateOf, user, users } from "../adopt/site.ts";
import { workspace } from "../fixtures/workspace.ts";

const ROSTER = 'variable "x" {}\nresource "aws_iam_user" "u" {\n for_each = toset(var.x)\n name = each.key\n}\n';

test("state that cannot be read, and tfvars alone without a word on state, are refused with --state", async () => {
  const site = await workspace({
    "root/main.tf": `${users("u", "for_each", "ana")}terraform {\n backend "pg" {}\n}`,
    "u.tfvars": 'user_names = ["ana"]',
  });
  for (const options of [{ directory: "root" }, { tfvars: ["u.tfvars"] }])
    await expect(run(site, options)).rejects.toMatchObject({
      code: "state",
      remedy: expect.stringContaining("--state"),
    });
});

test("with tfvars alone the resources are printed too, also when the shell has made the file that they go to", async () => {
  const site = await workspace({ "u.tfvars": 'user_names = ["ana"]', "imports.tf": "" });
  site.account.user("ana", { path: "/elsewhere/" });
  const report = await run(site, { tfvars: ["u.tfvars"], state: false });
  expect(report.hcl).toMatch(/^resource "aws_iam_user" "user_names"[^]*^import/m);
  expect(report.forecast).toMatchObject({ import: 1, changes: [] });
});

test("with tfvars alone, whatever else the state holds is a reason not to apply", async () => {
  const state = { "aws_iam_user.old": user("ana"), "aws_iam_user.other": user("cy"), "aws_s3_bucket.logs": {} };
  const site = await workspace({ "u.tfvars": 'user_names = ["ana"]', "state.json": stateOf(state) });
  for (const name of ["ana", "cy"]) site.account.user(name);
  expect(await run(site, { tfvars: ["u.tfvars"], state: "state.json" })).toMatchObject({
    exitCode: 3,
    imports: [],
    heldBack: [{ what: "aws_iam_user.other" }, { what: "aws_s3_bucket.logs" }],
  });
});

test("a sensitive variable's value that the cloud holds elsewhere is neither adopted nor forecast", async () => {
  const site = await workspace({
    "main.tf": `${ROSTER}variable "external" { sensitive = true }\n`,
    "terraform.tfvars": 'x = ["ana"]\nexternal = { id = "hush-1" }\n',
  });
  site.account.user("ana", { tags: { Note: "is hush-1" } });
  site.account.role("vendor", {
    trust: {
      Statement: [
        {
          Effect: "Allow",
          Action: "sts:AssumeRole",
          Principal: { AWS: "111122223333" },
          Condition: { StringEquals: { "sts:ExternalId": "hush-1" } },
        },
      ],
    },
  });
  const report = await run(site, { adopt: ["vendor"] });
  expect(report).toMatchObject({ heldBack: [{ what: "role vendor" }], forecast: { change: 1 } });
  expect(JSON.stringify(report)).not.toContain("hush");
});

test("without write nothing is written, the text is HCL that ends with the forecast, and the diff shows no other line", async () => {
  const tfvars = 'password = "hush"\nx = ["ana"]\n';
  const site = await workspace({ "main.tf": ROSTER, "terraform.tfvars": tfvars });
  for (const name of ["ana", "bo"]) site.account.user(name);
  const report = await run(site, { adopt: ["bo", "nobody"] });
  const [text, advice] = [renderImport(report, "text"), renderImportAdvice(report)];
  expect(parseFile({ path: "imports.tf", text })).toMatchObject({ problems: [], body: { blocks: [{}, {}] } });
  expect(text).toMatch(/# Forecast: 2 to import, 0 to move, 0 to add, 0 to change, 0 to destroy\.\n$/);
  expect(advice).toMatch(/^@@ line 2, in var\.x @@\n\+ {2}"bo",$[^]*"nobody"/m);
  expect(advice + renderImport(report, "json")).not.toContain("hush");
  expect([site.read("terraform.tfvars"), site.exists("imports.tf")]).toEqual([tfvars, false]);
});

test("write keeps what imports.tf already has", async () => {
  const site = await workspace({ "main.tf": users("u", "for_each", "ana"), "imports.tf": "# Mine" });
  site.account.user("ana");
  await run(site, { write: true });
  expect(site.read("imports.tf")).toMatch(/^# Mine\n\n# From iam-drift, for workspace "default"[^]*^import/m);
});

test("if one file cannot be written, none is", async () => {
  const site = await workspace({ "main.tf": ROSTER, "terraform.tfvars": "x = []\n" });
  site.account.user("ana");
  mkdirSync(site.path("imports.tf"));
  await expect(run(site, { adopt: ["ana"], write: true })).rejects.toMatchObject({ code: "file" });
  expect(site.read("terraform.tfvars")).toBe("x = []\n");
});

test("a file that is edited during the run is not overwritten", async () => {
  const site = await workspace({ "main.tf": ROSTER, "terraform.tfvars": "x = []\n" });
  site.account.user("ana");
  const onProgress = (step: string) => step.startsWith("Reading") && site.write({ "terraform.tfvars": 'x = ["bo"]\n' });
  await expect(run(site, { adopt: ["ana"], write: true, onProgress })).rejects.toThrow("changed during the run");
  expect(site.read("terraform.tfvars")).toBe('x = ["bo"]\n');
});
