// Drives the real server's dashboard in headless Chromium. The steps share one page, in order.
// DASHBOARD_SHOT names a JPEG to save, after DASHBOARD_BOTS bots have built for DASHBOARD_LINGER_S.

import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { PATIENCE_MS, startBrowser, startServer, until } from "./harness.mjs";

const { DASHBOARD_BOTS = 6, DASHBOARD_LINGER_S = 0, DASHBOARD_SHOT } = process.env;
const HTML = '<img src=x onerror="window.pwned=1"><b>hi</b>';

/** @type {Awaited<ReturnType<typeof startServer>>} */
let server;
/** @type {import("puppeteer-core").Browser} */
let browser;
/** @type {import("puppeteer-core").Page} */
let page;
/** @type {string[]} */
const complaints = [];

/** @param {string} selector */
const texts = (selector) => page.$$eval(selector, (all) => all.map((it) => it.textContent ?? ""));

/** @param {string} selector @param {string} text */
const shows = (selector, text) =>
  until(`${selector} shows ${text}`, async () =>
    (await texts(selector)).some((it) => it.includes(text)),
  );

/** Types a command, and returns whether it was accepted. @param {string} line */
async function command(line) {
  await page.type("#line", `${line}\n`);
  await shows("#answers li:last-child b", line);
  return !(await page.$("#answers .refused:last-child"));
}

/**
 * A grid of a canvas's pixels, as [r, g, b, a].
 * @param {string} id @param {number[]} [area] X, z and side in metres, in the map's first view.
 */
const pixels = (id, area) =>
  page.$eval(
    `canvas#${id}`,
    (canvas, area) => {
      const { width, height } = canvas;
      const [x, z, side] = (area ?? []).map((metres) => (metres * width) / 400);
      const from = area ? [width / 2 + x, height / 2 + z, side, side] : [0, 0, width, height];
      const pen = /** @type {CanvasRenderingContext2D} */ (
        document.createElement("canvas").getContext("2d")
      );
      pen.drawImage(canvas, from[0], from[1], from[2], from[3], 0, 0, 64, 64);
      const { data } = pen.getImageData(0, 0, 64, 64);
      return Array.from({ length: 64 * 64 }, (_, i) => [...data.subarray(4 * i, 4 * i + 4)]);
    },
    area,
  );

/**
 * Bots change a little of the map all the time, so a third of it must change.
 * @param {() => Promise<unknown>} act @param {number[]} [area]
 */
async function changes(act, area) {
  const old = await pixels("ground", area);
  await act();
  await until("the map changes", async () => {
    const now = await pixels("ground", area);
    const differing = now.filter((it, i) => it[3] === 255 && String(it) !== String(old[i]));
    return differing.length > now.length / 3;
  });
}

async function goHome() {
  await page.click("#home");
  await shows("#place", "Centre · x 0 · z 0");
  await until("the map is whole", async () => (await pixels("ground")).every((it) => it[3] > 250));
}

async function assertNoInjection() {
  assert.deepEqual(await texts("img, li b *, li span *, #players span *"), []);
  assert.equal(await page.evaluate(() => "pwned" in window), false);
}

