// `polako` in fast time, as one entry that can be bundled.
import "./fast_start.ts";
import "./fast_time.ts";
import { main } from "../../main.ts";

await main(Deno.args);
