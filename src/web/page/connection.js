// The WebSocket to the server. It connects again by itself, unless the session was ended on purpose.

/** @import { Download, Frame, FromServer, Hello, Lines, ToServer } from "./protocol" */

/**
 * @typedef {object} Listener
 * @property {() => Hello} hello
 * @property {(message: Frame | Lines) => void} show
 * @property {(file: Download) => void} save
 * @property {(reason: string) => void} interrupted Another try follows. The reason may be empty.
 * @property {(goodbye: string, wantsCode: boolean) => void} ended
 */

const NORMAL_CLOSE = 1000;
const WANTS_LINK_CODE = 4001;
/** The server takes no longer message. */
const MESSAGE_BYTES = 8192;
/** The waits before each new try, in milliseconds. */
const RETRY = { first: 400, longest: 8000 };
/** How long the server may take over an answer, in milliseconds. */
const PATIENCE = 10_000;

/**
 * Sends a request that may change the cookie.
 * @param {string} path
 * @param {string} [body]
 * @returns {Promise<string | null>} `null` if it worked. Otherwise the server's reason, if it gave one.
 */
export async function post(path, body = "") {
  try {
    const response = await fetch(path, { method: "POST", body, keepalive: true, signal: AbortSignal.timeout(PATIENCE) });
    if (response.ok) return null;
    // A proxy's own error is a whole page, and no sentence.
    return response.headers.get("content-type")?.startsWith("text/plain") ? await response.text() : "";
  } catch {
    return "";
  }
}

export class Connection {
  /** @type {WebSocket | null} */
  #socket = null;
  /** Counts the tries, so that what is left of an earlier one does nothing. */
  #attempt = 0;
  /** Either the wait before the next try, or the time for which the server may be silent. */
  #timer = 0;
  #isWaitingToRetry = false;
  #retryWait = RETRY.first;
  #keepalive = 0;
  #goodbye = "";
  /** Stands for a new cookie. It is kept until the server has had it. */
  #ticket = "";
  #listener;

  /** @param {Listener} listener */
  constructor(listener) {
    this.#listener = listener;
    const hurry = () => this.#isWaitingToRetry && !document.hidden && this.open();
    addEventListener("online", hurry);
    document.addEventListener("visibilitychange", hurry);
  }

  async open() {
    this.close();
    const attempt = this.#attempt;
    const refusal = await this.#refreshCookie();
    if (attempt !== this.#attempt) return;
    if (refusal !== null) return this.#retry(refusal);

    const socket = new WebSocket(`${location.origin.replace("http", "ws")}/socket`);
    this.#socket = socket;
    this.#goodbye = "";
    this.#watchForSilence();
    socket.onopen = () => socket.send(JSON.stringify(this.#listener.hello()));
    socket.onmessage = ({ data }) => {
      for (const line of String(data).split("\n")) if (line) this.#receive(JSON.parse(line));
      this.send("ack");
      this.#watchForSilence();
    };
    socket.onclose = ({ code }) => {
      if (code !== NORMAL_CLOSE && code !== WANTS_LINK_CODE) return this.#retry(this.#goodbye);
      this.close();
      this.#listener.ended(this.#goodbye, code === WANTS_LINK_CODE);
    };
  }

  close() {
    this.#attempt++;
    this.#isWaitingToRetry = false;
    clearTimeout(this.#timer);
    const socket = this.#socket;
    this.#socket = null;
    if (!socket) return;
    socket.onopen = socket.onmessage = socket.onclose = null;
    socket.close();
  }

  /** @param {ToServer} message */
  send(message) {
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(message));
  }

  /**
   * Sends keys or clicks. Without a connection they are dropped, since the board may have changed by the time there is one.
   * @param {string} keys
   */
  type(keys) {
    const bytes = new TextEncoder().encode(keys);
    for (let at = 0; at < bytes.length && this.#socket?.readyState === WebSocket.OPEN; at += MESSAGE_BYTES) {
      this.#socket.send(bytes.subarray(at, at + MESSAGE_BYTES));
    }
  }

  /** @param {FromServer} message */
  #receive(message) {
    if ("keepalive" in message) {
      this.#keepalive = 1000 * message.keepalive;
    } else if ("ticket" in message) {
      this.#ticket = message.ticket;
      const attempt = this.#attempt;
      void this.#refreshCookie().then((refusal) => refusal !== null && attempt === this.#attempt && this.#retry(refusal));
    } else if ("download" in message) {
      this.#listener.save(message.download);
    } else if ("goodbye" in message) {
      this.#goodbye = message.goodbye;
    } else {
      this.#retryWait = RETRY.first;
      this.#listener.show(message);
    }
  }

  /** @returns {Promise<string | null>} As `post` does. */
  async #refreshCookie() {
    const ticket = this.#ticket;
    const refusal = await post("/cookie", ticket);
    if (refusal === null && ticket === this.#ticket) this.#ticket = "";
    return refusal;
  }

  /** Closes the connection, and forgets all that could sign this player in again. */
  forget() {
    this.#ticket = "";
    this.close();
  }

  #watchForSilence() {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#retry(""), this.#keepalive + PATIENCE);
  }

  /** @param {string} reason */
  #retry(reason) {
    this.close();
    this.#listener.interrupted(reason);
    this.#isWaitingToRetry = true;
    // Chance spreads out the tabs that all lost the same server.
    this.#timer = setTimeout(() => this.open(), this.#retryWait * (0.5 + Math.random()));
    this.#retryWait = Math.min(2 * this.#retryWait, RETRY.longest);
  }
}
