// npm run bench [-- versus | workloads [PATTERN]]. It prints Markdown tables, and needs GNU time.
import { cpus } from "node:os";
import { buildPrograms } from "./programs.ts";
import { versus } from "./versus.ts";
import { workloads } from "./workloads.ts";

process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED = "true";
const [part, pattern = ""] = process.argv.slice(2);
await buildPrograms();
console.log(`Node ${process.version}, ${cpus().length} cores, ${cpus()[0]?.model}`);
if (part !== "workloads") await versus();
if (part !== "versus") await workloads(new RegExp(pattern));
