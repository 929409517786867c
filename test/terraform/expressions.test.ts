import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { DiagnosticError } from "../../src/hcl/diagnostic.ts";
import { formatDiagnostic } from "../../src/hcl/format-diagnostic.ts";
import { hcl } from "../fixtures/folder.ts";
import { argumentsOf, configure, jsonOf, placeOf, valueOf } from "./memory-root.ts";

const UNKNOWN = 'data "x_thing" "a" {}\nlocals { unknown = data.x_thing.a.id }\n';

describe("expressions", () => {
  test.each([
    ['"%{ for n in ["x", "y"] ~} ${n}, %{~ endfor }"', "x,y,"],
    ['"$${a} %%{b} $ % \\u00e9"', "${a} %{b} $ % é"],
    ['"${[1]}"', [1]],
    ['<<-E\n    a\n\n      ${"b"}\n    E', "a\n\n  b\n"],
    ["<<E\r\na\r\nE\r", "a\r\n"],
    ['{ for p in ["ab", "b", "ac"] : substr(p, 0, 1) => p... }', { a: ["ab", "ac"], b: ["b"] }],
    ["[{ a = [1, 2] }, { a = [3] }][*].a[0]", [1, 3]],
    ["[{ a = [1, 2] }, { a = [3] }].*.a[0]", [1, 2]],
    ["[[5]].0.0", 5],
    ['true ? 1 : "two"', "1"],
    ["true ? 1 : [][0]", 1],
    ["null == null || null.x", true],
    ['{ null = 1, true = 2, ("a") = 3 }', { null: 1, true: 2, a: 3 }],
    ['map("a", list("b"))', { a: ["b"] }],
    ['[try({}.a, "b"), can([][0]), core::max([1, 2]...)]', ["b", false, 2]],
  ])("%s is %j", (expression, expected) => {
    expect(jsonOf(expression)).toEqual(expected);
  });

  test.each([
    ['"a${null}"', "not null"],
    ['{ for n in ["a", "a"] : n => 1 }', 'Two elements give the key "a"'],
    ['toset(["a"])[0]', "cannot be indexed"],
    ["true ? 1 : []", "types that do not match"],
    ["{ a.b = 1 }", "needs quotes"],
    ["each.key", "only in a block that has for_each"],
    ["try(var.absent, 1)", "var.absent is not declared"],
  ])("%s is unknown, with the error as its reason", (expression, summary) => {
    expect(jsonOf(expression)).toEqual(expect.stringContaining(summary));
  });

  test.each([
    "try(local.unknown, 1)",
    "can(local.unknown)",
    "[for x in [1] : x if local.unknown]",
    "{ (local.unknown) = 1 }",
    "local.unknown[*].a",
    "local.unknown ? 1 : 2",
  ])("%s keeps the reason of its unknown input", (expression) => {
    expect(jsonOf(expression, UNKNOWN)).toMatch(/^unknown: data.x_thing.a.id is not known/);
  });

  test("an unknown template keeps the text that it starts with", () => {
    expect(valueOf('"user:${"a${local.unknown}"}@x"', UNKNOWN)).toMatchObject({ kind: "unknown", prefix: "user:a" });
  });

  test.each([
    '"a${var.s.k}"',
    "[for v in var.s : 1]",
    "{ (var.s.k) = 1 }",
    'var.s.k == "" ? 1 : 2',
    "var.s[*].k",
    "{ v = 1 }[var.s.k]",
    '"%{ for v in var.s }x%{ endfor }"',
  ])("%s is as sensitive as its input", (expression) => {
    expect(valueOf(expression, 'variable "s" {\n sensitive = true\n default = { k = "v" }\n}').sensitive).toBe(true);
  });

  test("file functions start at the root, and what may not be read is unknown even to try", () => {
    const tree = { "a/t.tpl": "%{ for n in names }${upper(n)}%{ endfor }", "a/b/c.tpl": "${oops}", ".env": "hunter2" };
    expect(
      jsonOf('[templatefile("a/t.tpl", { names = ["x"] }), fileset(path.module, "**/*.tpl"), fileexists("z")]', tree),
    ).toEqual(["X", ["a/b/c.tpl", "a/t.tpl"], false]);
    expect(jsonOf('try(file(".env"), "")', tree)).toMatch(/^unknown: .*may not be read/);
    expect(jsonOf('fileset(".", "*")', tree)).toMatch(/^unknown: .*may not be read/);
    expect(jsonOf('templatefile("a/b/c.tpl", {})', tree)).toMatch(/line 1 of the template.*"oops"/i);
  });

  test("any expression gives a value or a diagnostic", () => {
    const leaves = [
      "1",
      "-0",
      "1e400",
      '"a"',
      "null",
      "true",
      "[]",
      "{}",
      "local.unknown",
      "x_user.u",
      "x_user.u[0]",
      "toset([1])",
      "v",
      'sensitive("s")',
    ];
    const forms = [
      "[A, B]",
      "{ (A) = B }",
      "A[B]",
      "A.name",
      "A[*].name",
      "(A ? B : A)",
      "(A + B)",
      "(A == B)",
      "(A || B)",
      "!A",
      '"${A}${B}"',
      "[for k, v in A : B]",
      "{ for v in A : v => B... }",
      "try(A, B)",
      "can(A)",
      "merge(A...)",
      "lookup(A, B)",
      "jsonencode(A)",
    ];
    const { expression } = fc.letrec<{ expression: string }>((tie) => ({
      expression: fc.oneof(
        { maxDepth: 4 },
        fc.constantFrom(...leaves),
        fc
          .tuple(fc.constantFrom(...forms), tie("expression"), tie("expression"))
          .map(([form, a, b]) => form.replace(/[AB]/g, (slot) => `(${slot === "A" ? a : b})`)),
      ),
    }));
    const check = (text: string) => {
      try {
        const value = valueOf(text, `${UNKNOWN}resource "x_user" "u" { count = 2 }`);
        expect(value.kind !== "unknown" || value.reason.remedy.length > 0).toBe(true);
      } catch (error) {
        if (!(error instanceof DiagnosticError)) throw error;
      }
    };
    fc.assert(fc.property(expression, check), { seed: 1, numRuns: 2000 });
  });
});

