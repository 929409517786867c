// Builds the package when npm packs it or installs it from git. Plain JavaScript, because tsx may not be there yet.
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";

// A global install from git, which is how pre-commit installs hooks, runs this without the devDependencies.
if (!existsSync("node_modules/tsx")) {
  if (process.env.npm_config_global === "true" && process.env.npm_config_install_links !== "true") {
    // npm would report success, and leave a link to a temporary clone that it then deletes.
    console.error("To install iam-drift globally from its source, add --install-links.");
    process.exit(1);
  }
  const install = ["ci", "--global=false", "--location=project", "--prefix=.", "--include=dev", "--ignore-scripts"];
  execFileSync(process.execPath, [process.env.npm_execpath, ...install], { stdio: ["ignore", 2, 2] });
}
execFileSync(process.execPath, ["--import=tsx", "scripts/build.ts"], { stdio: "inherit" });
