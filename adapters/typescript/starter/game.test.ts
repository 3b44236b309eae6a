// Fails when a change to the rules breaks a level that was generated. Run it with `npm test`.

import { readFileSync } from "node:fs";
import { test } from "node:test";
import { replayCatalogue } from "../winnable.ts";
import { game } from "./game.ts";

test("every level's solution still wins", () => {
  replayCatalogue(game, readFileSync(new URL("generated/catalogue.json", import.meta.url), "utf8"));
});
