import { describe, expect, test } from "vitest";
import { diskFiles } from "../../src/io/disk-files.ts";
import type { Configuration } from "../../src/terraform/configuration.ts";
import { parsePlan } from "../../src/terraform/plan.ts";
import { evaluateRoot, loadRoot } from "../../src/terraform/root.ts";
import { parseState } from "../../src/terraform/state.ts";
import { plain, SCHEMAS } from "../terraform/memory-root.ts";
import { ENGINES, hcl, type Lab, lab } from "./lab/index.ts";

function evaluate(site: Lab, variableFiles: string[] = [], variables: string[] = []): Configuration {
  const files = diskFiles({ cwd: site.dir, allowRead: [] });
  const root = loadRoot({ files, directory: ".", variableFiles, variables, environment: site.env });
  const state = site.exists("terraform.tfstate") ? parseState(site.read("terraform.tfstate"), "state") : undefined;
  return evaluateRoot(root, { schemas: SCHEMAS, state });
}

const inputsOf = ({ instances }: Configuration) =>
  Object.fromEntries(instances.map((instance) => [instance.address, plain(instance.argument("input"))]));

const fatesOf = ({ recorded }: Configuration) =>
  recorded!.map(({ storedAddress, address, fate }) => `${storedAddress} -> ${address} ${fate}`).toSorted();

const data = (name: string, body = "") => `resource "terraform_data" "${name}" {\n${body}\n}\n`;
const call = (name: string, body = "") => `module "${name}" {\nsource = "./leaf"\n${body}\n}\n`;
const moved = (from: string, to: string) => `moved {\nfrom = ${from}\nto = ${to}\n}\n`;

