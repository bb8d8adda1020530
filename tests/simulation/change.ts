import { http } from "./http.ts";
import { listsOf } from "./shapes.ts";

/** Every change to GitHub goes through here. The lists may go on showing what was before it. */
export function change(world, act, shift) {
  if (!areListsLagging(world) && world.mishap("stale lists")) {
    const until = world.now + world.random.between(1_000, 20_000);
    world.staleLists = { reply: http(200, { data: listsOf(world.hub) }), step: world.serial(), until };
  }
  const result = act();
  world.rules.afterChange(shift);
  return result;
}

export function areListsLagging({ now, staleLists }) {
  return staleLists !== undefined && now < staleLists.until;
}
