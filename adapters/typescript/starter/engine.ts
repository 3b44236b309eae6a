// What winnable runs.

import { serve } from "../winnable.ts";
import { game } from "./game.ts";

serve(game);
