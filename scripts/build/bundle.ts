import { relative, resolve } from "node:path";
import { build } from "esbuild";
import { thirdPartyNotices } from "./notices.ts";
import { type Files, ROOT } from "./output.ts";

const SHEBANG = "#!/usr/bin/env node\n";

/** CommonJS dependencies call `require`, which a module does not have. */
const REQUIRE =
  'import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);';

/** The CLI and the library with all their dependencies. Code behind `import()` gets chunks that load on demand. */
export async function bundle(): Promise<Files> {
  const outdir = resolve(ROOT, "dist");
  const { outputFiles, metafile } = await build({
    absWorkingDir: ROOT,
    entryPoints: { cli: "src/cli/main.ts", index: "src/index.ts" },
    outdir,
    chunkNames: "chunks/[name]-[hash]",
    bundle: true,
    splitting: true,
    minify: true,
    format: "esm",
    platform: "node",
    target: "node20",
    // The ES module builds shake out the hundreds of SDK commands that are never called.
    mainFields: ["module", "main"],
    banner: { js: REQUIRE },
    legalComments: "none",
    logLevel: "warning",
    metafile: true,
    write: false,
  });
  const files = new Map([
    ["package.json", '{ "type": "module" }\n'],
    ["THIRD-PARTY-NOTICES.txt", thirdPartyNotices(metafile)],
  ]);
  for (const { path, text } of outputFiles) {
    const name = relative(outdir, path);
    files.set(name, name === "cli.js" ? SHEBANG + text.replace(SHEBANG, "") : text);
  }
  return files;
}
