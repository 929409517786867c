import type { Risk } from "./finding.ts";
import type { Cloud, GrantIdentity, Item, ObjectIdentity } from "./item.ts";

/** Objects and grants among which one is judged: a membership is as strong as the group's policies. */
export interface Surroundings {
  readonly items: readonly Item[];
  /** The grants that the configuration declares, which show who belongs. */
  readonly declared: readonly GrantIdentity[];
}

/** What the audit needs to know of a cloud. */
export interface CloudRules {
  /** The object that holds a grant, if it is one that Terraform could declare. */
  holderOf(grant: GrantIdentity): ObjectIdentity | undefined;
  /** The objects that a grant is made on: its group, its policy, its service account, its custom role. */
  hostsOf(grant: GrantIdentity): readonly ObjectIdentity[];
  /** Names the list that a grant is in: a user's groups, a principal's policies, a resource's policy. */
  listOf(grant: GrantIdentity): string;
  /** Whether its holder no longer exists. */
  isStale(grant: GrantIdentity): boolean;
  riskJudge(surroundings: Surroundings): (item: Item) => Risk | undefined;
}

export type Rules = Readonly<Record<Cloud, CloudRules>>;
