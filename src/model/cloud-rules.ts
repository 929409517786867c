import type { Risk } from "./finding.ts";
import type { Cloud, GrantIdentity, Item, ObjectIdentity } from "./item.ts";

/** Objects and grants among which one is judged: a membership is as strong as the group's policies. */
export interface Surroundings {
  readonly items: readonly Item[];
  /** The grants that the configuration declares, which show who belongs. */
  readonly declared: readonly GrantIdentity[];
}

/** A way for one identity to act as another. */
export interface Assumption {
  /** As `holderLabel` gives it. */
  readonly holder: string;
  /** The scope that the holder's name belongs to, where names are not global. */
  readonly holderScope?: string;
  readonly becomes: ObjectIdentity;
  /** The grant that allows it, or the role whose trust policy does. */
  readonly through: Item;
  readonly conditional: boolean;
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
  assumptions(items: readonly Item[]): Iterable<Assumption>;
  riskJudge(surroundings: Surroundings): (item: Item) => Risk | undefined;
}

export type Rules = Readonly<Record<Cloud, CloudRules>>;
