import type { Catalog } from "../model/resource-type.ts";
import type { GcpFacts } from "./facts.ts";
import { dataSources, targetResources } from "./types/data-sources.ts";
import { grantTypes } from "./types/grants.ts";
import { objectTypes } from "./types/objects.ts";

export function gcpCatalog(facts: GcpFacts): Catalog {
  return {
    types: [...objectTypes(facts), ...grantTypes(facts)],
    dataSources: dataSources(facts),
    otherResources: targetResources(facts),
    isIamType: (name: string): boolean => /^google_(?:\w*iam_|service_account_key$)/.test(name),
  };
}
