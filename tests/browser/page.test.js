// The page in headless Chromium, on a desktop and on an emulated phone, against a player on SSH.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, before, test } from "node:test";
import { DEVICES, Server, SshPlayer, Visitor, eventually, launchChromium } from "./support.js";

/** @import { JsonEvent } from "./support.js" */
/** @typedef {{ column: number, row: number }} Cell */
/** @typedef {{ server: Server, ann: SshPlayer, visitor: Visitor }} Scene */

/** How long a tap has to take effect before it is repeated, in milliseconds. */
const TAP_AGAIN_AFTER = 1000;

/** @type {import("playwright-core").Browser} */
let browser;
before(async () => (browser = await launchChromium()));
after(() => browser.close());

/**
 * A test with a server, a player and a browser profile of its own.
 * @param {keyof typeof DEVICES} device
 * @param {string} name
 * @param {(scene: Scene) => Promise<void>} run
 */
function on(device, name, run) {
  test(`${device}: ${name}`, async () => {
    const server = new Server();
    const context = await browser.newContext(DEVICES[device]);
    try {
      await server.start();
      const visitor = new Visitor(await context.newPage(), device);
      await run({ server, ann: new SshPlayer(server, "ann"), visitor });
      assert.deepEqual(visitor.errors, []);
    } finally {
      await context.close();
      await server.remove();
    }
  });
}

/**
 * Follows a link as a newcomer, and gives a name.
 * @param {Visitor} visitor
 * @param {string} url
 */
async function arrive(visitor, url) {
  await visitor.page.goto(url);
  await visitor.find("What is your name?");
  await visitor.enter("bea");
}

/**
 * Touches a cell until something holds. The game ignores a tap for a moment after the screen has changed by itself.
 * @param {Visitor} visitor
 * @param {Cell} cell
 * @param {() => boolean | Promise<boolean>} holds
 */
async function touchUntil(visitor, cell, holds) {
  let touchedAt = 0;
  await eventually(async () => {
    if (await holds()) return true;
    if (Date.now() < touchedAt + TAP_AGAIN_AFTER) return false;
    await visitor.touch(cell);
    touchedAt = Date.now();
  }, async () => `a touch at ${JSON.stringify(cell)} to work on:\n${(await visitor.rows()).join("\n")}`);
}

/**
 * @param {Visitor} visitor
 * @returns {Promise<(edge: string) => Cell>} The middle of each line of the Dots and Boxes board that is shown now.
 */
async function locateEdges(visitor) {
  const first = await visitor.find(/(?<= 1 {2})[●◆]/);
  const second = await visitor.find(/(?<= 2 {2})[●◆]/);
  const pitch = second.row - first.row;
  return (edge) => {
    const [x1, y1, x2, y2] = [..."a1a1"].map((zero, index) => edge.charCodeAt(index) - zero.charCodeAt(0));
    return { column: first.column + pitch * (x1 + x2), row: first.row + Math.floor((pitch * (y1 + y2)) / 2) };
  };
}

const SMALL_BOARD_EDGES = "a1b1 b1c1 a2b2 b2c2 a3b3 b3c3 a1a2 a2a3 b1b2 b2b3 c1c2 c2c3".split(" ");

/**
 * For each game's terms: where the visitor touches in each position, and what the SSH player answers.
 * @type {Record<string, { look: (visitor: Visitor) => Promise<(state: JsonEvent) => Cell>, reply: (state: JsonEvent) => string }>}
 */
const GAMES = {
  tictactoe: {
    async look(visitor) {
      const patterns = [/1(?= +[│┃] +2)/, /(?<=[│┃] +)2(?= +[│┃] +3)/, /(?<=2 +[│┃] +)3/];
      const topRow = await Promise.all(patterns.map((pattern) => visitor.find(pattern)));
      return (state) => topRow[state.moves.length / 2];
    },
    reply: (state) => state.legal.at(-1),
  },
  "dots --size 2x2": {
    async look(visitor) {
      const middleOf = await locateEdges(visitor);
      return (state) => middleOf(SMALL_BOARD_EDGES.filter((edge) => !state.moves.includes(edge))[0]);
    },
    reply: (state) => state.legal.at(-1),
  },
  four: {
    async look(visitor) {
      const firstColumn = await visitor.find(/1(?=\W+2\W+3\W+4\W+5)/);
      return () => firstColumn;
    },
    reply: () => "7",
  },
  three: {
    async look(visitor) {
      const discardAndDraw = [await visitor.find("[1]"), await visitor.find("[H]")];
      return (state) => discardAndDraw[state.moves.length % 2];
    },
    /** Keeps cards of one rank together, so that the game soon ends. */
    reply({ legal, view: { hand, revealed } }) {
      /** @type {(card: string) => number} */
      const alike = (card) => hand.filter((/** @type {string | null} */ other) => other?.[0] === card[0]).length;
      if (legal.includes("h")) return legal.includes("r") && alike(revealed) > 0 ? "r" : "h";
      const counts = hand.map(alike);
      return String(1 + counts.indexOf(Math.min(...counts)));
    },
  },
};

