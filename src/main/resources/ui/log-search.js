const FIRST_READ = 256 << 10;
const LARGEST_READ = 8 << 20;

/** Gives one character for each byte, so that a match's index is its offset, whatever else the log holds. */
const BYTEWISE = new TextDecoder("latin1");

/** Text to find among bytes, in either letter case. */
export class Needle {
  #pattern;

  /** @param {string} text */
  constructor(text) {
    const escaped = (/** @type {string} */ form) =>
      BYTEWISE.decode(new TextEncoder().encode(form)).replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
    const letters = [...text].map((letter) => [...new Set([letter, letter.toLowerCase(), letter.toUpperCase()])]);
    this.#pattern = new RegExp(letters.map((forms) => `(?:${forms.map(escaped).join("|")})`).join(""), "g");
    /** A capital may be three letters of two bytes each. */
    this.mostBytes = 6 * text.length;
  }

  /** @param {Uint8Array} bytes */
  *matches(bytes) {
    for (const match of BYTEWISE.decode(bytes).matchAll(this.#pattern)) {
      yield { start: match.index, end: match.index + match[0].length };
    }
  }
}

/**
 * The offset of the first or last match that starts in a range. One piece of the log is held at a time.
 * @param {import("./log-source.js").LogSource} source
 * @param {Needle} needle
 * @param {{ range: number[], forwards: boolean, signal: AbortSignal, advanced: (bytes: number) => void }} search
 */
export async function find(source, needle, { range: [low, high], forwards, signal, advanced }) {
  for (let length = FIRST_READ; low < Math.min(high, source.size); length = Math.min(2 * length, LARGEST_READ)) {
    const [from, to] = forwards ? [low, Math.min(low + length, high)] : [Math.max(low, high - length), high];
    const { bytes } = await source.read(from, to - from + needle.mostBytes, signal);
    let found = null;
    for (const { start } of needle.matches(bytes)) {
      if (from + start >= to || (forwards && found !== null)) {
        break;
      }
      found = from + start;
    }
    if (found !== null) {
      return found;
    }
    advanced(Math.min(to - from, bytes.length));
    [low, high] = forwards ? [to, high] : [low, from];
  }
  return null;
}
