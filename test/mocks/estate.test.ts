import { expect, test } from "vitest";
import { AwsMock, GcpMock, generateEstate } from "../../mocks/index.ts";

const SIZE = { users: 20, groups: 5, roles: 4, serviceAccounts: 3, membersPerServiceAccount: 2 };

test("an estate depends on its seed alone", () => {
  expect(generateEstate(SIZE).files).toEqual(generateEstate(SIZE).files);
  expect(generateEstate({ ...SIZE, seed: 2 }).files).not.toEqual(generateEstate(SIZE).files);
});

test("an estate of one cloud does not mention the other", () => {
  expect(Object.values(generateEstate({ users: 2 }).files).join()).not.toContain("google");
  expect(Object.values(generateEstate({ serviceAccounts: 2 }).files).join()).not.toContain("aws");
});

test("the mocks get the sizes asked for, and drift edits the share asked for", () => {
  const clouds = { aws: new AwsMock(), gcp: new GcpMock() };
  const account = clouds.aws.account();
  const edits = () => [
    [...account.users.values()].filter(({ tags }) => tags.Email === "other@example.com").length,
    account.access().filter((line) => line.includes(" inline ")).length,
    clouds.gcp.cloud.access().filter((line) => line.includes("outsider")).length,
  ];
  const estate = generateEstate(SIZE);
  estate.populate(clouds);
  expect([account.users.size, account.groups.size, account.roles.size]).toEqual([20, 5, 4]);
  expect(clouds.gcp.cloud.access()).toHaveLength(6);
  estate.drift(clouds, 0);
  expect(edits()).toEqual([0, 0, 0]);
  estate.drift(clouds, 1);
  expect(edits()).toEqual([20, 4, 3]);
});
