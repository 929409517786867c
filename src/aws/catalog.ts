import type { Catalog } from "../model/resource-type.ts";
import type { AwsFacts } from "./facts.ts";
import { dataSources, namedResources } from "./types/data-sources.ts";
import { grantTypes } from "./types/grants.ts";
import { objectTypes } from "./types/objects.ts";

export function awsCatalog(facts: AwsFacts): Catalog {
  return {
    types: [...objectTypes(facts), ...grantTypes(facts)],
    dataSources: dataSources(facts),
    otherResources: namedResources(facts),
    isIamType: (name: string): boolean => /^aws_(?:iam|ssoadmin|identitystore)_/.test(name),
  };
}