describe.each(ENGINES)("compared with %s", (engine) => {
  test("addresses and values agree across modules, overrides, JSON files and variable sources", async () => {
    const site = await lab(
      {
        "main.tf": hcl`
          variable "prefix" { default = "default" }
          variable "extra" { type = list(string) }
          variable "teams" {
            type = map(object({ members = set(string), path = optional(string, "/staff/"), lead = optional(string) }))
          }
          locals { note = "replaced" }
          module "team" {
            source   = "./team"
            for_each = var.teams
            name     = "\${var.prefix}-\${each.key}-\${terraform.workspace}"
            spec     = each.value
            size     = null
          }
          resource "terraform_data" "lead" {
            for_each = { for key, team in var.teams : key => team.lead if team.lead != null }
            input    = [module.team[each.key].users[each.value], module.team[each.key].group, local.note, var.extra]
          }
          resource "terraform_data" "odd" {
            for_each = toset(["a\"b\\c", "$\${x}", "%%{y}", "line\nbreak", "é\u00a0\u200b😀", "e\u0301", ""])
            input    = each.key
          }
          resource "terraform_data" "text" {
            input = <<-EOT
              %{ for name, team in module.team ~}
                \${name}: %{ if team.group != null }\${team.group}%{ else }none%{ endif }

              %{~ endfor }
                last \${~ " line" }
            EOT
          }`,
        "bots.tf.json": JSON.stringify({
          resource: {
            terraform_data: {
              bot: {
                for_each: '${toset(yamldecode(file("${path.module}/bots.yaml")))}',
                input: { "${each.key}": [1.5, "${1 + 1}"] },
              },
            },
          },
        }),
        "bots.yaml": "- ci\n- 'backup+eu'\n",
        "note_override.tf": 'locals { note = "override" }\n',
        "team/main.tf": hcl`
          variable "name" {}
          variable "spec" {}
          variable "size" {
            default  = 2
            nullable = false
          }
          resource "terraform_data" "group" {
            count = length(var.spec.members) > 0 ? 1 : 0
            input = var.name
          }
          resource "terraform_data" "user" {
            for_each = var.spec.members
            input    = "\${var.spec.path}\${lower(each.key)}"
          }
          module "seat" {
            source = "../leaf"
            count  = var.size
            value  = [count.index, path.module, path.root]
          }
          output "group" { value = one(terraform_data.group[*].input) }
          output "users" { value = { for key, user in terraform_data.user : key => user.input } }`,
        "leaf/main.tf": `variable "value" {}\n${data("this", 'input = templatefile("${path.module}/t.tpl", { v = var.value })')}`,
        "leaf/t.tpl": "%{ for part in v ~}\n  ${part}\n%{ endfor ~}\n",
        "terraform.tfvars": 'prefix = "base"\nteams = { gone = { members = ["zed"] } }\n',
        "b.auto.tfvars.json": '{ "prefix": "auto" }',
        "prod.tfvars":
          '\uFEFFteams = {\r\n  dev = { members = ["Ana", "bo"], lead = "Ana" }\r\n  empty = { members = [], path = null }\r\n}\r\n',
      },
      engine,
    );
    site.env.TF_VAR_prefix = "environment";
    await site.terraform("get");
    const plan = await site.plan("-var-file=prod.tfvars", '-var=extra=["x", 1]');
    const expected = Object.fromEntries(
      plan.resource_changes!.map(({ address, change }) => [address, change.after!.input]),
    );
    expect(Object.keys(expected)).toHaveLength(18);
    expect(inputsOf(evaluate(site, ["prod.tfvars"], ['extra=["x", 1]']))).toEqual(expected);
    expect(inputsOf(parsePlan(JSON.stringify(plan), "plan", SCHEMAS))).toEqual(expected);
  });

  test("every instance in state goes where the plan takes it", async () => {
    const keyed = 'for_each = toset(["a", "b"])';
    const before = [
      ...["chained", "blocked", "occupant", "gains_count", "gains_keys", "enters", "forgotten", "deleted", "named"].map(
        (name) => data(name),
      ),
      ...["loses_count", "rekeyed"].map((name) => data(name, "count = 2")),
      data("renamed", keyed),
      ...["gains_count", "single", "forgotten", "left"].map((name) => call(name)),
      call("loses_count", "count = 2"),
      call("renamed", keyed),
    ];
    const site = await lab({ "main.tf": before.join(""), "leaf/main.tf": data("old") }, engine);
    await site.terraform("get");
    await site.apply();

    const after = [
      moved("terraform_data.middle", "terraform_data.last") +
        moved("terraform_data.chained", "terraform_data.middle") +
        data("last"),
      moved("terraform_data.blocked", "terraform_data.occupant") + data("occupant"),
      data("gains_count", "count = 1") + data("gains_keys", keyed) + data("loses_count"),
      moved("terraform_data.named", "terraform_data.named[1]") + data("named", "count = 2"),
      moved("terraform_data.rekeyed[1]", 'terraform_data.rekeyed["b"]') + data("rekeyed", keyed),
      moved("terraform_data.renamed", "terraform_data.new_name") + data("new_name", 'for_each = toset(["a"])'),
      moved("terraform_data.enters", "module.entered.terraform_data.old") + call("entered"),
      moved("module.renamed", "module.new_name") + call("new_name", keyed),
      moved("module.single", 'module.single["a"]') + call("single", keyed),
      moved("module.left.terraform_data.new", "terraform_data.left") + data("left") + call("left", "count = 0"),
      call("gains_count", "count = 1") + call("loses_count"),
      ...["terraform_data.forgotten", "module.forgotten"].map(
        (from) => `removed {\nfrom = ${from}\nlifecycle { destroy = false }\n}\n`,
      ),
    ];
    site.write({
      "main.tf": after.join(""),
      "leaf/main.tf": moved("terraform_data.old", "terraform_data.new") + data("new"),
    });
    await site.terraform("get");
    const plan = await site.plan();
    const fates: Record<string, string> = { delete: "destroyed", forget: "forgotten" };
    const expected = plan
      .resource_changes!.filter(({ change }) => change.actions.join() !== "create")
      .map(
        ({ address, previous_address: from = address, change }) =>
          `${from} -> ${address} ${fates[change.actions.join()] ?? "kept"}`,
      )
      .toSorted();
    expect(expected).toHaveLength(23);
    expect(fatesOf(evaluate(site))).toEqual(expected);
    expect(fatesOf(parsePlan(JSON.stringify(plan), "plan", SCHEMAS))).toEqual(expected);
  });

  test("state answers for a computed attribute until the plan would compute it again", async () => {
    const root = (input: string) =>
      data("source", `input = ${input}`) + data("reader", "input = terraform_data.source.output");
    const site = await lab({ "main.tf": root('{ name = "ana" }') }, engine);
    await site.apply();
    expect(inputsOf(evaluate(site))["terraform_data.reader"]).toEqual({ name: "ana" });
    site.write({ "main.tf": root('{ name = "bo" }') });
    expect(inputsOf(evaluate(site))["terraform_data.reader"]).toMatch(/^unknown/);
    expect(inputsOf(parsePlan(JSON.stringify(await site.plan()), "plan", SCHEMAS))["terraform_data.reader"]).toMatch(
      /^unknown/,
    );
  });
});
