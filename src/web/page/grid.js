// Keeps the cells that the server has sent, and paints them. Text is only ever drawn, or set as `textContent`.

import { drawShape } from "./shapes.js";

/** @import { Color, Frame, Pen, Size } from "./protocol" */
/** @typedef {{ text: string, pen: Pen, width: number }} Cell A cell that a wide symbol covers has no text. */

const FONTS = 'ui-monospace, Menlo, Consolas, "DejaVu Sans Mono", "Roboto Mono", monospace';
/** The least that the server draws on. */
const SMALLEST = { columns: 40, rows: 16 };
/** A larger window gets larger cells, up to a point, before it gets more of them. */
const ROOMY = { columns: 112, rows: 35 };
/** In CSS pixels. A cell is twice as high as it is wide. */
const CELL_WIDTH = { least: 6, usual: 10, most: 16 };
/** An upright phone gets this many columns, at which most boards fill its width. */
const PHONE = { columns: 47, widest: 560 };
/** From this width on, the game puts its panels beside the board. A phone on its side should reach it. */
const COLUMNS_FOR_PANELS = 80;
const BOLD = 1;
const DIM = 2;
const ITALIC = 4;
const UNDERLINED = 8;
const REVERSED = 16;
const INK = "#fff";
const PAPER = "#121212";
const NAMED_COLORS = "000 d44 4b4 cb3 58f b6d 3bc ccc 777 f66 7e7 fe6 8af e8f 6ee fff".split(" ");
const RIGHT_TO_LEFT = /^[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefe]/;
/** @type {Cell} */
const BLANK = { text: " ", pen: [null, null, 0], width: 1 };

/**
 * @param {Color} color
 * @param {string} usual
 * @returns {string}
 */
function cssColor(color, usual) {
  if (typeof color !== "number") return color ?? usual;
  if (color < 16) return `#${NAMED_COLORS[color]}`;
  const cube = [36, 6, 1].map((step) => Math.floor((color - 16) / step) % 6).map((level) => level && 55 + 40 * level);
  return `rgb(${(color < 232 ? cube : Array(3).fill(10 * (color - 232) + 8)).join(",")})`;
}

/**
 * @param {Pen} pen
 * @returns {string[]} The ink and the paper.
 */
function colorsOf([ink, paper, attributes]) {
  const colors = [cssColor(ink, INK), cssColor(paper, PAPER)];
  return attributes & REVERSED ? colors.reverse() : colors;
}

export class Grid {
  /** @type {Cell[][]} */
  #rows = [];
  /** @type {Pen[]} */
  #pens = [];
  /** @type {[number, number] | null} */
  #cursor = null;
  /** @type {Set<number>} The rows that must be painted again. */
  #stale = new Set();
  /** In device pixels, and whole, so that no seam shows between two cells. */
  #cellWidth = 10;
  #room;
  #canvas;
  #words;
  #context;

