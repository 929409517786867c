import { cloudresourcemanager } from "@googleapis/cloudresourcemanager";
import { auth, iam } from "@googleapis/iam";
import { storage } from "@googleapis/storage";
import { expect, test } from "vitest";
import { type Fault, PROJECT, PROJECT_NUMBER } from "../../mocks/index.ts";
import { workspace } from "../fixtures/workspace.ts";

const ANA = "user:ana@example.com";
const BO = "user:bo@example.com";
const PARENT = `projects/${PROJECT}`;
const WEEKDAYS = { title: "weekdays", expression: "request.time.getDayOfWeek() < 6" };
const VERSION_3 = { options: { requestedPolicyVersion: 3 } };

async function setUp() {
  const { gcp, cloud } = await workspace();
  const credentials = new auth.OAuth2();
  credentials.setCredentials({ access_token: "mock" });
  const options = { rootUrl: `${gcp.url}/`, auth: credentials, retry: false };
  return {
    gcp,
    cloud,
    iam: iam({ version: "v1", ...options }),
    v1: cloudresourcemanager({ version: "v1", ...options }),
    v3: cloudresourcemanager({ version: "v3", ...options }),
    storage: storage({ version: "v1", ...options }),
  };
}

test("service accounts are listed in pages, each project's apart", async () => {
  const { cloud, iam } = await setUp();
  for (const id of ["a", "b", "c"]) cloud.serviceAccount(id);
  cloud.project("acme-dev");
  const list = async (name: string, pageToken?: string) =>
    (await iam.projects.serviceAccounts.list({ name, pageToken })).data;
  const first = await list(PARENT);
  const second = await list(PARENT, first.nextPageToken!);
  expect(first.accounts).toHaveLength(2);
  expect(second).toEqual({ accounts: [cloud.serviceAccount("c")] });
  expect(await list("projects/acme-dev")).toEqual({});
});

test("all five kinds of target have a policy with conditions", async () => {
  const { cloud, iam, v1, v3, storage } = await setUp();
  const { name } = cloud.serviceAccount("deployer");
  for (const target of [name, PARENT, "folders/1", "organizations/2", "b/logs"]) {
    cloud.grant(target, "roles/viewer", ANA, WEEKDAYS);
  }
  const replies = await Promise.all([
    iam.projects.serviceAccounts.getIamPolicy({ resource: name, "options.requestedPolicyVersion": 3 }),
    v1.projects.getIamPolicy({ resource: PROJECT_NUMBER, requestBody: VERSION_3 }),
    v3.folders.getIamPolicy({ resource: "folders/1", requestBody: VERSION_3 }),
    v3.organizations.getIamPolicy({ resource: "organizations/2", requestBody: VERSION_3 }),
    storage.buckets.getIamPolicy({ bucket: "logs", optionsRequestedPolicyVersion: 3 }),
  ]);
  for (const { data } of replies) {
    expect(data).toMatchObject({
      version: 3,
      bindings: [{ role: "roles/viewer", members: [ANA], condition: WEEKDAYS }],
    });
  }
});

test("a reader that does not ask for version 3 loses the condition", async () => {
  const { cloud, v1 } = await setUp();
  cloud.grant(PARENT, "roles/viewer", ANA, WEEKDAYS);
  const { data } = await v1.projects.getIamPolicy({ resource: PROJECT });
  expect(data.bindings).toEqual([{ role: expect.stringMatching(/^roles\/viewer_withcond_/), members: [ANA] }]);
});

test("a grant that one write drops and the next restores is on record, and a stale etag is refused", async () => {
  const { cloud, v1 } = await setUp();
  cloud.grant(PARENT, "roles/viewer", [ANA, BO]);
  const { etag } = (await v1.projects.getIamPolicy({ resource: PROJECT })).data;
  const write = (members: string[], etag?: string | null) =>
    v1.projects.setIamPolicy({
      resource: PROJECT,
      requestBody: { policy: { etag, bindings: [{ role: "roles/viewer", members }] } },
    });
  await write([BO], etag);
  await expect(write([], etag)).rejects.toMatchObject({ status: 409 });
  await write([ANA, BO]);
  expect(cloud.access()).toHaveLength(2);
  expect(cloud.dropped).toEqual([`${ANA} has roles/viewer on ${PARENT}`]);
});

