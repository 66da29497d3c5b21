// Lines and blocks are drawn here, and not taken from a font, so that they join from one cell to the next.

/** @typedef {{ x: number, y: number, width: number, height: number }} Box */

/**
 * The arms of each line glyph: left, right, up and down. 1 is light, 2 is heavy and 3 is double.
 * @type {Record<string, string | undefined>}
 */
const ARMS = {
  "─": "1100", "│": "0011", "┌": "0101", "┐": "1001", "└": "0110", "┘": "1010",
  "├": "0111", "┤": "1011", "┬": "1101", "┴": "1110", "┼": "1111",
  "━": "2200", "┃": "0022", "┏": "0202", "┓": "2002", "┗": "0220", "┛": "2020",
  "┣": "0222", "┫": "2022", "┳": "2202", "┻": "2220", "╋": "2222",
  "═": "3300", "║": "0033", "╔": "0303", "╗": "3003", "╚": "0330", "╝": "3030", "╬": "3333",
};

/**
 * The side and the end of the cell that each round corner joins: -1 is the left or the top.
 * @type {Record<string, [number, number] | undefined>}
 */
const CORNERS = { "╭": [1, 1], "╮": [-1, 1], "╰": [1, -1], "╯": [-1, -1] };

/**
 * The part of the cell that each block fills, in eighths: left, top, right and bottom.
 * @type {Record<string, [number, number, number, number] | undefined>}
 */
const BLOCKS = { "▀": [0, 0, 8, 4], "▌": [0, 0, 4, 8], "▐": [4, 0, 8, 8] };
[..."▁▂▃▄▅▆▇█"].forEach((bar, index) => (BLOCKS[bar] = [0, 7 - index, 8, 8]));

/** @type {Record<string, number | undefined>} */
const SHADES = { "░": 0.25, "▒": 0.5, "▓": 0.75 };

/**
 * Draws the symbol in the current fill style, if it is a line or a block. Returns whether it was.
 * @param {CanvasRenderingContext2D} context
 * @param {string} symbol
 * @param {Box} cell In whole pixels.
 * @returns {boolean}
 */
export function drawShape(context, symbol, cell) {
  const arms = ARMS[symbol];
  const corner = CORNERS[symbol];
  const block = BLOCKS[symbol];
  const shade = SHADES[symbol];
  if (arms) {
    drawArms(context, [...arms].map(Number), cell);
  } else if (corner) {
    drawCorner(context, corner, cell);
  } else if (block) {
    const [left, top, right, bottom] = block.map((eighths, side) =>
      Math.round((eighths * (side % 2 ? cell.height : cell.width)) / 8));
    context.fillRect(cell.x + left, cell.y + top, right - left, bottom - top);
  } else if (shade) {
    context.globalAlpha *= shade;
    context.fillRect(cell.x, cell.y, cell.width, cell.height);
  } else {
    return false;
  }
  return true;
}

/**
 * @param {number} weight
 * @param {Box} cell
 * @returns {number}
 */
function thickness(weight, cell) {
  const light = Math.max(1, Math.round(cell.width / 9));
  return weight === 1 ? light : 3 * light;
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {number[]} arms
 * @param {Box} cell
 */
function drawArms(context, arms, cell) {
  /** @type {(thick: number) => void} */
  const draw = (thick) => {
    const left = Math.floor((cell.width - thick) / 2);
    const top = Math.floor((cell.height - thick) / 2);
    if (arms[0]) context.fillRect(cell.x, cell.y + top, left + thick, thick);
    if (arms[1]) context.fillRect(cell.x + left, cell.y + top, cell.width - left, thick);
    if (arms[2]) context.fillRect(cell.x + left, cell.y, thick, top + thick);
    if (arms[3]) context.fillRect(cell.x + left, cell.y + top, thick, cell.height - top);
  };
  const weight = Math.max(...arms);
  draw(thickness(weight, cell));
  if (weight === 3) {
    // A double line is a heavy one with its middle rubbed out.
    context.globalCompositeOperation = "destination-out";
    draw(thickness(1, cell));
    context.globalCompositeOperation = "source-over";
  }
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {[number, number]} joins
 * @param {Box} cell
 */
function drawCorner(context, [side, end], cell) {
  const thick = thickness(1, cell);
  const x = cell.x + Math.floor((cell.width - thick) / 2) + thick / 2;
  const y = cell.y + Math.floor((cell.height - thick) / 2) + thick / 2;
  const edge = side < 0 ? cell.x : cell.x + cell.width;
  context.strokeStyle = context.fillStyle;
  context.lineWidth = thick;
  context.beginPath();
  context.moveTo(x, end < 0 ? cell.y : cell.y + cell.height);
  context.arcTo(x, y, edge, y, Math.abs(edge - x));
  context.stroke();
}
