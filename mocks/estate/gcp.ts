import type { Clouds, Part } from "./part.ts";
import { names, type Random, sample } from "./random.ts";

const ROLE = "roles/iam.serviceAccountUser";

function configurationFor(project: string): string {
  return `variable "service_accounts" {
  type = map(list(string))
}

resource "google_service_account" "service" {
  for_each   = var.service_accounts
  project    = "${project}"
  account_id = each.key
}

resource "google_service_account_iam_member" "service" {
  for_each = {
    for pair in flatten([for id, members in var.service_accounts : [for member in members : { id = id, member = member }]]) :
    "\${pair.id} \${pair.member}" => pair
  }
  service_account_id = google_service_account.service[each.value.id].name
  role               = "${ROLE}"
  member             = each.value.member
}
`;
}

/** Service accounts, each with members who may act as it. Drift adds an outsider to an account's policy. */
export function services(random: Random, project: string, count: number, membersEach: number): Part {
  const everyone = names("user:person", membersEach * 10).map((name) => `${name}@example.com`);
  const accounts = names("service", count).map((id) => {
    const email = `${id}@${project}.iam.gserviceaccount.com`;
    const name = `projects/${project}/serviceAccounts/${email}`;
    return { id, email, name, members: sample(random, everyone, membersEach) };
  });
  return {
    configuration: configurationFor(project),
    variables: { service_accounts: Object.fromEntries(accounts.map(({ id, members }) => [id, members])) },
    state: [
      {
        type: "google_service_account",
        name: "service",
        instances: accounts.map(({ id, email, name }) => [
          id,
          { id: name, name, project, account_id: id, email, member: `serviceAccount:${email}`, disabled: false },
        ]),
      },
      {
        type: "google_service_account_iam_member",
        name: "service",
        instances: accounts.flatMap(({ id, name, members }) =>
          members.map((member) => {
            const attributes = { id: `${name}/${ROLE}/${member}`, service_account_id: name, role: ROLE, member };
            return [`${id} ${member}`, { ...attributes, condition: [] }] as const;
          }),
        ),
      },
    ],
    populate({ gcp }: Clouds): void {
      for (const { name, members } of accounts) gcp.cloud.grant(name, ROLE, members);
    },
    drift({ gcp }: Clouds, chosen: () => boolean): void {
      for (const { name } of accounts.filter(chosen)) gcp.cloud.grant(name, ROLE, "user:outsider@example.net");
    },
  };
}
