// What winnable runs.

import { serve } from "../winnable.mjs";
import { game } from "./game.mjs";

serve(game);
