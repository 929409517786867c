import type { Block, Element, Thing, World } from "./world.ts";

const literal = ({ name }: Thing): string => JSON.stringify(name);

function reference(thing: Thing): string {
  const { resource } = thing;
  return resource ? `${resource.type}.${resource.name}.${resource.attribute}` : literal(thing);
}

function lifecycle(ignored: readonly string[]): string {
  return ignored.length > 0 ? `lifecycle {\nignore_changes = [${ignored.join(", ")}]\n}` : "";
}

function resource(type: string, name: string, ...parts: string[]): string {
  return `resource "${type}" "${name}" {\n${parts.join("\n").replaceAll(/\n+/g, "\n").trim()}\n}\n`;
}

/** Listing an inline policy fails unless it exists by then. */
function dependencies({ form }: Block, blocks: readonly Block[]): string {
  const earlier = blocks.filter((other) => other.form.takes === "one" && !other.inModule);
  return form.type.endsWith("policies_exclusive") ? `depends_on = [${earlier.map(addressOf).join(", ")}]` : "";
}

function renderBlock(block: Block, refer: (thing: Thing) => string, dependsOn = ""): string {
  const { form, name, list, spread, keyPrefix } = block;
  const all = list.map((thing): Element => [thing, refer(thing)]);
  const [repetition, elements]: [string, Element[]] = {
    none: (): [string, Element[]] => ["", all],
    for_each: (): [string, Element[]] => [
      `for_each = { ${all.map(([{ label }, text]) => `"${keyPrefix}${label}" = ${text}`).join(", ")} }`,
      [[form.elements[0]!, "each.value"]],
    ],
    count: (): [string, Element[]] => [
      `count = ${list.length}`,
      [[form.elements[0]!, `[${all.map(([, text]) => text).join(", ")}][count.index]`]],
    ],
  }[spread]();
  const own = resource(
    form.type,
    name,
    repetition,
    form.body(block, elements, refer),
    dependsOn,
    lifecycle(block.ignored),
  );
  return (form.beside?.(block, refer) ?? "") + own;
}

export function addressOf({ form, name, inModule }: Block): string {
  return `${inModule ? `module.${name}.` : ""}${form.type}.${name}`;
}

/** One revision of one case. Blocks in a module name things by literals, as those exist by then. */
export function render(id: string, world: World, blocks: readonly Block[], notes: string): Record<string, string> {
  const files: Record<string, string> = {};
  const parts: string[] = [];
  for (const thing of world.objects) {
    if (!thing.resource) continue;
    const inside = blocks.filter(({ form, host }) => form.takes === "inside" && host === thing);
    const lists = inside.map((block) =>
      block.form.body(
        block,
        block.list.map((element) => [element, reference(element)]),
        reference,
      ),
    );
    const { type, name, extra } = thing.resource;
    const ignored = lifecycle(inside.flatMap((block) => block.ignored));
    parts.push(resource(type, name, world.body(thing), extra, ...lists, ignored));
  }
  for (const block of blocks) {
    if (block.form.takes === "inside") continue;
    if (block.inModule) files[`modules/${block.name}/main.tf`] = renderBlock(block, literal);
    parts.push(
      block.inModule
        ? `module "${block.name}" {\nsource = "./modules/${block.name}"\n}\n`
        : renderBlock(block, reference, dependencies(block, blocks)),
    );
  }
  return { ...files, [`${id}.tf`]: parts.join("") + notes };
}