describe("diagnostics", () => {
  const reported = (text: string) => {
    const configuration = configure(text);
    for (const instance of configuration.instances) instance.argument("name");
    return configuration.diagnostics().map(formatDiagnostic);
  };

  test("an error appears once for all instances, with a suggestion, and try does not hide another declaration's", () => {
    expect(
      reported(hcl`
        locals { mail = { mail = "a" }.mial }
        resource "x_user" "u" {
          count = 3
          name  = try(local.mail, "fallback")
        }`),
    ).toEqual([
      expect.stringMatching(/^main.tf:1:31: error: This object has no attribute "mial"[^]*Did you mean "mail"/),
    ]);
  });

  test("what no wanted argument needs is not reported", () => {
    expect(
      reported(hcl`
        variable "unset" {}
        locals { both = { used = "a", unused = var.unset } }
        resource "x_server" "s" {
          name = "s"
          disk = [][0]
        }
        resource "x_user" "u" { name = true ? "\${local.both.used}\${x_server.s.name}" : var.unset }`),
    ).toEqual([]);
  });

  const chain = (length: number, link: (previous: string) => string, first = '"a"') =>
    `locals {\nl0 = ${first}\n${Array.from({ length }, (_, at) => `l${at + 1} = ${link(`local.l${at}`)}`).join("\n")}\nx = local.l${length}\n}`;

  test.each([
    ["a cycle", "locals {\n x = local.y\n y = local.x\n}", /local.x is part of a cycle/],
    ["a long chain of locals", chain(5000, (previous) => previous), /limit of 600/],
    ["a chain of calls and loops", chain(5000, (previous) => `[for v in try(${previous}, 1) : v]`), /limit of 600/],
    ["a value that doubles", chain(60, (previous) => `[${previous}, ${previous}]`), /limit of/],
    ["text that doubles", chain(60, (previous) => `"\${${previous}}\${${previous}}"`), /limit of/],
    [
      "a template that includes itself",
      'locals {\n t = "$${templatestring(t, { t = t })}"\n x = try(templatestring(local.t, { t = local.t }), "")\n}',
      /limit of 600/,
    ],
  ])("%s is refused with its place", (_, locals, expected) => {
    const [diagnostic] = reported(`${locals}\nresource "x_user" "u" { name = jsonencode(local.x) }`);
    expect(diagnostic).toMatch(expected);
    expect(diagnostic).toMatch(/^main.tf:\d+/);
  });

  test("a chain of 500 locals evaluates", () => {
    expect(
      jsonOf(
        "local.x",
        chain(500, (previous) => previous),
      ),
    ).toBe("a");
  });

  test("too many instances are a gap", () => {
    expect(configure('resource "x_user" "u" { count = 1e9 }').gaps[0]!.reason.summary).toMatch(
      /limit of 250,000 instances/,
    );
  });

  test("work that is the same for every instance is done once", () => {
    const names = argumentsOf("name", {
      "main.tf":
        'variable "m" {}\nresource "x_user" "u" {\n count = length(var.m)\n name = [for k in keys(var.m) : upper(k)][count.index]\n}',
      "terraform.tfvars.json": JSON.stringify({
        m: Object.fromEntries(Array.from({ length: 5000 }, (_, at) => [`u${at}`, 1])),
      }),
    });
    // Done for each instance, it would pass the limit of steps.
    expect(names["x_user.u[4999]"]).toBe("U999");
  });
});

