import { modulePrefix } from "./address.ts";
import { storedValue } from "./instances/stored-values.ts";
import type { ResourceSchema } from "./schema.ts";
import type { State, StoredInstance } from "./state.ts";
import type { Value } from "./value.ts";
import { type Json, toJson } from "./values/json.ts";
import { isSensitive } from "./values/marks.ts";

type SecretTest = (value: Json) => boolean;

/** State that notes which attributes are read, so that these alone can be kept. */
export interface WatchedState extends State {
  /** A state file with what was read, less anything sensitive, or that `holdsSecret` finds to be. */
  excerpt(schemaOf: (type: string) => ResourceSchema | undefined, holdsSecret?: SecretTest): Json;
}

function providerText({ address, type }: StoredInstance["provider"]): string {
  const [, modules = "", alias = ""] = /^((?:module\.[^.]+\.)*)[^.]+(\..+)?$/.exec(address) ?? [];
  return `${modules}provider["${type}"]${alias}`;
}

function resourceOf(
  stored: StoredInstance,
  names: ReadonlySet<string>,
  schema: ResourceSchema | undefined,
  holdsSecret?: SecretTest,
): Json {
  const attributes: Record<string, Json> = {};
  for (const name of names) {
    const value = storedValue(stored, name, schema);
    const plain = value && !isSensitive(value) ? toJson(value) : undefined;
    if (plain !== undefined && !holdsSecret?.(plain)) attributes[name] = plain;
  }
  const { modules, mode, type, name, key = null } = stored.address;
  const instance = { index_key: key, attributes, ...(stored.tainted && { status: "tainted" }) };
  return {
    module: modulePrefix(modules).slice(0, -1),
    mode,
    type,
    name,
    provider: providerText(stored.provider),
    instances: [instance],
  };
}

export function watchState({ instances }: State): WatchedState {
  const used = new Map<StoredInstance, Set<string>>();
  const watched = (stored: StoredInstance): StoredInstance => ({
    address: stored.address,
    provider: stored.provider,
    tainted: stored.tainted,
    read(name: string): Value | undefined {
      used.set(stored, (used.get(stored) ?? new Set<string>()).add(name));
      return stored.read(name);
    },
  });
  return {
    instances: instances.map(watched),
    excerpt(schemaOf: (type: string) => ResourceSchema | undefined, holdsSecret?: SecretTest): Json {
      const resources = [...used].map(([stored, names]: [StoredInstance, Set<string>]): Json =>
        resourceOf(
          stored,
          names,
          stored.address.mode === "managed" ? schemaOf(stored.address.type) : undefined,
          holdsSecret,
        ),
      );
      return { version: 4, resources };
    },
  };
}
