// Joins the parts of the page: the grid or the lines of text mode, the buttons around them, and the connection.

import { Connection, post } from "./connection.js";
import { Grid } from "./grid.js";
import { KEYS, MirroredField, listenToKeyboard } from "./keyboard.js";
import { listenToPointer } from "./pointer.js";

/** @import { Download, Frame, Lines, Status } from "./protocol" */

const LOG_LINES = 1000;
const NEWS_MILLISECONDS = 2500;
/** How long a file is kept for the browser to save it. It may first ask where. */
const DOWNLOAD_MILLISECONDS = 60_000;
const SIGNED_OUT = "You are signed out.";

/**
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} kind
 * @returns {T}
 */
function find(selector, kind) {
  const element = document.querySelector(selector);
  if (element instanceof kind) return element;
  throw new Error(`the page has no ${selector}`);
}

const board = find("#board", HTMLElement);
const keys = find("#keys", HTMLTextAreaElement);
const log = find("#log", HTMLElement);
const line = find("#line", HTMLFormElement);
const lineInput = find("#line input", HTMLInputElement);
const news = find("#news", HTMLElement);
const copyButton = find("#copy", HTMLElement);
const linkForm = find("#link", HTMLFormElement);
const goodbye = find("#goodbye", HTMLElement);

const grid = new Grid(board, find("canvas", HTMLCanvasElement), find("#words", HTMLElement));
const otherTabs = new BroadcastChannel("signed-out");
let size = grid.fit();
let isText = false;
let usesTouch = matchMedia("(pointer: coarse)").matches;
/** @type {Status | null} */
let status = null;

const connection = new Connection({
  hello: () => ({ ...size, path: location.pathname, text: hasChosenText() }),
  show: (message) => ("text" in message ? showLines(message) : showFrame(message)),
  save,
  interrupted: (reason) => (news.textContent = `${reason || "The connection is lost."} Connecting again…`),
  ended: showEnd,
});
const mirror = new MirroredField(lineInput, (typed) => connection.type(typed));

/** @returns {boolean} */
function hasChosenText() {
  try {
    return localStorage.getItem("face") === "text";
  } catch {
    // A browser that blocks cookies blocks this too. The server then says that it needs one.
    return false;
  }
}

/** @param {string} typed Keys or clicks for the full screen. */
function act(typed) {
  mirror.acted();
  connection.type(typed);
}

/** @param {boolean} isTextNow */
function showFace(isTextNow) {
  if (news.textContent?.endsWith("…")) news.textContent = "";
  if (isText === isTextNow) return;
  isText = isTextNow;
  document.body.classList.toggle("text", isText);
  find("#switch", HTMLElement).textContent = isText ? "Show the board" : "Text mode";
  lineInput.value = "";
  lineInput.placeholder = isText ? "Type a command, such as help" : "Tap here to type";
  line.hidden = !isText;
  takeFocus();
}

function takeFocus() {
  if (isText) lineInput.focus();
  else if (!usesTouch) keys.focus();
  // A button that kept the focus would take the keys of a tablet's keyboard.
  else if (document.activeElement instanceof HTMLButtonElement) document.activeElement.blur();
}

/** @param {Frame} frame */
function showFrame(frame) {
  showFace(false);
  grid.apply(frame);
  if (frame.bell && navigator.userActivation?.hasBeenActive) navigator.vibrate?.(100);
  if (!frame.status) return;
  status = frame.status;
  document.title = status.title;
  copyButton.hidden = status.copy === null;
  copyButton.textContent = status.copy?.startsWith("http") ? "Copy link" : "Copy";
  if (status.path) setPath(status.path);
  mirror.show(status.field);
  showField();
}

/** Gives a finger a real field, while the game's own has the keyboard. */
function showField() {
  if (isText || !status) return;
  const wasHidden = line.hidden;
  line.hidden = status.field === null || !usesTouch;
  if (wasHidden && !line.hidden) lineInput.focus();
}

/** @param {Lines} lines */
function showLines(lines) {
  showText(lines.text);
  document.title = lines.your_turn ? "Your turn · Parlor" : "Parlor";
}

/**
 * @param {string} text
 * @param {string} [className]
 */
function showText(text, className = "") {
  showFace(true);
  setPath("/");
  for (const textContent of text.split("\n").filter(Boolean)) {
    log.append(Object.assign(document.createElement("p"), { textContent, className }));
  }
  while (log.childElementCount > LOG_LINES) log.firstElementChild?.remove();
  log.scrollTop = log.scrollHeight;
}

/** @param {Download} file */
function save({ name, text }) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MILLISECONDS);
}

/** @param {string} path */
function setPath(path) {
  if (path !== location.pathname) history.replaceState(history.state, "", path);
}

/**
 * @param {string} text
 * @param {boolean} wantsCode
 */