/**
 * Plays the match in which the visitor has the first move to its end.
 * @param {Scene} scene
 * @param {string} terms
 */
async function playOut({ ann, visitor }, terms) {
  await visitor.find("Your turn");
  assert.match(await visitor.page.title(), /Your turn/);
  await ann.event("state", (state) => state.status === "playing" && terms.startsWith(state.game));
  const cellFor = await GAMES[terms].look(visitor);
  while (ann.state.status === "playing") {
    const { state } = ann;
    const hasMoved = () => ann.state.moves.length > state.moves.length;
    if (state.moves.length === 4) await visitor.screenshot(state.game);
    if (state.turn === state.you) {
      ann.send(`move ${GAMES[terms].reply(state)}`);
      await eventually(hasMoved, () => `ann's move in ${JSON.stringify(state)}`);
    } else {
      await touchUntil(visitor, cellFor(state), hasMoved);
    }
  }
  await visitor.find("Play again?");
  await visitor.screenshot(`${ann.state.game}-over`);
}

for (const device of /** @type {const} */ (["desktop", "phone"])) {
  on(device, "follows a link to each game, and plays it to its end", async (scene) => {
    for (const terms of Object.keys(GAMES)) {
      const { url } = await scene.ann.share(`open ${terms} --first them --to 1`);
      await (terms === "tictactoe" ? arrive(scene.visitor, url) : scene.visitor.page.goto(url));
      await playOut(scene, terms);
      assert.deepEqual([...scene.ann.state.players].sort(), ["ann", "bea"]);
      scene.ann.send("lobby");
    }
  });

  on(device, "enters a tournament by its link", async ({ ann, visitor }) => {
    const { url, code } = await ann.share("tournament create tictactoe --format arena");
    await arrive(visitor, url);
    await visitor.find("You are in as bea");
    await visitor.screenshot("tournament");
    ann.send(`join ${code}`);
    ann.send(`tournament start ${code}`);
    assert.ok((await ann.event("state")).players.includes("bea"));
    await visitor.find(/Esc.* menu/);
  });

  on(device, "keeps its seat through a reload, a restart and a crash", async ({ server, ann, visitor }) => {
    await arrive(visitor, (await ann.share("open four --first them")).url);
    await visitor.find("Your turn");
    await visitor.page.reload();
    await visitor.find("Your turn");
    for (const signal of /** @type {const} */ (["SIGTERM", "SIGKILL"])) {
      await server.stop(signal);
      await visitor.page.getByText("Connecting again").waitFor();
      await server.start();
      await visitor.page.getByText("Connecting again").waitFor({ state: "hidden" });
    }
    const annAgain = new SshPlayer(server, "ann");
    annAgain.send("resume");
    await playOut({ server, ann: annAgain, visitor }, "four");
  });

  on(device, "chats in Chinese and with emoji, and markup stays text", async ({ ann, visitor }) => {
    await arrive(visitor, (await ann.share("open tictactoe --first them")).url);
    await touchUntil(visitor, await visitor.find("tap to chat"), async () => (await visitor.rows()).join().includes("Say something"));
    if (visitor.usesTouch) {
      // A phone's keyboard rewrites what it has composed.
      await visitor.page.locator("#line input").fill("nihao");
      await visitor.find("nihao");
      await visitor.page.locator("#line input").fill("");
    }
    await visitor.enter("你好 👋🏽 again");
    assert.equal((await ann.event("chat")).text, "你好 👋🏽 again");
    ann.send("say 好棋 🎉 <img src=x>");
    await visitor.find("好棋 🎉 <img src=x>");
    assert.equal(await visitor.page.locator("img").count(), 0);
    assert.equal(await visitor.page.locator("#line input").inputValue(), "");
    await visitor.screenshot("chat");
  });
}

on("sideways", "plays a game to its end", async (scene) => {
  await arrive(scene.visitor, (await scene.ann.share("open four --first them")).url);
  await playOut(scene, "four");
  await touchUntil(scene.visitor, await scene.visitor.find("Y Yes"), async () => (await scene.visitor.rows()).join().includes("offered"));
});

on("sideways", "keeps the row for chat legible and in view above the keyboard", async ({ ann, visitor }) => {
  await arrive(visitor, (await ann.share("open tictactoe --first them")).url);
  await touchUntil(visitor, await visitor.find("tap to chat"), async () => (await visitor.rows()).join().includes("Say something"));
  await visitor.page.setViewportSize({ width: 800, height: 150 });
  await visitor.page.locator("#line input").fill("good luck");
  const isLegible = async () => {
    if ((await visitor.rows()).length > 16) return false;
    const row = await visitor.page.locator("#words div", { hasText: "good luck" }).boundingBox();
    const room = await visitor.page.locator("#board").boundingBox();
    return row && room && row.height >= 12 && row.y >= room.y && row.y + row.height <= room.y + room.height + 0.5;
  };
  await eventually(isLegible, async () => `a legible row on:\n${(await visitor.rows()).join("\n")}`);
  await visitor.screenshot("keyboard");
});

