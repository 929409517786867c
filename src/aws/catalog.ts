import type { Catalog } from "../model/resource-type.ts";
import type { AwsFacts } from "./facts.ts";
import { dataSources } from "./types/data-sources.ts";
import { grantTypes } from "./types/grants.ts";
import { objectTypes } from "./types/objects.ts";

export function awsCatalog(facts: AwsFacts): Catalog {
  return {
    types: [...objectTypes(facts), ...grantTypes(facts)],
    dataSources: dataSources(facts),
    isIamType: (name: string): boolean => /^aws_(?:iam|ssoadmin|identitystore)_/.test(name),
  };
}
