// Each built-in game, from its link, with keys.

import assert from "node:assert/strict";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { Player, Server, setting, startBrowser, until } from "./harness.mjs";

/**
 * The key that a newcomer presses on the game's first screen, and where that leads.
 * @type {Record<string, {key?: string, hasBegun: (position: number[]) => boolean}>}
 */
const GAMES = {
  duel: { key: "Digit1", hasBegun: ([, , z]) => z < -17 },
  royale: { key: "Digit1", hasBegun: ([, y]) => y > 50 },
  frontline: { key: "Digit3", hasBegun: ([x]) => x < -100 },
  village: { hasBegun: ([x, , z]) => Math.hypot(x, z) < 20 },
  quest: { hasBegun: ([x, , z]) => Math.hypot(x, z) < 20 },
};

/** @type {import("playwright-core").Browser} */
let browser;
before(async () => {
  browser = await startBrowser();
});
after(() => browser?.close());

for (const [id, { key, hasBegun }] of Object.entries(GAMES)) {
  test(`${id} plays from its link`, async (context) => {
    const server = new Server("", ["serve", "--view-rings", "2", "--game", id]);
    context.after(() => server.remove());
    await server.start();
    const ann = await Player.arrive(browser);
    context.after(() => ann.leave());
    /** @param {string} name */
    const screenshot = (name) =>
      ann.page.screenshot({ path: join(setting("RAVELIN_SHOTS"), `browser-${id}-${name}.png`) });
    const position = async () => (await ann.freshStats()).position;

    await ann.knock(server.link, "ann");
    await ann.untilPlaying();
    await ann.freshStats();
    await screenshot("arrived");
    if (key) await ann.page.keyboard.press(key, { delay: 120 });
    await until("the game has begun", async () => hasBegun(await position()));

    const [fromX, , fromZ] = await position();
    await ann.page.keyboard.down("KeyW");
    await until("she has moved", async () => {
      const [x, , z] = await position();
      return Math.hypot(x - fromX, z - fromZ) > 3;
    });
    await ann.page.keyboard.up("KeyW");
    await screenshot("playing");
    assert.deepEqual([(await ann.freshStats()).mismatches, ann.faults], [0, []]);
  });
}
