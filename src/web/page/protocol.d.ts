// The messages on the page's WebSocket.
//
// The page first sends a `Hello`. After that, a binary message holds keys and clicks as a terminal would send them, and
// a text message is a `ToServer`. Each message from the server holds one `FromServer` on each line, and the page must
// acknowledge it before another is sent.

export interface Size {
  columns: number;
  rows: number;
}

export interface Hello extends Size {
  path: string;
  text: boolean;
}

export type ToServer = "ack" | { resize: Size };

/** `null` is the default, a number is one of xterm's 256 colours, and a string is `#rrggbb`. */
export type Color = null | number | string;

/** The attributes are bits: 1 bold, 2 dim, 4 italic, 8 underlined and 16 reversed. */
export type Pen = [ink: Color, paper: Color, attributes: number];

/** With a width of 0, each character is one cell. Otherwise the text is one symbol of that many cells. */
export type Run = [column: number, row: number, pen: number, text: string, width: number];

export interface Status {
  title: string;
  cursor: [column: number, row: number] | null;
  /** The text of the field that has the keyboard. */
  field: string | null;
  /** A link or a line that the player may want to copy. */
  copy: string | null;
  /** The path that leads back to this place. */
  path: string | null;
}

/** The cells that have changed. */
export interface Frame {
  /** Start again from a blank grid of this size, with no pens. */
  size?: [columns: number, rows: number];
  /** More pens, numbered on from the earlier ones. */
  pens?: Pen[];
  runs: Run[];
  status?: Status;
  bell?: boolean;
}

/** Lines of text mode. */
export interface Lines {
  text: string;
  /** Somebody waits for the player's move. */
  your_turn: boolean;
}

/** A file to save. */
export interface Download {
  name: string;
  text: string;
}

export type FromServer =
  | Frame
  | Lines
  | { download: Download }
  /** The most seconds between two messages. */
  | { keepalive: number }
  /** To be traded for a new cookie. */
  | { ticket: string }
  /** Why the socket is about to close. */
  | { goodbye: string };