describe("origins", () => {
  const tree = {
    "terraform.tfvars":
      'staff = {\n  ana = {\n    mail = "a"\n    teams = [\n      "dev",\n    ]\n  }\n}\ndomain = "x"\n',
    "team/main.tf": 'variable "who" {}\nvariable "domain" {}\noutput "mail" { value = "${var.who}@${var.domain}" }',
  };
  const instanceWith = (name: string) =>
    configure({
      ...tree,
      "main.tf": hcl`
        variable "staff" { type = map(object({ mail = string, teams = set(string) })) }
        variable "domain" {}
        module "m" {
          source   = "./team"
          for_each = var.staff
          who      = each.value.mail
          domain   = var.domain
        }
        resource "x_server" "s" {
          for_each = var.staff
          name     = each.value.mail
        }
        resource "x_user" "u" {
          for_each = { for key, person in var.staff : lower(key) => person }
          name     = ${name}
        }`,
    }).instances[0]!;

  test.each([
    ["each.key", 2],
    ['"${each.key}@${var.domain}"', 2],
    ['format("%s@%s", each.value.mail, var.domain)', 3],
    ['join("@", [each.value.mail, var.domain])', 3],
    ["one([for team in each.value.teams : upper(team)])", 5],
    ["x_server.s[each.key].name", 3],
    ["module.m[each.key].mail", 3],
  ])("%s comes from line %i of the tfvars", (name, line) => {
    expect(placeOf(instanceWith(name).argument("name").origin)).toBe(`terraform.tfvars:${line}`);
  });

  test("an instance comes from its key", () => {
    expect(placeOf(instanceWith("1").keyOrigin)).toBe("terraform.tfvars:2");
  });
});

test("nested loops that must pass the limit of steps are refused before they start, and others run", () => {
  const nested = (inner: string) => `length([for a in range(1000) : [for b in range(1000) : ${inner}]])`;
  expect(jsonOf(nested("flatten([for c in range(1000) : [a]])"))).toMatch(/loops would pass the limit/);
  expect(jsonOf(nested("[for c in range(1000) : c]"))).toBe(1000);
});

test("of a repeated key, the warning names the first and the value is the last", () => {
  const root = configure('resource "x_user" "u" {\nfor_each = {\na = 1\na = 2\n}\n}');
  expect(root.diagnostics()[0]!.summary).toContain("on line 3");
  expect(placeOf(root.instances[0]!.keyOrigin)).toBe("main.tf:4");
});
