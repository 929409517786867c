// npm run build [-- FOLDER]. It prints nothing to stdout, which belongs to `npm pack --json`.
import { join } from "node:path";
import { bundle } from "./build/bundle.ts";
import { declarations } from "./build/declarations.ts";
import { removeStale, ROOT, writeFiles } from "./build/output.ts";
import { schemas } from "./build/schemas.ts";

/** A CLI that is still running may yet load the chunks of an earlier build. A package must not carry them. */
const GRACE_MS = ["pack", "publish"].includes(process.env.npm_command ?? "") ? 0 : 10 * 60_000;

const folder = process.argv[2] ?? join(ROOT, "dist");
const files = new Map([...(await bundle()), ...declarations()]);
writeFiles(folder, files);
removeStale(folder, files, GRACE_MS);
writeFiles(join(ROOT, "schemas"), schemas());
