// A real server, a player on the real `ssh`, and a visitor in Chromium. Every wait is on a condition.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

/** @import { ChildProcess } from "node:child_process" */
/** @import { Browser, BrowserContextOptions, Page } from "playwright-core" */
/** @typedef {Record<string, any>} JsonEvent */

const TARGET = resolve(process.env.CARGO_TARGET_DIR ?? fileURLToPath(new URL("../../target", import.meta.url)));
/** How long any wait may take, in milliseconds. Only a failing test waits this long. */
const PATIENCE = Number(process.env.PARLOR_TEST_PATIENCE ?? 45_000);

/** @type {Record<"desktop" | "phone" | "sideways", BrowserContextOptions>} */
export const DEVICES = {
  desktop: { viewport: { width: 1280, height: 720 }, permissions: ["clipboard-read", "clipboard-write"] },
  phone: { viewport: { width: 390, height: 720 }, deviceScaleFactor: 2, isMobile: true, hasTouch: true },
  sideways: { viewport: { width: 800, height: 350 }, deviceScaleFactor: 2, isMobile: true, hasTouch: true },
};

/**
 * @template T
 * @param {() => T | Promise<T>} find
 * @param {() => string | Promise<string>} complain Says what was there instead.
 * @returns {Promise<NonNullable<T>>}
 */
export async function eventually(find, complain) {
  for (const deadline = Date.now() + PATIENCE; Date.now() < deadline; await sleep(25)) {
    const found = await find();
    if (found) return found;
  }
  throw new Error(`timed out waiting for ${await complain()}`);
}

/** @returns {Promise<Browser>} */
export function launchChromium() {
  const executablePath = execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
  return chromium.launch({ executablePath, args: ["--disable-gpu"] });
}

export class Server {
  folder = mkdtempSync(join(tmpdir(), "parlor-"));
  ssh = "127.0.0.1:0";
  web = "127.0.0.1:0";
  /** @type {ChildProcess | null} */
  #process = null;

  get url() {
    return `http://${this.web}`;
  }

  /** Starts it, on the same ports if it has run before. */
  async start() {
    const options = ["--dir", this.folder, "--listen", this.ssh, "--web", this.web, "--unlimited", "127.0.0.1"];
    const server = spawn(join(TARGET, "debug/parlor"), ["serve", ...options, "--log-level", "error"], {
      stdio: ["ignore", "pipe", "inherit"],
    });
    this.#process = server;
    let greeting = "";
    server.stdout.on("data", (text) => (greeting += text));
    server.on("error", (error) => (greeting += error.message));
    const addresses = /listening on (\S+)\nweb on http:\/\/(\S+)\n/;
    [, this.ssh, this.web] = await eventually(() => greeting.match(addresses), () => `the server: ${greeting}`);
  }

  /** @param {NodeJS.Signals} signal */
  async stop(signal) {
    const server = this.#process;
    // A process that has ended, or never began, sends no further `exit`.
    if (server?.pid && server.exitCode === null && server.kill(signal)) await once(server, "exit");
  }

  async remove() {
    await this.stop("SIGKILL");
    rmSync(this.folder, { recursive: true });
  }
}

/** A player with a key, who speaks JSON over the real `ssh`. */
export class SshPlayer {
  /** @type {JsonEvent[]} */
  #unread = [];
  /** @type {JsonEvent} The latest. */
  state = {};
  #process;

