// Turns typing into the bytes that a terminal would send.

/** @type {Record<string, string>} */
export const KEYS = {
  Enter: "\r", Tab: "\t", Backspace: "\x7f", Delete: "\x1b[3~",
  // In this form, the server need not wait to see whether more follows.
  Escape: "\x1b[27u",
  ArrowUp: "\x1b[A", ArrowDown: "\x1b[B", ArrowRight: "\x1b[C", ArrowLeft: "\x1b[D",
  Home: "\x1b[H", End: "\x1b[F", PageUp: "\x1b[5~", PageDown: "\x1b[6~",
};

/** The letters that the game takes with Ctrl. The others, such as C for copying, stay the browser's. */
const CONTROL_LETTERS = ["a", "e", "g", "k", "n", "p", "u", "y"];
/** Ctrl-E and Ctrl-U, which empty a text field wherever its cursor is. */
const CLEAR_FIELD = "\x05\x15";
const PASTE_CHARACTERS = 4096;

/**
 * @param {string} text
 * @returns {string} A paste, in which nothing can pass for a key.
 */
function asPaste(text) {
  return `\x1b[200~${text.slice(0, PASTE_CHARACTERS).replace(/\p{Cc}/gu, " ")}\x1b[201~`;
}

/**
 * @param {KeyboardEvent} event
 * @returns {string | undefined} Nothing for a character, and for a key that stays the browser's.
 */
function keyOf({ key, ctrlKey, altKey, metaKey, shiftKey, isComposing }) {
  // Shift and Tab is the keyboard's way out of the game, to the page's own buttons.
  if (isComposing || altKey || metaKey || (shiftKey && key === "Tab")) return undefined;
  if (!ctrlKey) return KEYS[key];
  return CONTROL_LETTERS.includes(key) ? String.fromCharCode(key.charCodeAt(0) % 32) : undefined;
}

/**
 * Listens to a real keyboard. Characters arrive through an unseen field, so that accents and input methods work.
 * @param {HTMLTextAreaElement} field
 * @param {(keys: string) => void} type
 */
export function listenToKeyboard(field, type) {
  /** @type {(event: Event) => boolean} */
  const isForGame = ({ target }) => field.offsetParent !== null && (target === field || target === document.body);
  document.addEventListener("keydown", (event) => {
    if (!isForGame(event)) return;
    const key = keyOf(event);
    if (key) {
      event.preventDefault();
      type(key);
    } else if (event.key.length === 1 && !event.ctrlKey && !event.metaKey) {
      field.focus();
    }
  });
  document.addEventListener("paste", (event) => {
    if (!isForGame(event)) return;
    event.preventDefault();
    type(asPaste(event.clipboardData?.getData("text") ?? ""));
  });
  const flush = () => {
    type(field.value.replace(/\p{Cc}/gu, ""));
    field.value = "";
  };
  field.addEventListener("input", (event) => /** @type {InputEvent} */ (event).isComposing || flush());
  field.addEventListener("compositionend", flush);
}

/**
 * A real input field that stands in for the game's own on a phone. A phone's keyboard predicts and corrects, so what is
 * sent is the field's whole value, and never its keys.
 */
export class MirroredField {
  /** @type {Set<string>} Values that were sent. When the server shows one of them, it is only catching up. */
  #sent = new Set();
  /** The player's last act was to edit, so the server's text is not newer than theirs. */
  #isEditing = false;
  #input;
  #type;

  /**
   * @param {HTMLInputElement} input
   * @param {(keys: string) => void} type
   */
  constructor(input, type) {
    this.#input = input;
    this.#type = type;
  }

  edited() {
    this.#isEditing = true;
    this.#sent.add(this.#input.value.trim());
    this.#type(CLEAR_FIELD + asPaste(this.#input.value));
  }

  /** Call when the player does anything else, such as Enter or a tap, after which the server may change the text. */
  acted() {
    this.#isEditing = false;
    this.#sent.delete("");
  }

  /** @param {string | null} text What the game's field holds, or `null` if no field has the keyboard. */
  show(text) {
    if (text !== null && (this.#isEditing || this.#sent.has(text.trim()))) return;
    this.#isEditing = false;
    this.#sent.clear();
    this.#input.value = text ?? "";
  }
}
