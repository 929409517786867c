// Takes `prepare` out of package.json while npm packs it. A tarball is already built, and npm would warn whoever
// installs it about a script that never runs.
import { readFileSync, renameSync, writeFileSync } from "node:fs";

const ORIGINAL = "package.json.original";

if (process.env.npm_lifecycle_event === "prepack") {
  const manifest = JSON.parse(readFileSync("package.json", "utf8"));
  if (!manifest.scripts.prepare) throw new Error(`An earlier pack was interrupted. Move ${ORIGINAL} to package.json.`);
  delete manifest.scripts.prepare;
  renameSync("package.json", ORIGINAL);
  writeFileSync("package.json", `${JSON.stringify(manifest, null, 2)}\n`);
} else {
  renameSync(ORIGINAL, "package.json");
}
