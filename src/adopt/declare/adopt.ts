import { withoutKeys } from "../../audit/addresses.ts";
import type { NextApply } from "../../audit/next-apply.ts";
import type { Adopted, HeldBack } from "../../model/adoption.ts";
import type { Recorded } from "../../model/declaration.ts";
import { isGrant, type Item, keyOf } from "../../model/item.ts";
import type { ResourceType } from "../../model/resource-type.ts";
import { grantSentence, itemLabel, subjectOf } from "../../model/wording.ts";
import type { Root } from "../../terraform/root.ts";
import type { ProviderConfiguration } from "../../terraform/schema.ts";
import type { Subject } from "../subject.ts";
import { choose, notAdopted } from "./choose.ts";
import { driversOf } from "./drivers.ts";
import type { NamedAddition } from "./entries.ts";
import { placeInMaps } from "./into-maps.ts";
import { newResources, type Spelled } from "./new-resources.ts";
import { sourcesOf } from "./sources.ts";
import type { Source } from "./terms.ts";
import { misdeclared } from "./verify.ts";

export { rejectionsIn } from "./rejections.ts";

/** New entries for existing maps, and new blocks. */
export interface Revision {
  readonly additions: readonly NamedAddition[];
  readonly blocks: readonly string[];
}

export interface AdoptionRequest<S extends Subject = Subject> {
  readonly globs: readonly string[];
  /** The config file's globs for what something else owns. */
  readonly ignored: readonly string[];
  readonly root: Root;
  readonly types: ReadonlyMap<string, ResourceType>;
  /** The root module's provider that reaches an item. */
  providerOf(item: Item): ProviderConfiguration | undefined;
  /** False for a file that another root or workspace reads too. */
  readonly mayEdit: (path: string) => boolean;
  /** Who else applies this folder: nobody, other workspaces, or a root that nothing in the code tells from this one. */
  readonly sharedWith: "nobody" | "workspaces" | "twin";
  /** Undefined if Terraform would reject the revised root. */
  evaluate(revision: Revision): Promise<S | undefined>;
}

export interface Adoption<S extends Subject> {
  readonly revision: Revision;
  readonly after: S;
  readonly adopted: readonly Adopted[];
  readonly heldBack: readonly HeldBack[];
  readonly notes: readonly string[];
}

function spell(item: Item, request: AdoptionRequest): Spelled | [] {
  const provider = request.providerOf(item);
  if (!provider) return [];
  for (const type of request.types.values()) {
    const written = type.write?.(item, provider);
    if (written) return { ...written, item, type, provider };
  }
  return [];
}

/** A name that state still holds is taken too: a new block there would inherit its instances. */
function takenNames({ root }: Subject, { tree: { declarations } }: Root): (address: string) => boolean {
  const inState = new Set(root.recorded?.map(({ resource }: Recorded): string => withoutKeys(resource.storedAddress)));
  return (address: string): boolean =>
    inState.has(address) ||
    declarations.resources.has(address) ||
    declarations.locals.has(address.replace(/^local\./, ""));
}

/** Declares what matches: in the user's own maps where that is exact, and otherwise in new resources. */
export async function adopt<S extends Subject>(
  before: S,
  next: NextApply,
  request: AdoptionRequest<S>,
): Promise<Adoption<S>> {
  const { root, types, sharedWith } = request;
  const choice = choose(before, next, request.globs, request.ignored);
  const items = choice.items.flatMap((item: Item): Spelled | [] => spell(item, request));
  const sources = sourcesOf(root, (type: string): boolean => types.has(type), request.mayEdit);
  const { additions, passedOver, ...placed } = await placeInMaps(
    items,
    driversOf(root, sources.byName, types),
    before,
    (entries: readonly NamedAddition[]): Promise<S | undefined> => request.evaluate({ additions: entries, blocks: [] }),
  );

  const isDeclaredIn = ({ estate }: Subject, item: Item): boolean => estate.declared.has(keyOf(item));
  let rest =
    sharedWith === "twin" ? [] : items.filter(({ item }: Spelled): boolean => !isDeclaredIn(placed.after, item));
  let [after, blocks]: [S, readonly string[]] = [placed.after, []];
  while (rest.length > 0) {
    const code = newResources(rest, takenNames(before, root), sharedWith === "workspaces" ? root.workspace : undefined);
    const revised = await request.evaluate({ additions, blocks: code });
    if (!revised) break;
    const wrong = misdeclared(
      rest.map(({ item }: Spelled): Item => item),
      revised,
    );
    if (wrong.size === 0) [after, blocks] = [revised, code];
    rest = wrong.size === 0 ? [] : rest.filter(({ item }: Spelled): boolean => !wrong.has(item));
  }

  const [adopted, heldBack]: [Adopted[], HeldBack[]] = [[], [...choice.heldBack]];
  const reason =
    sharedWith === "twin"
      ? "a new resource would also be part of another root in this folder"
      : "no code was found that says exactly what is live";
  for (const item of choice.items) {
    const [declared] = after.estate.declared.get(keyOf(item)) ?? [];
    if (!declared) heldBack.push(notAdopted(item, after.estate, reason, "Declare it by hand, and run this again."));
    else {
      const message = isGrant(item) ? grantSentence(item) : itemLabel(item);
      adopted.push({
        subject: subjectOf(item),
        message,
        address: declared.by.address,
        risk: before.estate.riskOf(item),
      });
    }
  }
  const spared = [...(blocks.length > 0 ? passedOver : [])].flatMap(({ name }: Source): string | [] => {
    const user = sources.shared.get(name);
    return user ? `${name} was left alone: a new entry could also create or change ${user}, which is not audited.` : [];
  });
  return { revision: { additions, blocks }, after, adopted, heldBack, notes: [...choice.notes, ...spared] };
}
