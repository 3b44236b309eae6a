import { serve } from "../../adapters/typescript/winnable.ts";
import { rushHour } from "./game.ts";

serve(rushHour);