describe("the dashboard", () => {
  before(async () => {
    server = await startServer(Number(DASHBOARD_BOTS));
    browser = await startBrowser();
    page = await browser.newPage();
    page.setDefaultTimeout(PATIENCE_MS);
    page.on("console", (it) => it.type() === "error" && complaints.push(it.text()));
    page.on("pageerror", (error) => complaints.push(String(error)));
    await page.evaluateOnNewDocument(() =>
      addEventListener("securitypolicyviolation", (it) => console.error(it.violatedDirective)),
    );
    await page.goto(server.url);
  });

  after(() => Promise.all([browser?.close(), server?.stop()]));

  test("is refused without the token", async () => {
    for (const path of ["/", "/?token=wrong", "/api/state"]) {
      const reply = await fetch(new URL(path, server.url));
      assert.equal(reply.status, 401, path);
      assert.doesNotMatch(await reply.text(), /<canvas|"players"/);
    }
  });

  test("lists the bots, and centres on one that is clicked", async () => {
    await shows("#players", "bot-1");
    await shows("#players", "bot-2");
    await page.click("#players button");
    await shows("#place", "Following bot-");
  });

  test("draws a map that can be dragged and zoomed", async () => {
    await goHome();
    assert.ok(new Set((await pixels("ground")).map(String)).size > 50);
    await changes(async () => {
      await page.mouse.move(400, 300);
      await page.mouse.down();
      await page.mouse.move(600, 400, { steps: 4 });
      await page.mouse.up();
    });
    assert.match((await texts("#place"))[0], /x -\d+ · z -\d+/);
    await changes(() => page.mouse.wheel({ deltaY: -300 }));
    await changes(() => page.click("#zoom-out"));
    await changes(() => page.click("#zoom-in"));
  });

  test("shows a crater and a building made from the console", async () => {
    await goHome();
    const earth = async () =>
      (await pixels("ground", [4, 4, 12])).filter(([r, g, b]) => r > 1.5 * g && g > b).length;
    const undug = await earth();
    assert.ok(await command("crater 10 10 8 3"));
    await until("the crater shows", async () => (await earth()) > undug + 200);
    // Pieces need support, so the tower is tall enough to meet the ground at any height.
    const fill = async () => assert.ok(await command("fill -12 -8 6 3 30 3"));
    await changes(fill, [-48, 24, 12]);
  });

  test("recalls commands with the arrow keys", async () => {
    await page.focus("#line");
    const keys = /** @type {const} */ (["ArrowUp", "ArrowUp", "ArrowDown", "ArrowDown"]);
    const recalled = [];
    for (const key of keys) {
      await page.keyboard.press(key);
      recalled.push(await page.$eval("input#line", (it) => it.value.split(" ")[0]));
    }
    assert.deepEqual(recalled, ["fill", "crater", "fill", ""]);
  });

  test("draws both charts", async () => {
    // The grid and the labels are grey; only the series have colour.
    const coloured = (/** @type {number[]} */ [r, g, b, a]) =>
      a > 30 && Math.max(r, g, b) - Math.min(r, g, b) > 70;
    for (const id of ["tick-chart", "traffic-chart"]) {
      await until(`${id} has a curve`, async () => (await pixels(id)).some(coloured));
    }
  });

  test("poses for a screenshot", { skip: !DASHBOARD_SHOT }, async () => {
    await sleep(1000 * Number(DASHBOARD_LINGER_S));
    await command("say Welcome to Ravelin");
    await command("status");
    await shows("#chat", "Welcome");
    await page.screenshot({ path: DASHBOARD_SHOT, type: "jpeg", quality: 88 });
  });

  test("marks a refused command", async () => {
    assert.equal(await command("no-such-command"), false);
  });

  test("shows HTML in chat as text", async () => {
    assert.ok(await command(`say ${HTML}`));
    await shows("#chat span", HTML);
    await assertNoInjection();
  });

  test("shows HTML in a name as text", async () => {
    // The server allows no such name, so it is put into the replies on their way in.
    await page.evaluate((name) => {
      const realFetch = window.fetch;
      window.fetch = async (path, options) => {
        const reply = await realFetch(path, options);
        if (path !== "api/state") return reply;
        const state = await reply.json();
        state.players.push({ name, x: 0, z: 0, yaw_deg: 0, health: 1, level: 1, rtt_ms: 1 });
        state.chat.push({ number: 1e9, from: name, text: "hello" });
        return new Response(JSON.stringify({ ...state, trouble: name }));
      };
    }, HTML);
    for (const selector of ["#players span", "#chat b", "#warning"]) await shows(selector, HTML);
    await assertNoInjection();
  });

  test("logs no error and breaks no policy", () => assert.deepEqual(complaints, []));

  test("warns when the server is gone", async () => {
    await server.stop();
    await shows("#warning", "Connection lost");
  });
});
