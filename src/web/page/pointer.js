// Turns the mouse and fingers into the mouse reports that a terminal would send.

import { KEYS } from "./keyboard.js";

/** @import { Grid } from "./grid.js" */

/** The numbers of xterm's reports, and one of our own for a finger, which is less exact than a click. */
const BUTTON = { click: 0, move: 35, wheelUp: 64, wheelDown: 65, tap: 256 };
/** In CSS pixels: a press that moves further than this is no click. */
const SLIP = 10;
/** In CSS pixels: how far a finger or the wheel moves for each row that is scrolled. */
const SCROLL_STEP = 32;
/** In CSS pixels: a swipe to the side of this length is an arrow key. */
const SWIPE = 60;

/**
 * @param {HTMLElement} board
 * @param {Grid} grid
 * @param {(keys: string) => void} type
 */
export function listenToPointer(board, grid, type) {
  /**
   * Where a press began. Its cell is read at once, because a phone's keyboard can move the grid under the finger.
   * @type {{ cell: [number, number], x: number, y: number, hasSlipped: boolean } | null}
   */
  let press = null;
  let hovered = "";
  let lastY = 0;
  let unscrolled = 0;

  /** @type {(button: number, cell: [number, number]) => void} */
  const report = (button, [column, row]) => type(`\x1b[<${button};${column + 1};${row + 1}M`);
  /** @type {(pixels: number, cell: [number, number]) => void} */
  const scroll = (pixels, cell) => {
    for (unscrolled += pixels; Math.abs(unscrolled) >= SCROLL_STEP; unscrolled -= Math.sign(unscrolled) * SCROLL_STEP) {
      report(unscrolled < 0 ? BUTTON.wheelUp : BUTTON.wheelDown, cell);
    }
  };

  board.addEventListener("pointerdown", (event) => {
    const isPlain = event.isPrimary && event.button === 0;
    press = isPlain ? { cell: grid.cellAt(event), x: event.clientX, y: event.clientY, hasSlipped: false } : null;
    lastY = event.clientY;
  });
  board.addEventListener("pointermove", (event) => {
    if (press) {
      press.hasSlipped ||= Math.hypot(event.clientX - press.x, event.clientY - press.y) > SLIP;
      if (event.pointerType !== "mouse") scroll(lastY - event.clientY, press.cell);
      lastY = event.clientY;
    } else if (event.pointerType === "mouse" && hovered !== String(grid.cellAt(event))) {
      hovered = String(grid.cellAt(event));
      report(BUTTON.move, grid.cellAt(event));
    }
  });
  addEventListener("pointerup", (event) => {
    if (!press) return;
    const { cell, x, y, hasSlipped } = press;
    const isMouse = event.pointerType === "mouse";
    const across = event.clientX - x;
    press = null;
    if (!hasSlipped) {
      report(isMouse ? BUTTON.click : BUTTON.tap, cell);
    } else if (!isMouse && Math.abs(across) > Math.max(SWIPE, 2 * Math.abs(event.clientY - y))) {
      type(across < 0 ? KEYS.ArrowRight : KEYS.ArrowLeft);
    }
  });
  // A long press selects text, and must not also play a move.
  for (const name of ["pointercancel", "contextmenu"]) board.addEventListener(name, () => (press = null));
  // Two quick clicks are two moves, and select no word.
  board.addEventListener("mousedown", (event) => event.detail > 1 && event.preventDefault());
  board.addEventListener("wheel", (event) => {
    if (!event.ctrlKey) scroll(Math.max(-SCROLL_STEP, Math.min(SCROLL_STEP, event.deltaY)), grid.cellAt(event));
  }, { passive: true });
}
