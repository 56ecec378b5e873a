// The whole game in a real browser, played with keys and a mouse, beside a native client.
// The tests are one evening, in order.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { readdirSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { after, before, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { Player, Server, setting, startBrowser, until } from "./harness.mjs";

const MAX_DOWNLOAD_BYTES = 7_000_000;
const PASSWORD = "correct horse battery";
/** At the default sensitivity. */
const COUNTS_PER_DEGREE = 10;
/** About what a shot lifts the view by. */
const RECOIL_DEGREES = 0.2;

// The browser has none of this until the server sends it.
const server = new Server(`
  world = { ground = "flat", generate = false }
  character.starting_items = { assault_rifle = 1, rifle_round = 300, wood = 200 }
`);
/** @type {import("playwright-core").Browser} */
let browser;
/** @type {Player} */
let ann;
/** @type {import("node:child_process").ChildProcess} */
let onlooker;
/** @type {{health: number, players: Record<string, number[]>, pieces: string[], chat: string[], mismatches: number}} */
let seen = { health: 0, players: {}, pieces: [], chat: [], mismatches: 0 };
/** Where the mouse is. Once the pointer is locked, any move from there turns the view. */
let mouse = { x: 0, y: 0 };

before(async () => {
  await server.start();
  const program = join(dirname(setting("RAVELIN_BIN")), "examples", "onlooker");
  const child = spawn(program, [server.link, "bob", PASSWORD]);
  onlooker = child;
  createInterface(child.stdout).on("line", (line) => {
    seen = JSON.parse(line);
  });
  await until("the native client is in", () => seen.health > 0);
  await server.admin("teleport bob 210 0 170");
  await server.admin("ruin keep 185 165");
  browser = await startBrowser();
  ann = await Player.arrive(browser);
});

after(async () => {
  onlooker?.kill();
  await browser?.close();
  await server.remove();
});

/** @param {string} name */
const screenshot = (name) =>
  ann.page.screenshot({ path: join(setting("RAVELIN_SHOTS"), `browser-${name}.png`) });

/**
 * Whether a picture has sky at its top and grass at its bottom.
 * @param {Buffer} png
 */
function showsWorld(png) {
  const shrink = ["png:-", "-resize", "32x20!", "-depth", "8", "rgb:-"];
  const bytes = execFileSync("convert", shrink, { input: png });
  const pixels = Array.from({ length: 640 }, (_, at) => [...bytes.subarray(3 * at, 3 * at + 3)]);
  const sky = pixels.slice(0, 160).filter(([red, , blue]) => blue > 150 && blue > red + 15);
  const grass = pixels.slice(400).filter(([red, green, blue]) => green > Math.max(red, blue + 20));
  return sky.length > 40 && grass.length > 60;
}

/**
 * Holds a key for as long as a finger does.
 * @param {string} key
 */
const tap = (key) => ann.page.keyboard.press(key, { delay: 120 });

async function click() {
  await ann.page.mouse.down();
  await sleep(120);
  await ann.page.mouse.up();
}

/**
 * @param {number} rightDegrees
 * @param {number} downDegrees
 */
async function turn(rightDegrees, downDegrees) {
  mouse.y += downDegrees * COUNTS_PER_DEGREE;
  mouse.x += rightDegrees * COUNTS_PER_DEGREE;
  await ann.page.mouse.move(mouse.x, mouse.y, { steps: 2 });
}

const isLocked = () => ann.page.evaluate(() => document.pointerLockElement !== null);

/** @param {boolean} isHidden A hidden tab gets no frames. */
const setHidden = (isHidden) => ann.page.evaluate(`globalThis.setHidden(${isHidden})`);
const HIDEABLE = `{
  const request = requestAnimationFrame;
  let waiting;
  globalThis.requestAnimationFrame = (frame) => request((now) => waiting ? waiting.push(frame) : frame(now));
  globalThis.setHidden = (isHidden) => {
    for (const frame of waiting ?? []) request(frame);
    waiting = isHidden ? [] : undefined;
  };
}`;

/** Runs backwards until the server agrees that she has. */
async function assertCanRun() {
  const place = async () => {
    const [, x, z] = (await server.admin("players")).match(/ann \S+ at (\S+) \S+ (\S+),/) ?? [];
    return [Number(x), Number(z)];
  };
  const [fromX, fromZ] = await place();
  await ann.page.keyboard.down("KeyS");
  await until("she has run", async () => {
    const [x, z] = await place();
    return Math.hypot(x - fromX, z - fromZ) > 6;
  });
  await ann.page.keyboard.up("KeyS");
}

test("the whole download is at most 7 MB", () => {
  const bundle = setting("RAVELIN_WEB");
  // A font is fetched only by those who meet its letters.
  const always = readdirSync(bundle).filter((name) => !name.startsWith("font-"));
  const bytes = always.reduce((sum, name) => sum + statSync(join(bundle, name)).size, 0);
  assert.ok(bytes <= MAX_DOWNLOAD_BYTES, `${bytes} bytes`);
});

test("a black picture would not pass for the world", () => {
  assert.ok(!showsWorld(execFileSync("convert", ["-size", "900x540", "xc:black", "png:-"])));
});

