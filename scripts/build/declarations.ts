import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, posix } from "node:path";
import { type Files, ROOT } from "./output.ts";

/** Packages whose types the public API may mention. Users do not install them, so their declarations are copied. */
const VENDORED: Readonly<Record<string, readonly string[]>> = {
  "decimal.js": ["decimal.d.ts"],
  picocolors: ["types.d.ts", "picocolors.d.ts"],
  valibot: ["dist/index.d.mts"],
};

const SPECIFIER = /(?<=\bfrom "|\bimport ?\(?")[^"]+(?=")/g;

/** The declarations that `src/index.ts` reaches, under `types/`. */
export function declarations(): Files {
  const emitted = mkdtempSync(join(tmpdir(), "iam-drift-types-"));
  try {
    const tsc = join(ROOT, "node_modules/typescript/bin/tsc");
    execFileSync(process.execPath, [tsc, "--project", "tsconfig.build.json", "--outDir", emitted], {
      cwd: ROOT,
      stdio: ["ignore", process.stderr, process.stderr],
    });
    return reachableFrom(join(emitted, "src"));
  } finally {
    rmSync(emitted, { recursive: true });
  }
}

function reachableFrom(folder: string): Files {
  const files = new Map<string, string>();
  const pending = new Set(["index"]);
  for (const module of pending) {
    const here = posix.dirname(module);
    const text = readFileSync(join(folder, `${module}.d.ts`), "utf8").replace(SPECIFIER, (specifier) => {
      const vendored = VENDORED[specifier];
      if (vendored) {
        files.set(`types/vendor/${specifier}.d.ts`, asOneModule(specifier, vendored));
        return `./${posix.relative(here, `vendor/${specifier}.js`)}`;
      }
      if (!/^\..*\.ts$/.test(specifier)) return specifier;
      const stem = specifier.slice(0, -".ts".length);
      pending.add(posix.join(here, stem));
      return `${stem}.js`;
    });
    files.set(`types/${module}.d.ts`, text);
  }
  return files;
}

function asOneModule(name: string, files: readonly string[]): string {
  const text = files.map((file) => readFileSync(join(ROOT, "node_modules", name, file), "utf8")).join("\n");
  return text.replace(/^import .* from "\.\/.*$/gm, "").replace(/^export = /m, "export default ");
}
