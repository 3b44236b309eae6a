// Fails when a change to the rules breaks a level that was generated. Run it with `npm test`.

import { existsSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { replayCatalogue } from "../winnable.mjs";
import { game } from "./game.mjs";

test("every level's solution still wins", () => {
  const curve = fileURLToPath(new URL("curve.toml", import.meta.url));
  const dir = /^\s*dir\s*=\s*(["'])(.*?)\1/m.exec(readFileSync(curve, "utf8"))?.[2] ?? "generated";
  const catalogue = resolve(curve, "..", dir, "catalogue.json");
  if (!existsSync(catalogue))
    throw new Error(`There is no ${catalogue}: run \`winnable generate curve.toml\` first.`);
  replayCatalogue(game, readFileSync(catalogue, "utf8"));
});
