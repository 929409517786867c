// The least that any auditor must do: page through the account with the SDK, and look at nothing.
import { IAMClient, paginateGetAccountAuthorizationDetails } from "@aws-sdk/client-iam";

const pages = paginateGetAccountAuthorizationDetails(
  { client: new IAMClient(), pageSize: 1000 },
  { Filter: ["User", "Group", "Role", "LocalManagedPolicy"] },
);
let users = 0;
for await (const { UserDetailList = [] } of pages) users += UserDetailList.length;
console.log(users);