  /**
   * @param {Server} server
   * @param {string} name
   */
  constructor(server, name) {
    const key = join(server.folder, name);
    execFileSync("sh", ["-c", 'test -f "$0" || ssh-keygen -q -t ed25519 -N "" -f "$0"', key]);
    const settings = ["IdentitiesOnly=yes", "StrictHostKeyChecking=no", "UserKnownHostsFile=/dev/null", "LogLevel=quiet"];
    const options = ["-F", "none", "-T", "-i", key, ...settings.flatMap((setting) => ["-o", setting])];
    this.#process = spawn("ssh", [...options, `ssh://${name}@${server.ssh}`, "lobby --json"]);
    createInterface(this.#process.stdout).on("line", (line) => {
      const event = JSON.parse(line);
      this.#unread.push(event);
      if (event.event === "state") this.state = event;
    });
  }

  /** @param {string} line */
  send(line) {
    this.#process.stdin.write(`${line}\n`);
  }

  /**
   * Passes over events until one fits.
   * @param {string} type
   * @param {(event: JsonEvent) => boolean} [fits]
   * @returns {Promise<JsonEvent>}
   */
  event(type, fits = () => true) {
    const next = () => {
      const index = this.#unread.findIndex((event) => event.event === type && fits(event));
      return this.#unread.splice(0, index + 1).pop();
    };
    return eventually(next, () => `${type}, after ${JSON.stringify(this.#unread.slice(-3))}`);
  }

  /**
   * @param {string} line
   * @returns {Promise<JsonEvent>} The answer, which has a code to share.
   */
  share(line) {
    this.send(line);
    return this.event("ok", (answer) => "url" in answer);
  }
}

export class Visitor {
  /** @type {string[]} Errors of the script, and breaches of its content security policy. */
  errors = [];

  /**
   * @param {Page} page
   * @param {keyof typeof DEVICES} device
   */
  constructor(page, device) {
    this.page = page;
    this.device = device;
    this.usesTouch = device !== "desktop";
    page.setDefaultTimeout(PATIENCE);
    page.on("pageerror", (error) => this.errors.push(error.message));
    page.on("console", (message) => /Security Policy/.test(message.text()) && this.errors.push(message.text()));
  }

  /** @returns {Promise<string[]>} */
  rows() {
    return this.page.locator("#words div").allTextContents();
  }

  /** @returns {Promise<boolean>} False while the grid has yet to follow a change of size, as when a field closes. */
  #hasSettled() {
    return this.page.evaluate(() => {
      const [board, grid, row] = ["#board", "canvas", "#words div"].map(
        (selector) => document.querySelector(selector)?.getBoundingClientRect().height ?? 0);
      return grid <= board + 0.5 && board < grid + row + 0.5;
    });
  }

  /**
   * @param {string | RegExp} pattern
   * @returns {Promise<{ column: number, row: number }>} Where it starts, in a row that has no wide symbols before it.
   */
  find(pattern) {
    const place = async () => {
      if (!(await this.#hasSettled())) return null;
      const columns = (await this.rows()).map((row) => (typeof pattern === "string" ? row.indexOf(pattern) : row.search(pattern)));
      const row = columns.findIndex((column) => column >= 0);
      return row < 0 ? null : { column: columns[row], row };
    };
    return eventually(place, async () => `${pattern} on:\n${(await this.rows()).join("\n")}`);
  }

  /**
   * Taps or clicks a cell.
   * @param {{ column: number, row: number }} cell
   */
  async touch({ column, row }) {
    const [x, y] = await this.page.evaluate(([column, row]) => {
      const box = document.querySelector("#words")?.children[row].getBoundingClientRect() ?? new DOMRect();
      return [box.x + ((column + 0.5) * box.height) / 2, box.y + box.height / 2];
    }, [column, row]);
    await (this.usesTouch ? this.page.touchscreen.tap(x, y) : this.page.mouse.click(x, y));
  }

  /** @param {string | RegExp} pattern */
  async choose(pattern) {
    await this.touch(await this.find(pattern));
  }

  /** @param {string} name One of the page's own buttons. */
  async press(name) {
    const button = this.page.getByRole("button", { name, exact: true });
    await (this.usesTouch ? button.tap() : button.click());
  }

  /** @param {string} text Goes into the game's text field as an input method would put it, followed by Enter. */
  async enter(text) {
    if (this.usesTouch) await this.page.locator("#line input").tap();
    await this.page.keyboard.insertText(text);
    await (this.usesTouch ? this.press("Send") : this.page.keyboard.press("Enter"));
  }

  /** @param {string} name */
  async screenshot(name) {
    await this.page.screenshot({ path: join(TARGET, "screenshots", `${this.device}-${name}.png`) });
  }
}