function showEnd(text, wantsCode) {
  grid.apply({ size: [0, 0], runs: [] });
  news.textContent = "";
  document.title = "Parlor";
  goodbye.textContent = text || "Goodbye!";
  linkForm.hidden = !wantsCode;
  find("#forget", HTMLElement).hidden = text === SIGNED_OUT;
  openDialog("#ended");
}

/** @param {string | null} selector The one dialog to leave open, if any. */
function openDialog(selector) {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  if (selector) find(selector, HTMLDialogElement).showModal();
  else takeFocus();
}

function connectAgain() {
  openDialog(null);
  void connection.open();
}

/** @param {string} text */
function flash(text) {
  news.textContent = text;
  setTimeout(() => news.textContent === text && (news.textContent = ""), NEWS_MILLISECONDS);
}

async function copy() {
  const text = status?.copy ?? "";
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    // A page without TLS has only the older way.
    keys.value = text;
    keys.select();
    const isCopied = document.execCommand("copy");
    keys.value = "";
    keys.blur();
    if (!isCopied) return flash("It could not be copied. Select the text instead.");
  }
  flash("Copied.");
}

function switchFace() {
  openDialog(null);
  if (isText && !hasChosenText()) {
    // It is the player's own setting that asks for text.
    connection.type("set face full\n");
    return;
  }
  localStorage.setItem("face", isText ? "full" : "text");
  void connection.open();
}

/** Leaves nothing of the player on the screen. */
function showSignedOut() {
  connection.forget();
  line.reset();
  linkForm.reset();
  log.replaceChildren();
  copyButton.hidden = true;
  status = null;
  showEnd(SIGNED_OUT, false);
}

async function signOut() {
  connection.close();
  const refusal = await post("/sign-out");
  if (refusal !== null) return showEnd(`You are not signed out yet. ${refusal || "The server cannot be reached."}`, false);
  otherTabs.postMessage(null);
  showSignedOut();
}

/** @type {Record<string, () => unknown>} */
const BUTTONS = {
  "#back": () => act(KEYS.Escape),
  "#search": () => (status?.field === null ? act("/") : showField()),
  "#copy": copy,
  "#open-menu": () => openDialog("#menu"),
  "#skip, #switch": switchFace,
  "#ask-sign-out": () => openDialog("#signing-out"),
  "#sign-out, #forget": signOut,
  "#again": connectAgain,
  ".close": () => openDialog(null),
};
for (const [selector, action] of Object.entries(BUTTONS)) {
  for (const button of document.querySelectorAll(selector)) button.addEventListener("click", action);
}
// Keys go on to the game after a click on one of its buttons.
for (const button of document.querySelectorAll("button.for-board")) button.addEventListener("click", takeFocus);
find("#ended", HTMLDialogElement).addEventListener("cancel", (event) => event.preventDefault());
otherTabs.onmessage = showSignedOut;

linkForm.addEventListener("submit", async (event) => {
  event.preventDefault();
  const refusal = await post("/link", find("#link input", HTMLInputElement).value);
  if (refusal === null) {
    linkForm.reset();
    connectAgain();
  } else {
    goodbye.textContent = refusal || "The server cannot be reached.";
  }
});

lineInput.addEventListener("input", () => isText || mirror.edited());
line.addEventListener("submit", (event) => {
  event.preventDefault();
  lineInput.focus();
  if (!isText) return act(KEYS.Enter);
  showText(lineInput.value, "typed");
  connection.type(`${lineInput.value}\n`);
  lineInput.value = "";
});

listenToKeyboard(keys, (typed) => {
  // A tablet has a real keyboard. The mirrored field would replace what is typed before it appears.
  usesTouch = false;
  act(typed);
});
listenToPointer(board, grid, act);
document.addEventListener("pointerdown", (event) => (usesTouch = event.pointerType !== "mouse"));
board.addEventListener("click", showField);
board.addEventListener("click", () => getSelection()?.isCollapsed && takeFocus());

// The browser's Back is Esc. Each tap or key puts one step in the history, so Back twice in a row still leaves the page.
for (const name of ["pointerup", "keydown"]) {
  addEventListener(name, () => history.state === null && !isText && history.pushState("inside", ""));
}
addEventListener("popstate", () => {
  setPath(status?.path ?? location.pathname);
  if (history.state === null && !isText) act(KEYS.Escape);
});

new ResizeObserver(() => {
  const fitting = grid.fit();
  if (isText || (fitting.columns === size.columns && fitting.rows === size.rows)) return;
  size = fitting;
  connection.send({ resize: size });
}).observe(board);

for (const name of ["resize", "scroll"]) {
  visualViewport?.addEventListener(name, () => {
    // A player who has zoomed in wants a closer look, and no new layout.
    if (!visualViewport || visualViewport.scale > 1.01) return;
    document.body.style.setProperty("--top", `${visualViewport.offsetTop}px`);
    document.body.style.setProperty("--height", `${visualViewport.height}px`);
  });
}

takeFocus();
void connection.open();