test("the link leads to a world that is drawn, and a click locks the pointer", async () => {
  await ann.page.addInitScript(HIDEABLE);
  mouse = await ann.knock(server.link, "ann");
  await ann.untilPlaying();
  // The camera is over her right shoulder, and so looks along the middle of these cells.
  await server.admin("teleport ann 201.4 0 202");
  await until("the native client sees her", () => seen.players.ann?.[0] > 200);
  if (!(await isLocked())) await click();
  await until("the pointer is locked", isLocked);
  await until("the world is drawn", async () => showsWorld(await screenshot("arrived")));
});

test("she runs, builds and edits with no correction, and the native client sees it", async () => {
  const { corrections } = await ann.freshStats();
  await ann.page.keyboard.down("KeyW");
  await until("she has run north", () => seen.players.ann[2] < 192);
  await ann.page.keyboard.up("KeyW");
  await tap("KeyZ");
  await click();
  await until("a wall stands", () => seen.pieces.includes("wall"));
  await screenshot("wall");

  await tap("KeyF");
  await tap("KeyG");
  await click();
  await screenshot("editing");
  await tap("KeyG");
  await until("it has another shape", () => seen.pieces.some((shape) => shape !== "wall"));
  assert.ok(showsWorld(await screenshot("edited")));
  assert.equal((await ann.freshStats()).corrections, corrections);
});

test("crouching while she walks forwards trips no shortcut", async () => {
  await server.admin("teleport ann 210 0 182");
  await ann.page.evaluate(`addEventListener("keydown", (event) => {
    if (!event.defaultPrevented || event.ctrlKey) console.log("unguarded " + event.code);
  })`);
  await ann.page.keyboard.down("KeyQ");
  await ann.page.keyboard.down("KeyW");
  await until("she creeps", () => seen.players.ann[0] > 209 && seen.players.ann[2] < 180);
  await screenshot("crouching");
  await ann.page.keyboard.up("KeyW");
  await ann.page.keyboard.up("KeyQ");
  for (const key of ["F3", "Backspace", "Tab", "Tab"]) await tap(key);
  assert.deepEqual(
    ann.lines.filter((line) => line.startsWith("unguarded")),
    [],
  );
  await until("the pointer is locked again", isLocked);
});

test("she sweeps her aim over the native player, and hits", async () => {
  const health = seen.health;
  await tap("Digit1");
  await sleep(1000);
  // The first move after a lock only tells the browser where the mouse is.
  await ann.page.mouse.move(mouse.x + 1, mouse.y);
  await turn(-10, 2);
  for (let shots = 0; shots < 20 && seen.health === health; shots++) {
    await turn(1, RECOIL_DEGREES);
    await click();
    await sleep(600);
  }
  await screenshot("shot");
  assert.ok(seen.health < health);
});

test("she types and pastes a line of chat", async () => {
  await ann.page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await ann.page.evaluate(() => navigator.clipboard.writeText("pästed"));
  await tap("Enter");
  await until("the chat has the mouse", async () => !(await isLocked()));
  await ann.freshStats();
  await ann.page.keyboard.type("typed, ", { delay: 60 });
  await ann.freshStats();
  await ann.page.keyboard.press("Control+KeyV", { delay: 120 });
  await ann.freshStats();
  await screenshot("chat");
  await tap("Enter");
  await until("the native client hears her", () => seen.chat.length > 0);
  assert.deepEqual(seen.chat, ["ann: typed, pästed"]);
});

test("neither client has had a mismatch, and the page no fault", async () => {
  assert.deepEqual([(await ann.freshStats()).mismatches, seen.mismatches], [0, 0]);
  assert.deepEqual(ann.faults, []);
});

test("a hidden tab keeps its place", async () => {
  await setHidden(true);
  await sleep(15_000);
  assert.ok(seen.players.ann);
  await setHidden(false);
  await assertCanRun();
  assert.ok(!ann.lines.some((line) => line.includes("connection was lost")));
});

test("one that was hidden for long rejoins by itself", async () => {
  await setHidden(true);
  await until("it gives up", () => ann.lines.some((line) => line.includes("hidden for too long")));
  await until("she has left the world", () => !seen.players.ann);
  await setHidden(false);
  await until("she is back", () => seen.players.ann);
  await assertCanRun();
});

test("she rejoins by herself after the server has crashed", async () => {
  const losses = () => ann.lines.filter((line) => line.includes("connection was lost")).length;
  const before = losses();
  await server.crash();
  await until("the page notices", () => losses() > before);
  await ann.freshStats();
  await screenshot("rejoining");
  await server.start();
  await until("she is back", async () => /ann/.test(await server.admin("players")));
  await assertCanRun();
});

test("losing the pointer opens the menu, where she adds a password", async () => {
  // As the browser does on Escape, which it keeps from the page.
  await ann.page.evaluate(() => document.exitPointerLock());
  await ann.freshStats();
  /** @type {(x: number, y: number) => Promise<void>} */
  const press = async (x, y) => {
    await ann.page.mouse.move(x, y);
    await ann.freshStats();
    await click();
    await ann.freshStats();
  };
  await screenshot("menu");
  await press(120, 222);
  await press(300, 100);
  await ann.page.keyboard.type(PASSWORD, { delay: 30 });
  await screenshot("account");
  await press(260, 130);
  await until("the key is gone", () => ann.page.evaluate(() => localStorage["key of ann"] === ""));

  await ann.open(server.link);
  await ann.page.getByLabel("Password").fill(PASSWORD);
  await ann.page.keyboard.press("Enter");
  await ann.untilPlaying();
});
