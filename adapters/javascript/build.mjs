// Writes this folder's adapter and starter from the TypeScript ones. With --check, it only compares.

import { readFileSync, writeFileSync } from "node:fs";
import ts from "typescript";

for (const name of ["winnable", "starter/game", "starter/engine", "starter/game.test"]) {
  const source = readFileSync(new URL(`../typescript/${name}.ts`, import.meta.url), "utf8");
  // The compiler keeps comments and drops blank lines, so those pass through it as comments.
  const marked = source.replace(/(?<!^\/\/.*)\n\n/gm, "\n//blank\n");
  const { outputText } = ts.transpileModule(marked, { compilerOptions: { module: "esnext", target: "es2022", newLine: "lf" } });
  const script = outputText
    .replace(/^ *\/\/blank$/gm, "")
    .replace(/^(\/\/.*\n)(?=import|const [A-Z]+ =)/m, "$1\n")
    .replace(/^(?: {4})+/gm, (indent) => indent.slice(indent.length / 2))
    .replaceAll('.ts";', '.mjs";');
  const file = new URL(`${name}.mjs`, import.meta.url);
  if (!process.argv.includes("--check")) {
    writeFileSync(file, script);
  } else if (readFileSync(file, "utf8").replaceAll("\r\n", "\n") !== script) {
    console.error(`adapters/javascript/${name}.mjs is stale; run \`make adapters\``);
    process.exitCode = 1;
  }
}
