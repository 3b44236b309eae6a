// A game whose generator puts the value of the expression in its argument under `odd`.
import { serve } from "../../../adapters/javascript/winnable.mjs";

serve({
  generate: (_, rng) => ({ steps: 1 + rng.below(9), odd: { inner: [(0, eval)(process.argv[2])] } }),
  start: (level) => level.steps,
  moves: () => ["step"],
  play: (state) => state - 1,
  won: (state) => state === 0,
  key: String,
});