on("phone", "aims first on a dense board, and Back is Esc", async ({ ann, visitor }) => {
  await arrive(visitor, (await ann.share("open dots --size 8x8 --first them")).url);
  await visitor.find("Your turn");
  const middleOf = await locateEdges(visitor);
  await visitor.touch(middleOf("g7h7"));
  await visitor.find("g7h7");
  await visitor.screenshot("aiming");
  assert.deepEqual((await ann.event("state")).moves, []);
  await touchUntil(visitor, middleOf("g7h7"), () => ann.state.moves.length > 0);
  assert.deepEqual(ann.state.moves, ["g7h7"]);
  await visitor.page.evaluate(() => history.back());
  await visitor.find(/resign|abort/i);
});

on("desktop", "has keys, paste, a link to copy, and a first load under 60 KB", async ({ server, visitor }) => {
  const { page } = visitor;
  await page.goto(server.url);
  await visitor.find("quit");
  await visitor.screenshot("lobby");
  const bytes = await page.evaluate(() => {
    const loads = [...performance.getEntriesByType("navigation"), ...performance.getEntriesByType("resource")];
    return loads.reduce((sum, load) => sum + /** @type {PerformanceResourceTiming} */ (load).transferSize, 0);
  });
  assert.ok(bytes > 10_000 && bytes < 60_000, `${bytes} bytes`);
  assert.equal(await page.evaluate(() => document.cookie), "");

  await page.keyboard.type("/open ");
  await page.evaluate(() => navigator.clipboard.writeText("dots\n"));
  await page.keyboard.press("Control+v");
  await visitor.find("open dots");
  await page.keyboard.press("Enter");
  await visitor.find("What is your name?");
  await page.keyboard.press("Escape");
  await visitor.press("Copy link");
  await page.getByText("Copied.").waitFor();
  assert.match(await page.evaluate(() => navigator.clipboard.readText()), new RegExp(`^${server.url}/join/\\w{6}$`));
});

on("phone", "takes a real keyboard, also after a tap on a button", async ({ server, visitor }) => {
  const { page } = visitor;
  await page.goto(server.url);
  await visitor.find("Tic-Tac-Toe");
  await visitor.press("Back");
  await page.keyboard.type("/na");
  await visitor.find("/na");
  assert.ok(await page.locator("#line").isHidden());
  await page.keyboard.type("me xa");
  await visitor.find("/name xa");
  await visitor.press("Search");
  assert.equal(await page.locator("#line input").inputValue(), "name xa");
  await visitor.enter("ver");
  await visitor.find("You are now xaver.");
});

on("desktop", "has text mode, links to an account, and signs out in every tab", async ({ server, ann, visitor }) => {
  const { page } = visitor;
  await page.goto(server.url);
  await visitor.find("quit");
  await visitor.press("Options");
  await visitor.press("Text mode");
  const log = page.getByRole("log");
  await log.getByText("Welcome to Parlor").waitFor();
  ann.send("link");
  await visitor.enter(`link ${(await ann.event("ok", (answer) => "code" in answer)).code}`);
  await log.getByText("You are ann").waitFor();
  ann.send("say <b>hello</b>");
  await log.getByText("<b>hello</b>").waitFor();
  await visitor.screenshot("text");
  await visitor.enter("open tictactoe --first me");
  const [, table] = /\/join\/(\w+)/.exec(await log.getByText(/\/join\//).innerText()) ?? [];
  new SshPlayer(server, "bob").send(`join ${table}`);
  await eventually(async () => (await page.title()) === "Your turn · Parlor", () => "the turn in the title");
  await visitor.enter("abort");
  await eventually(async () => (await page.title()) === "Parlor", () => "the plain title");
  await eventually(async () => !(await page.context().cookies())[0].value.includes("-"), () => "the account's cookie");

  const otherTab = await page.context().newPage();
  await otherTab.goto(server.url);
  await otherTab.getByText("Welcome back to Parlor, ann").waitFor();
  for (const button of ["Options", "Sign out", "Sign out now"]) await visitor.press(button);
  for (const tab of [page, otherTab]) await tab.getByText(/You are signed out|no longer linked/).waitFor();
  assert.deepEqual(await page.context().cookies(), []);
});

on("desktop", "downloads the standings of a tournament", async ({ server, ann, visitor }) => {
  const { code } = await ann.share("tournament create tictactoe --format swiss");
  ann.send(`join ${code}`);
  await ann.event("ok", (answer) => "url" in answer);
  await visitor.page.goto(server.url);
  await visitor.find("quit");
  const downloading = visitor.page.waitForEvent("download");
  await visitor.page.keyboard.type(`/standings ${code} --csv\n`);
  const download = await downloading;
  assert.equal(download.suggestedFilename(), "standings.csv");
  assert.match(readFileSync(await download.path(), "utf8"), /"rank","name".*\r?\n"1","ann",/);
  await visitor.find("standings.csv among your downloads");
});
