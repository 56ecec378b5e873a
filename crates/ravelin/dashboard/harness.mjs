// Starts and stops the server and the browser for the test.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import puppeteer from "puppeteer-core";

/** Generous, for a debug build on a busy machine. Nothing waits this long unless it fails. */
export const PATIENCE_MS = 90_000;

/** @param {number} bots */
export async function startServer(bots) {
  const binary = process.env.RAVELIN_BIN;
  if (!binary) throw new Error("set RAVELIN_BIN to the path of the ravelin binary");
  const data = mkdtempSync(join(tmpdir(), "ravelin-dashboard-"));
  const listen = ["--listen", "127.0.0.1:0", "--admin-listen", "127.0.0.1:0"];
  const words = ["serve", "--data", data, ...listen, "--bots", `${bots}`, "--view-rings", "2"];
  // Standard input is the server's console, so it stays open.
  const server = spawn(binary, words, { stdio: ["pipe", "pipe", "inherit"] });
  const ended = once(server, "exit").then(
    ([code, signal]) => new Error(`the server ended with ${signal ?? code}`),
    (error) => error,
  );
  const stop = async () => {
    server.kill("SIGKILL");
    await ended;
    rmSync(data, { recursive: true, force: true });
  };
  try {
    /** @type {string} */
    const url = await new Promise((resolve, reject) => {
      createInterface(server.stdout).on("line", (line) => {
        const found = /^dashboard: (http:\/\/127\.0\.0\.1:\d+\/\?token=\S+)/.exec(line);
        if (found) resolve(found[1]);
      });
      ended.then(reject);
      setTimeout(reject, PATIENCE_MS, new Error("the server printed no dashboard line")).unref();
    });
    return { url, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

export function startBrowser() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const executablePath =
    process.env.CHROMIUM ?? folders.map((it) => join(it, "chromium")).find(existsSync);
  if (!executablePath) throw new Error("install chromium, or set CHROMIUM to its path");
  const args = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-component-update",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
  ];
  // Chromium's sandbox does not start as root.
  if (process.getuid?.() === 0) args.push("--no-sandbox");
  const defaultViewport = { width: 1440, height: 900 };
  return puppeteer.launch({ executablePath, args, defaultViewport, timeout: PATIENCE_MS });
}

/** @param {string} what @param {() => Promise<unknown>} holds */
export async function until(what, holds) {
  const deadline = Date.now() + PATIENCE_MS;
  while (!(await holds())) {
    if (Date.now() > deadline) throw new Error(`gave up waiting until ${what}`);
    await new Promise((resolve) => setTimeout(resolve, 150));
  }
}
