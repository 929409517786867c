#!/usr/bin/env node
import manifest from "../../package.json" with { type: "json" };

// Scripts and hooks ask for the version alone, and should not wait for anything to load.
if (process.argv.length === 3 && process.argv[2] === "--version") console.log(manifest.version);
else await (await import("./program.ts")).main();
