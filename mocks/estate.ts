import { ACCOUNT } from "./aws/server.ts";
import { people, workloads } from "./estate/aws.ts";
import { services } from "./estate/gcp.ts";
import type { Clouds, Part } from "./estate/part.ts";
import { seededRandom } from "./estate/random.ts";
import { PROJECT } from "./gcp/cloud.ts";

/** Whatever has no count is left out of the estate, blocks and all. */
export interface EstateOptions {
  readonly seed?: number;
  readonly account?: string;
  readonly users?: number;
  readonly groups?: number;
  readonly roles?: number;
  readonly project?: string;
  readonly serviceAccounts?: number;
  readonly membersPerServiceAccount?: number;
}

export interface Estate {
  /** A root module as it stands after an apply. */
  readonly files: Readonly<Record<"main.tf" | "terraform.tfvars" | "terraform.tfstate", string>>;
  /** Makes the mocks hold exactly what the files declare. */
  readonly populate: (clouds: Clouds) => void;
  /** Edits this share, from 0 to 1, of the users, roles and service accounts by hand. */
  readonly drift: (clouds: Clouds, share: number) => void;
}

/** The same options always give the same estate. */
export function generateEstate(options: EstateOptions): Estate {
  const { seed = 1, account = ACCOUNT, users = 0, groups = 0, roles = 0 } = options;
  const { project = PROJECT, serviceAccounts = 0, membersPerServiceAccount = 10 } = options;
  const random = seededRandom(seed);
  const parts = [
    ...(users + groups > 0 ? [people(random, account, users, groups)] : []),
    ...(roles > 0 ? [workloads(random, account, roles)] : []),
    ...(serviceAccounts > 0 ? [services(random, project, serviceAccounts, membersPerServiceAccount)] : []),
  ];
  return {
    files: {
      "main.tf": parts.map((part) => part.configuration).join("\n"),
      "terraform.tfvars": variablesFile(parts),
      "terraform.tfstate": stateFile(parts),
    },
    populate(clouds: Clouds): void {
      for (const part of parts) part.populate(clouds);
    },
    drift(clouds: Clouds, share: number): void {
      const choice = seededRandom(seed + 1);
      for (const part of parts) part.drift(clouds, () => choice() < share);
    },
  };
}

/** One entry a line. JSON values are valid HCL. */
function variablesFile(parts: readonly Part[]): string {
  const maps = parts.flatMap(({ variables }) => Object.entries(variables));
  const entry = ([key, value]: [string, unknown]): string => `  ${key} = ${JSON.stringify(value)}\n`;
  return maps.map(([name, map]) => `${name} = {\n${Object.entries(map).map(entry).join("")}}\n`).join("\n");
}

function stateFile(parts: readonly Part[]): string {
  const resources = parts
    .flatMap(({ state }) => state)
    .map(({ type, name, instances }) => ({
      mode: "managed",
      type,
      name,
      provider: `provider["registry.terraform.io/hashicorp/${type.split("_")[0]}"]`,
      instances: instances.map(([key, attributes]) => ({ index_key: key, schema_version: 0, attributes })),
    }));
  const header = { version: 4, terraform_version: "1.11.0", serial: 1, lineage: "generated-estate", outputs: {} };
  return `${JSON.stringify({ ...header, resources }, null, 2)}\n`;
}
