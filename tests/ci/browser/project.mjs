// The curves that the browser tests use, and running winnable on them. A test runs in an empty folder, with the
// binary as its argument.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { fileURLToPath, pathToFileURL } from "node:url";

export const HOSTILE = `</script><img src=x onerror="document.title='run'"> & {script} <!--`;

export const SORT = `game = "sort"
seed = 7

[output]
dir = "out"

[defaults]
keep = 3
bot = { runs = 40 }

[[stage]]
name = "easy"
params = { colors = 3 }
allow = ["trivial", "dominated"]
require = { pass_rate = { min = 0.7 } }

[[stage]]
name = ${JSON.stringify(HOSTILE)}
params = { colors = 4, spare = 1 }
allow = ["trivial", "dominated"]
require = { moves = { min = 10, max = 14 } }
`;

/** A curve for the game in `dice.mjs`, which has luck, budgets for a pass rate, and stars. */
export const DICE = `engine = ["node", ${JSON.stringify(fileURLToPath(new URL("dice.mjs", import.meta.url)))}]

[output]
dir = "out"

[[stage]]
name = "only"
keep = 2
choice = 1
bot = { runs = 40 }
budget = { pass_rate = 0.5 }
stars = { two = 0.6, three = 0.2 }
`;

/** A curve whose one level is in `level.json`. */
export function handMade(game, more = "") {
  return `game = "${game}"\n[[stage]]\nname = "only"\nfiles = "level.json"\nallow = ["trivial", "dominated", "zero_slack"]\n${more}\n`;
}

export function winnable(...words) {
  return execFileSync(process.argv[2], words, { encoding: "utf8", stdio: "pipe" });
}

export function write(dir, name, text) {
  mkdirSync(dir, { recursive: true });
  writeFileSync(`${dir}/${name}`, text);
}

export function json(path) {
  return JSON.parse(readFileSync(path, "utf8"));
}

/** Generates a folder's curve into its `out`, and returns the address of its report. */
export function reportOf(dir) {
  for (const command of ["generate", "report"]) winnable(command, dir, "--out", `${dir}/out`);
  return pathToFileURL(`${dir}/out/report.html`).href;
}

/** Starts a studio for the length of a test, and returns its address. */
export async function studio(test, ...words) {
  const server = spawn(process.argv[2], ["studio", ...words, "--port", "0"], { stdio: ["ignore", "pipe", "ignore"] });
  test.after(() => server.kill());
  const ended = once(server, "exit").then(([code]) => [`the studio exited with ${code}`]);
  const [url] = await Promise.race([once(createInterface(server.stdout), "line"), ended]);
  assert.match(url, /^http:\/\/127\.0\.0\.1:\d+\/$/);
  return url;
}
