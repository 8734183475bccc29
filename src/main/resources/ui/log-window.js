import { h } from "./dom.js";
import { BREATH, Latest, live, WAIT } from "./live.js";
import { draw, endsLine, split } from "./log-rows.js";

/** @typedef {import("./log-rows.js").Row} Row */

const PAGE_BYTES = 64 << 10;
const PAGE_ROWS = 500;
const MOST_BYTES = 4 * PAGE_BYTES;
const MOST_ROWS = 4 * PAGE_ROWS;
/** How near to an end, in pixels, scrolling must come for more to be read. */
const MARGIN = 400;

/** A bounded stretch of a log, which slides as the reader scrolls or the log grows. */
export class LogWindow {
  element = h("div", { class: "log", tabindex: 0, role: "region", "aria-label": "Log text" });
  following = false;

  /** @type {Row[]} one for each child of the element */
  #rows = [];
  /** @type {import("./log-search.js").Needle | null} */
  #needle = null;
  /** @type {number | null} */
  #match = null;
  #motion = new Latest();
  #moving = false;
  #changed;

  /**
   * @param {import("./log-source.js").LogSource} source
   * @param {() => void} changed
   */
  constructor(source, changed) {
    this.source = source;
    this.#changed = changed;
    this.element.onscroll = () => this.#scrolled();
  }

  get from() {
    return this.#rows[0]?.from ?? 0;
  }

  get to() {
    return this.#rows.at(-1)?.to ?? 0;
  }

  /** The offsets of what is in sight. */
  visible() {
    const { scrollTop, clientHeight, children } = this.element;
    const rows = this.#rows.filter((_, place) => {
      const { offsetTop, offsetHeight } = /** @type {HTMLElement} */ (children[place]);
      return offsetTop + offsetHeight > scrollTop && offsetTop < scrollTop + clientHeight;
    });
    return { from: rows[0]?.from ?? 0, to: rows.at(-1)?.to ?? 0 };
  }

  /** Goes to the end, and stays there. */
  follow() {
    this.following = true;
    this.#moving = false;
    let isBehind = this.to === 0 || this.to < this.source.size;
    live(async (signal) => {
      if (isBehind) {
        const tail = await this.source.read(-PAGE_BYTES, PAGE_BYTES, signal);
        this.#replace(whole(split(tail)).slice(-PAGE_ROWS));
      } else {
        await this.#append(signal, WAIT);
      }
      this.element.scrollTop = this.element.scrollHeight;
      this.#changed();
      isBehind = this.to < this.source.size;
      return isBehind || this.source.state === "growing" ? BREATH : null;
    }, this.#motion.next());
  }

  stop() {
    this.following = false;
    this.#moving = false;
    return this.#motion.next();
  }

  /** @param {number} offset */
  jump(offset) {
    return this.#move(async (signal) => {
      if (offset < this.from || offset >= this.to) {
        const rows = whole(split(await this.source.read(Math.max(0, offset - PAGE_BYTES / 2), PAGE_BYTES, signal)));
        const middle = rows.findIndex((row) => row.to > offset);
        this.#replace(rows.slice(Math.max(0, middle - PAGE_ROWS / 2), middle + PAGE_ROWS / 2));
      }
      const row = this.element.children[this.#rows.findIndex(({ to }) => to > offset)];
      const target = row?.querySelector("[aria-current=true]") ?? row;
      if (target instanceof HTMLElement) {
        this.element.scrollTop = target.offsetTop - this.element.clientHeight / 2;
      }
    });
  }

  /**
   * @param {import("./log-search.js").Needle | null} needle
   * @param {number | null} match
   */
  highlight(needle, match) {
    this.#needle = needle;
    this.#match = match;
    const { scrollTop } = this.element;
    this.#replace(this.#rows);
    this.element.scrollTop = scrollTop;
  }

  #scrolled() {
    const { scrollTop, scrollHeight, clientHeight } = this.element;
    const below = scrollHeight - scrollTop - clientHeight;
    if (this.following && below > 2) {
      this.stop();
      this.#changed();
    }
    if (this.following || this.#moving) {
      return;
    }
    if (scrollTop < MARGIN && this.from > 0) {
      this.#move((signal) => this.#prepend(signal));
    } else if (below < MARGIN && this.to < this.source.size) {
      this.#move((signal) => this.#append(signal));
    } else if (below <= 2 && this.#match === null) {
      this.follow();
      this.#changed();
    }
  }

  /** @param {(signal: AbortSignal) => Promise<void>} motion */
  async #move(motion) {
    const signal = this.stop();
    this.#moving = true;
    try {
      await motion(signal);
    } finally {
      this.#moving &&= signal.aborted;
    }
    this.#changed();
  }

  /** @param {AbortSignal} signal */
  async #prepend(signal) {
    const from = Math.max(0, this.from - PAGE_BYTES);
    const rows = whole(split(await this.source.read(from, this.from - from, signal))).slice(-PAGE_ROWS);
    this.#keepingPlace(() => this.element.prepend(...this.#draw(rows)));
    this.#rows.unshift(...rows);
    while (this.#isOverfull()) {
      this.#dropLast();
    }
  }

  /**
   * @param {AbortSignal} signal
   * @param {string} [wait]
   */
  async #append(signal, wait) {
    let piece = await this.source.read(this.to, PAGE_BYTES, signal, wait);
    const last = this.#rows.at(-1);
    if (last && !endsLine(last)) {
      piece = { from: last.from, bytes: Uint8Array.from([...last.bytes, ...piece.bytes]) };
      this.#dropLast();
    }
    const rows = split(piece).slice(0, PAGE_ROWS);
    this.element.append(...this.#draw(rows));
    this.#rows.push(...rows);
    this.#keepingPlace(() => {
      while (this.#isOverfull()) {
        this.#rows.shift();
        this.element.firstChild?.remove();
      }
    });
  }

  #dropLast() {
    this.#rows.pop();
    this.element.lastChild?.remove();
  }

  #isOverfull() {
    return this.#rows.length > MOST_ROWS || this.to - this.from > MOST_BYTES;
  }

  /** @param {() => void} change of what lies above the reader */
  #keepingPlace(change) {
    const below = this.element.scrollHeight - this.element.scrollTop;
    change();
    this.element.scrollTop = this.element.scrollHeight - below;
  }

  /** @param {Row[]} rows */
  #replace(rows) {
    this.#rows = rows;
    this.element.replaceChildren(...this.#draw(rows));
  }

  /** @param {Row[]} rows */
  #draw(rows) {
    return rows.map((row) => draw(row, this.#needle, this.#match));
  }
}

/**
 * Without the first, which a read from the middle of a log has probably cut.
 * @param {Row[]} rows
 */
function whole(rows) {
  return rows.length > 1 && rows[0].from > 0 ? rows.slice(1) : rows;
}