  /**
   * @param {HTMLElement} room The element to fill.
   * @param {HTMLCanvasElement} canvas
   * @param {HTMLElement} words Gets each row as text.
   */
  constructor(room, canvas, words) {
    this.#room = room;
    this.#canvas = canvas;
    this.#words = words;
    this.#context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  }

  /**
   * Chooses the size of a cell for the room that there is now.
   * @returns {Size} How many cells fit.
   */
  fit() {
    const { width, height } = this.#room.getBoundingClientRect();
    if (width === 0 || height === 0) return SMALLEST;
    /** @type {(size: Size) => number} */
    const widthFor = ({ columns, rows }) => Math.min(width / columns, height / rows / 2);
    const usual = Math.min(Math.max(CELL_WIDTH.usual, widthFor(ROOMY)), width / COLUMNS_FOR_PANELS);
    const wanted = width < PHONE.widest ? width / PHONE.columns : usual;
    // Where a phone's keyboard leaves too little height, the cells stay legible and some rows are out of view.
    const legible = Math.min(CELL_WIDTH.least, width / SMALLEST.columns);
    const inPixels = Math.min(wanted, CELL_WIDTH.most, Math.max(widthFor(SMALLEST), legible)) * devicePixelRatio;
    this.#cellWidth = Math.max(2, Math.floor(inPixels));
    this.#layOut();
    const cell = this.#cellWidth / devicePixelRatio;
    return { columns: Math.floor(width / cell), rows: Math.max(SMALLEST.rows, Math.floor(height / cell / 2)) };
  }

  /**
   * @param {{ clientX: number, clientY: number }} point
   * @returns {[number, number]} The column and row nearest to it.
   */
  cellAt({ clientX, clientY }) {
    const box = this.#canvas.getBoundingClientRect();
    /** @type {(part: number, count: number) => number} */
    const index = (part, count) => Math.max(0, Math.min(count - 1, Math.floor(part * count) || 0));
    const columns = this.#rows[0]?.length ?? 0;
    return [index((clientX - box.x) / box.width, columns), index((clientY - box.y) / box.height, this.#rows.length)];
  }

  /** @param {Frame} frame */
  apply({ size, pens = [], runs, status }) {
    if (size) {
      const [columns, rows] = size;
      this.#rows = Array.from({ length: rows }, () => Array(columns).fill(BLANK));
      this.#words.replaceChildren(...this.#rows.map(() => document.createElement("div")));
      this.#pens = [];
      this.#layOut();
    }
    this.#pens.push(...pens);
    for (const [column, row, number, text, width] of runs) {
      const pen = this.#pens[number];
      const symbols = width ? [text, ...Array(width - 1).fill("")] : [...text];
      symbols.forEach((symbol, offset) => (this.#rows[row][column + offset] = { text: symbol, pen, width: width || 1 }));
      this.#markStale(row);
    }
    if (status) {
      for (const cursor of [this.#cursor, status.cursor]) if (cursor) this.#markStale(cursor[1]);
      this.#cursor = status.cursor;
    }
  }

  #layOut() {
    const cell = this.#cellWidth;
    const canvas = this.#canvas;
    canvas.width = cell * (this.#rows[0]?.length ?? 0);
    canvas.height = 2 * cell * this.#rows.length;
    canvas.style.width = `${canvas.width / devicePixelRatio}px`;
    const inCss = cell / devicePixelRatio;
    this.#words.style.font = `${1.6 * inCss}px/${2 * inCss}px ${FONTS}`;
    this.#words.style.letterSpacing = `calc(${inCss}px - 1ch)`;
    this.#rows.forEach((_, row) => this.#markStale(row));
  }

  /** @param {number} row */
  #markStale(row) {
    if (this.#stale.size === 0) requestAnimationFrame(() => this.#paint());
    this.#stale.add(row);
  }

  #paint() {
    for (const row of this.#stale) if (row < this.#rows.length) this.#paintRow(row);
    this.#stale.clear();
    this.#keepCursorInView();
    // The margin around the grid takes the theme's colour, which the footer's first cell always has.
    const [, paper] = colorsOf((this.#rows.at(-1)?.[0] ?? BLANK).pen);
    document.documentElement.style.setProperty("--paper", paper);
  }

  /** The grid is centred. If it is higher than its room, it shifts towards the row in which the player types. */
  #keepCursorInView() {
    const rowHeight = (2 * this.#cellWidth) / devicePixelRatio;
    const height = this.#rows.length * rowHeight;
    const hiddenAtEachEnd = Math.max(0, height - this.#room.clientHeight) / 2;
    const wanted = this.#cursor ? height / 2 - (this.#cursor[1] + 0.5) * rowHeight : 0;
    const shift = Math.max(-hiddenAtEachEnd, Math.min(wanted, hiddenAtEachEnd));
    this.#room.style.setProperty("--shift", `${shift}px`);
  }

  /** @param {number} row */
  #paintRow(row) {
    const context = this.#context;
    const cells = this.#rows[row];
    const width = this.#cellWidth;
    const height = 2 * width;
    const y = row * height;
    context.save();
    context.beginPath();
    context.rect(0, y, this.#canvas.width, height);
    context.clip();
    cells.forEach(({ pen }, column) => {
      context.fillStyle = colorsOf(pen)[1];
      context.fillRect(column * width, y, width, height);
    });
    for (let column = 0; column < cells.length; column++) {
      const cell = joinRightToLeft(cells, column);
      if (cell.text) this.#paintSymbol(cell, { x: column * width, y, width: cell.width * width, height });
      if (cell !== cells[column]) column += cell.width - 1;
    }
    if (this.#cursor?.[1] === row) {
      context.globalAlpha = 1;
      context.fillStyle = colorsOf([null, null, 0])[0];
      context.globalCompositeOperation = "difference";
      context.fillRect(this.#cursor[0] * width, y, Math.ceil(width / 5), height);
    }
    context.restore();
    this.#words.children[row].textContent = cells.map((cell) => cell.text).join("");
  }

  /**
   * @param {Cell} cell
   * @param {import("./shapes.js").Box} box
   */
  #paintSymbol({ text, pen }, box) {
    const context = this.#context;
    const attributes = pen[2];
    context.fillStyle = colorsOf(pen)[0];
    context.globalAlpha = attributes & DIM ? 0.6 : 1;
    if (attributes & UNDERLINED) context.fillRect(box.x, box.y + 0.9 * box.height, box.width, box.height / 20);
    if (text === " " || drawShape(context, text, box)) return;
    const style = `${attributes & ITALIC ? "italic" : ""} ${attributes & BOLD ? "bold" : ""}`;
    context.font = `${style} ${0.8 * box.height}px ${FONTS}`;
    context.textAlign = "center";
    context.fillText(text, box.x + box.width / 2, box.y + 0.77 * box.height, 1.1 * box.width);
  }
}

/**
 * A phrase in Arabic or Hebrew is drawn as one symbol, so that the browser can order and join its letters.
 * @param {Cell[]} cells
 * @param {number} start
 * @returns {Cell} The phrase that starts there, or else that cell.
 */
function joinRightToLeft(cells, start) {
  /** @type {(column: number) => boolean} */
  const isLetter = (column) => RIGHT_TO_LEFT.test(cells[column]?.text ?? "");
  if (!isLetter(start)) return cells[start];
  let end = start + 1;
  while (isLetter(end) || (cells[end]?.text === " " && isLetter(end + 1))) end++;
  return { text: cells.slice(start, end).map((cell) => cell.text).join(""), pen: cells[start].pen, width: end - start };
}