test("deleting a service account leaves its grants to a deleted member", async () => {
  const { cloud, iam } = await setUp();
  const { name, email, uniqueId } = cloud.serviceAccount("old");
  cloud.grant(PARENT, "roles/editor", `serviceAccount:${email}`);
  await iam.projects.serviceAccounts.delete({ name });
  expect(cloud.access()).toEqual([`deleted:serviceAccount:${email}?uid=${uniqueId} has roles/editor on ${PARENT}`]);
  expect(cloud.dropped).toHaveLength(1);
});

test("custom roles show permissions and deleted roles only on request", async () => {
  const { cloud, iam } = await setUp();
  const parent = "organizations/2";
  cloud.role("reader", { parent, includedPermissions: ["iam.roles.get"] });
  await iam.organizations.roles.delete({ name: cloud.role("gone", { parent }).name });
  const basic = await iam.organizations.roles.list({ parent });
  const full = await iam.organizations.roles.list({ parent, view: "FULL", showDeleted: true });
  expect(basic.data.roles?.map((role) => [role.title, role.includedPermissions])).toEqual([["reader", undefined]]);
  expect(full.data.roles).toMatchObject([{ includedPermissions: ["iam.roles.get"] }, { deleted: true }]);
});

test("projects have numbers, and what is absent is a 403 or a 404 as in GCP", async () => {
  const { iam, v1, v3 } = await setUp();
  expect((await v1.projects.get({ projectId: PROJECT })).data.projectNumber).toBe(PROJECT_NUMBER);
  expect((await v3.projects.get({ name: PARENT })).data.name).toBe(`projects/${PROJECT_NUMBER}`);
  const account = (project: string) =>
    iam.projects.serviceAccounts.get({ name: `projects/${project}/serviceAccounts/x@example.com` });
  await expect(v1.projects.get({ projectId: "absent" })).rejects.toMatchObject({ status: 403 });
  await expect(account(PROJECT)).rejects.toMatchObject({ status: 404 });
  await expect(account("-")).rejects.toMatchObject({ status: 403 });
});

test("objects can be listed and downloaded", async () => {
  const { cloud, storage } = await setUp();
  cloud.bucket("state").set("iam/default.tfstate", '{"version":4}').set("iam/old/x", "").set("other", "");
  const listing = await storage.objects.list({ bucket: "state", prefix: "iam/", delimiter: "/" });
  expect(listing.data).toMatchObject({ items: [{ name: "iam/default.tfstate" }], prefixes: ["iam/old/"] });
  const download = (bucket: string, object: string) => storage.objects.get({ bucket, object, alt: "media" });
  expect((await download("state", "iam/default.tfstate")).data).toEqual({ version: 4 });
  await expect(download("state", "x")).rejects.toThrow("No such object");
  await expect(download("absent", "x")).rejects.toThrow("bucket does not exist");
});

test("calls made with an impersonated token are logged under that account", async () => {
  const { gcp, cloud } = await setUp();
  const { email } = cloud.serviceAccount("auditor");
  const post = (path: string, token: string) =>
    fetch(`${gcp.url}/v1/${path}`, { method: "POST", headers: { authorization: `Bearer ${token}` } });
  const reply = await post(`projects/-/serviceAccounts/${email}:generateAccessToken`, "mock");
  await post(`${PARENT}:getIamPolicy`, ((await reply.json()) as { accessToken: string }).accessToken);
  expect(gcp.calls).toMatchObject([
    { caller: "mock", write: false },
    { caller: email, action: "resourcemanager.projects.getIamPolicy", scope: PROJECT, write: false, status: 200 },
  ]);
});

test.each<[Fault, number]>([
  ["throttle", 429],
  ["server-error", 503],
  ["deny", 403],
  ["expired", 401],
])("the fault %s is status %d", async (fault, status) => {
  const { gcp, v1 } = await setUp();
  gcp.fault = () => fault;
  await expect(v1.projects.get({ projectId: PROJECT })).rejects.toMatchObject({ status });
});
