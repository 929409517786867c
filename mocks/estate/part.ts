import type { AwsAccount } from "../aws/account.ts";
import type { GcpCloud } from "../gcp/cloud.ts";

export interface Clouds {
  readonly aws: { account(id: string): AwsAccount };
  readonly gcp: { readonly cloud: GcpCloud };
}

/** One resource block, and what state holds for it by `for_each` key. */
export interface StoredResource {
  readonly type: string;
  readonly name: string;
  readonly instances: readonly (readonly [key: string, attributes: object])[];
}

/** One topic of an estate, such as its users, in each of the forms that must agree. */
export interface Part {
  readonly configuration: string;
  readonly variables: Readonly<Record<string, Readonly<Record<string, unknown>>>>;
  readonly state: readonly StoredResource[];
  readonly populate: (clouds: Clouds) => void;
  /** Edits by hand each entity for which `chosen` says so. */
  readonly drift: (clouds: Clouds, chosen: () => boolean) => void;
}
