import { h } from "./dom.js";

const LONGEST_ROW = 4096;
const NEWLINE = 10;
const UTF_8 = new TextDecoder();
// biome-ignore lint/suspicious/noControlCharactersInRegex: a terminal's colour codes start with one
const TERMINAL_CODE = /\x1b\[[0-9;?]*[A-Za-z]/g;

/**
 * A line, or a part of a very long one.
 * @typedef {{ from: number, to: number, bytes: Uint8Array }} Row
 */

/**
 * @param {{ from: number, bytes: Uint8Array }} piece
 * @returns {Row[]}
 */
export function split({ from, bytes }) {
  const rows = [];
  for (let start = 0, end = 0; start < bytes.length; start = end) {
    end = start + (bytes.subarray(start, start + LONGEST_ROW).indexOf(NEWLINE) + 1 || LONGEST_ROW);
    end = characterStart(bytes, Math.min(end, bytes.length), start);
    rows.push({ from: from + start, to: from + end, bytes: bytes.subarray(start, end) });
  }
  return rows;
}

/** @param {Row} row */
export function endsLine(row) {
  return row.bytes.at(-1) === NEWLINE;
}

/**
 * @param {Row} row
 * @param {import("./log-search.js").Needle | null} needle
 * @param {number | null} current the offset of the match that the reader is at
 */
export function draw({ from, to, bytes }, needle, current) {
  const text = (/** @type {number} */ start, /** @type {number} */ end) =>
    UTF_8.decode(bytes.subarray(start, end)).replace(TERMINAL_CODE, "").replace(/\r\n?/g, "\n");
  const parts = [];
  let drawn = 0;
  for (const { start, end } of needle?.matches(bytes) ?? []) {
    parts.push(text(drawn, start), h("mark", { "aria-current": from + start === current }, text(start, end)));
    drawn = end;
  }
  const isCurrent = current !== null && from <= current && current < to;
  return h("div", { class: isCurrent && "current" }, parts, text(drawn, bytes.length));
}

/**
 * Steps back from the middle of a UTF-8 character.
 * @param {Uint8Array} bytes
 * @param {number} place
 * @param {number} rowStart
 */
function characterStart(bytes, place, rowStart) {
  const starts = (/** @type {number} */ at) => at > rowStart && (bytes[at] >> 6 !== 2 || bytes[at - 1] === NEWLINE);
  return [place, place - 1, place - 2, place - 3].find(starts) ?? place;
}
