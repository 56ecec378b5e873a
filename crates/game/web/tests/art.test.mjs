// A mod's own models in a real browser. Each clip of its dummy raises a flag in a colour of its own.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { Player, Server, setting, startBrowser, until } from "./harness.mjs";

const ART = fileURLToPath(new URL("../../tests/art", import.meta.url));
/** @type {Record<string, string>} */
const COLOURS = JSON.parse(readFileSync(join(ART, "colours.json"), "utf8"));
const LEAST_PIXELS = 40;

const server = new Server(`world = { ground = "flat", generate = false }`);
/** @type {import("playwright-core").Browser} */
let browser;
/** @type {Player} */
let ann;
/** @type {string[]} */
const fonts = [];

before(async () => {
  cpSync(ART, join(server.folder, "mod"), { recursive: true });
  await server.start();
  browser = await startBrowser();
  ann = await Player.arrive(browser);
  ann.page.on("response", (response) => fonts.push(...(response.url().match(/font-.*/) ?? [])));
  await ann.knock(server.link, "ann");
  await ann.untilPlaying();
  await server.admin("invulnerable ann");
  await server.admin("teleport ann 2 0 2");
  await ann.page.mouse.click(450, 270);
});

after(async () => {
  await browser?.close();
  await server.remove();
});

/**
 * Haze adds a little light, which shows most in a channel that had none: 12 at 14 m.
 * @param {number} seen
 * @param {number} level
 */
const isNear = (seen, level) => Math.abs(seen - level) < (level === 0 ? 16 : 8);

/**
 * Does something over and over until a flag is seen, because a screenshot can miss a short clip.
 * @param {string} flag
 * @param {() => Promise<unknown>} act
 * @param {string | undefined} hex
 */
async function see(flag, act, hex = COLOURS[flag]) {
  const colour = Buffer.from(hex ?? "", "hex");
  await until(`the flag of ${flag} is seen`, async () => {
    await act();
    const path = join(setting("RAVELIN_SHOTS"), `browser-art-${flag}.png`);
    const input = await ann.page.screenshot({ path });
    const bytes = execFileSync("convert", ["png:-", "-depth", "8", "rgb:-"], {
      input,
      maxBuffer: 1e7,
    });
    let pixels = 0;
    for (let at = 0; at < bytes.length; at += 3) {
      if (colour.every((level, channel) => isNear(bytes[at + channel], level))) pixels++;
    }
    return pixels > LEAST_PIXELS;
  });
}

/** @param {string} line */
async function chat(line) {
  await ann.page.keyboard.press("Enter", { delay: 120 });
  await ann.freshStats();
  await ann.page.keyboard.type(line, { delay: 30 });
  await ann.page.keyboard.press("Enter", { delay: 120 });
}

test("a monster stands, is hurt, runs, strikes and dies", async () => {
  await see("Idle", () => sleep(0));
  // Too far away to notice her, because a blow is not cut short by a wound.
  await see("Hurt", async () => {
    await server.admin("spawn dummy 6 -9");
    await sleep(500);
    await server.admin("blast 6 1 -9 3 10");
  });
  const spawn = () => server.admin("spawn dummy 5 -5");
  await see("Run", spawn);
  await see("Attack", () => sleep(0));
  await see("Death", async () => {
    await spawn();
    await sleep(500);
    await server.admin("blast 2 1 0 20 5000");
  });
  await server.admin("blast 2 1 0 20 5000");
});

test("a player shows each state with its clip", async () => {
  const { keyboard, mouse } = ann.page;
  await server.admin("teleport ann 200 0 200");
  await see("Run", () => keyboard.down("KeyW"));
  await see("Walk", () => keyboard.down("KeyQ"));
  await see("Crouch", () => keyboard.up("KeyW"));
  await keyboard.up("KeyQ");
  await see("Jump", () => keyboard.press("Space", { delay: 120 }));
  await see("Fall", () => server.admin("teleport ann 200 60 200").then(() => sleep(600)));
  await see("Attack", () => mouse.down());
  await mouse.up();
  await see("Wave", () => chat("/wave"));
  await server.admin("give ann assault_rifle 1");
  await server.admin("give ann rifle_round 300");
  await see("Aim", () => keyboard.press("Digit1", { delay: 120 }));
  await see("Shoot", () => mouse.down());
  await mouse.up();
  await server.admin("give ann wood 900");
  await keyboard.press("KeyX", { delay: 120 });
  await mouse.down();
  await see("Build", () => keyboard.press("KeyS", { delay: 400 }));
  await mouse.up();
  await server.admin("teleport ann 300 0 300");
  await server.admin("vehicle buggy 297.5 300");
  await see("Sit", () => keyboard.press("KeyE", { delay: 120 }).then(() => sleep(1500)));
  await keyboard.press("KeyE", { delay: 120 });
  await server.admin("invulnerable ann off");
  await see("Hurt", () => server.admin("hurt ann 2"));
  // The dead see everything through a dark veil.
  const kill = () => server.admin("hurt ann 1000").catch(() => "she is dead already");
  await see("Death", kill, "1b9c05");
  assert.deepEqual(ann.faults, []);
});

test("a font is fetched only once its letters are shown", async () => {
  assert.deepEqual(fonts, []);
  await server.admin("say 你好 안녕");
  await until("both are here", () => fonts.length === 2);
  await ann.freshStats();
  await ann.page.screenshot({ path: join(setting("RAVELIN_SHOTS"), "browser-art-letters.png") });
  assert.deepEqual(fonts, ["font-chinese-simplified.ttf", "font-korean.ttf"]);
});

test("a second visit downloads nothing", async () => {
  assert.ok((await ann.freshStats()).download_bytes > 0);
  await ann.knock(server.link, "ann");
  await ann.untilPlaying();
  await see("Idle", () => sleep(0));
  assert.equal((await ann.freshStats()).download_bytes, 0);
});
