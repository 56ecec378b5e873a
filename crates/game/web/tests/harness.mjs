// Starts and stops servers and browsers for the tests. Everything is on loopback.

import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { chromium } from "playwright-core";

/** Generous, for drawing in software on a busy machine. Nothing waits this long unless it fails. */
export const PATIENCE_MS = 120_000;

const run = promisify(execFile);

/** @param {string} name */
export function setting(name) {
  const value = process.env[name];
  if (!value) throw new Error(`${name} is not set; run these tests with scripts/check-web`);
  return value;
}

/**
 * @param {string} what
 * @param {() => unknown} holds
 */
export async function until(what, holds) {
  const deadline = Date.now() + PATIENCE_MS;
  while (!(await holds())) {
    if (Date.now() > deadline) throw new Error(`gave up waiting until ${what}`);
    await sleep(50);
  }
}

/** `ravelin serve` or `ravelin hub`, on a folder of its own. */
export class Server {
  folder = mkdtempSync(join(tmpdir(), "ravelin-web-"));
  data = join(this.folder, "data");
  link = "";
  /** @type {import("node:child_process").ChildProcess | undefined} */
  #process;

  /**
   * @param {string} content TOML for a mod.
   * @param {string[]} words The verb, and any flags of the test's own.
   */
  constructor(content, words = ["serve", "--view-rings", "2"]) {
    const mod = join(this.folder, "mod");
    mkdirSync(mod);
    writeFileSync(join(mod, "rules.toml"), content);
    this.words = [...words, "--data", this.data, "--content", mod, "--web", setting("RAVELIN_WEB")];
  }

  /** After a crash, it takes the port that it had. */
  async start() {
    const listen = `127.0.0.1:${this.link ? new URL(this.link).port : 0}`;
    // Standard input is the server's console, so it stays open.
    const child = spawn(setting("RAVELIN_BIN"), [...this.words, "--listen", listen]);
    this.#process = child;
    let log = "";
    child.stderr.on("data", (text) => {
      log += text;
    });
    let isReady = false;
    createInterface(child.stdout).on("line", (line) => {
      this.link = line.match(/^link for browsers: (.*)/)?.[1] ?? this.link;
      isReady ||= line.startsWith(this.words.includes("--no-hub") ? "listening" : "invite: ");
    });
    await until("the server has started", () => {
      if (child.exitCode !== null) throw new Error(log);
      return isReady;
    });
    return this;
  }

  /** @param {string} line */
  async admin(line) {
    const words = ["admin", "--data", this.data, ...line.split(" ")];
    return (await run(setting("RAVELIN_BIN"), words)).stdout.trim();
  }

  async crash() {
    const child = this.#process;
    if (child?.kill("SIGKILL")) await once(child, "exit");
  }

  async remove() {
    await this.crash();
    rmSync(this.folder, { recursive: true, force: true });
  }
}

export function startBrowser() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const executablePath =
    process.env.CHROMIUM ?? folders.map((folder) => join(folder, "chromium")).find(existsSync);
  if (!executablePath) throw new Error("install chromium, or set CHROMIUM to its path");
  const args = [
    "--use-angle=swiftshader",
    "--enable-unsafe-swiftshader",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
  ];
  return chromium.launch({ executablePath, args, timeout: PATIENCE_MS });
}

/**
 * @typedef {object} Stats What the game prints each second, with `stats` in its address.
 * @property {boolean} playing
 * @property {number} corrections
 * @property {number} mismatches
 * @property {number} download_bytes
 * @property {number[]} position
 */

/** One person's browser, with its own storage. */
export class Player {
  /** @type {string[]} What the page has written to its console. */
  lines = [];
  /** @type {string[]} Exceptions, and breaches of the page's security policy. */
  faults = [];
  /** @type {Stats | undefined} */
  stats;

  /** @param {import("playwright-core").Page} page */
  constructor(page) {
    this.page = page;
    page.setDefaultTimeout(PATIENCE_MS);
    page.on("dialog", (dialog) => dialog.accept());
    page.on("pageerror", (error) => this.faults.push(String(error)));
    page.on("console", (message) => {
      const line = message.text();
      if (process.env.SHOW_CONSOLE) console.log(line);
      if (line.startsWith("{")) this.stats = JSON.parse(line);
      else this.lines.push(line);
      if (line.includes("Content Security Policy")) this.faults.push(line);
    });
  }

  /** @param {import("playwright-core").Browser} browser */
  static async arrive(browser) {
    // As if they had clicked through the warning about the hub's own certificate.
    const options = { ignoreHTTPSErrors: true, viewport: { width: 900, height: 540 } };
    return new Player(await (await browser.newContext(options)).newPage());
  }

  /** @param {string} link */
  async open(link) {
    await this.page.goto("about:blank");
    this.stats = undefined;
    await this.page.goto(link.replace("/play", "/play?stats"));
  }

  /**
   * @param {string} link
   * @param {string} name
   * @returns {Promise<{x: number, y: number}>} Where that has left the mouse.
   */
  async knock(link, name) {
    await this.open(link);
    await this.page.getByLabel("Your name").fill(name);
    const play = this.page.getByRole("button", { name: "Play" });
    const box = await play.boundingBox();
    if (!box) throw new Error("the page shows no Play button");
    await play.click();
    return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
  }

  untilPlaying() {
    return until("the player is in the world", () => this.stats?.playing);
  }

  /** @returns {Promise<Stats>} Figures from after this call. */
  async freshStats() {
    this.stats = undefined;
    await until("the game reports", () => this.stats);
    return /** @type {Stats} */ (/** @type {unknown} */ (this.stats));
  }

  /** @returns {Promise<string>} The message that the page shows, once it shows one. */
  problem() {
    return this.page.locator("#problem:visible").innerText();
  }

  leave() {
    return this.page.context().close();
  }
}
