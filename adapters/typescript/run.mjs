// `node run.mjs FILE.ts` runs TypeScript on Node 20 and later, with no build that could go stale.
// From Node 22.18 on, `node FILE.ts` does the same, and this file can go.

import { existsSync, readFileSync, realpathSync } from "node:fs";
import module from "node:module";
import { delimiter, dirname, join, resolve as absolute } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { isMainThread } from "node:worker_threads";

/** The project's own `typescript` package, or else the one whose `tsc` is on the PATH. */
function findCompiler(file) {
  const commands = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "tsc"));
  for (const from of [file, ...commands.filter(existsSync).map((command) => realpathSync(command))]) {
    try {
      return module.createRequire(from).resolve("typescript");
    } catch {
      continue;
    }
  }
  console.error(`Node ${process.version} cannot run TypeScript alone. Use Node 22.18 or later,`);
  console.error(`or run \`npm install --save-dev typescript@6\` in ${dirname(file)}`);
  process.exit(1);
}

// Node calls these two on a thread of its own.
let compiler;

export function initialize(path) {
  compiler = module.createRequire(import.meta.url)(path);
}

export function load(url, context, next) {
  if (!/^file:.*\.m?ts$/.test(url)) return next(url, context);
  const fileName = fileURLToPath(url);
  const compilerOptions = { module: "esnext", target: "es2022", inlineSourceMap: true };
  const made = compiler.transpileModule(readFileSync(fileName, "utf8"), { fileName, compilerOptions, reportDiagnostics: true });
  for (const { file, start, messageText } of made.diagnostics.filter((diagnostic) => diagnostic.file)) {
    const line = file.getLineAndCharacterOfPosition(start).line + 1;
    throw new SyntaxError(`${fileName}:${line}: ${compiler.flattenDiagnosticMessageText(messageText, "\n")}`);
  }
  return { format: "module", source: made.outputText, shortCircuit: true };
}

if (isMainThread) {
  const file = absolute(process.argv[2] ?? "engine.ts");
  process.argv.splice(1, 2, file);
  if (!process.features.typescript) {
    process.setSourceMapsEnabled(true);
    module.register(import.meta.url, { data: findCompiler(file) });
  }
  await import(pathToFileURL(file).href);
}
