export { allow, AwsAccount, awsManaged, trusting } from "./aws/account.ts";
export { ACCOUNT, AwsMock } from "./aws/server.ts";
export { mockEnvironment } from "./environment.ts";
export { type Estate, type EstateOptions, generateEstate } from "./estate.ts";
export { GcpError } from "./gcp/api.ts";
export { type Condition, GcpCloud, PROJECT, PROJECT_NUMBER } from "./gcp/cloud.ts";
export { GcpMock } from "./gcp/server.ts";
export { type Call, type Fault, FAULTS, type Reply } from "./server.ts";
