import { get } from "./api.js";
import { h, patch } from "./dom.js";
import { elapsed, gist, moment } from "./format.js";
import { live } from "./live.js";
import { link, table } from "./parts.js";

const PAUSE = 2000;
/** A list that is slow to read is read less often. */
const PAUSE_PER_READING_TIME = 10;

/**
 * Keeps one page of a list current. The page's cursor is in the address.
 * @template {Submitted} Item
 * @param {HTMLElement} parent
 * @param {object} list
 * @param {string} list.path
 * @param {import("./api.js").Query} [list.query]
 * @param {(page: any) => Item[]} list.items
 * @param {(item: Item) => Content} list.state
 * @param {Record<string, (item: Item) => Content>} list.columns besides those that every list has
 * @param {Content} list.empty
 * @param {AbortSignal} [ended]
 */
export function showList(parent, { path, query, items, state, columns, empty }, ended) {
  const cursor = new URLSearchParams(location.search).get("cursor");
  /** @type {Record<string, (item: Item) => Content>} */
  const allColumns = {
    State: state,
    Name: (item) => [link(item.id, item.name ?? item.id), item.name && h("code", { class: "under" }, item.id)],
    ...columns,
    User: (item) => item.user,
    Submitted: (item) => moment(item.createdAt),
    Took: (item) => elapsed(item.createdAt, item.endedAt),
  };
  return live(async (signal) => {
    const asked = performance.now();
    const page = await get(path, { ...query, cursor }, signal);
    const found = items(page);
    const nothing = h("p", { class: "empty" }, page.cursor ? "None here. There may be older ones." : empty);
    patch(
      parent,
      h("div", { class: "card" }, found.length > 0 ? table(found, (item) => item.id, allColumns) : nothing),
      h("div", { class: "pager" }, cursor && pageLink("Newest", null), page.cursor && pageLink("Older", page.cursor)),
    );
    return Math.max(PAUSE, (performance.now() - asked) * PAUSE_PER_READING_TIME);
  }, ended);
}

/** @param {string | null} text */
export function oneLine(text) {
  return text && h("span", { class: "one-line", title: text }, gist(text));
}

/**
 * @param {string} text
 * @param {string | null} cursor
 */
function pageLink(text, cursor) {
  const query = new URLSearchParams(location.search);
  query.delete("cursor");
  if (cursor) {
    query.set("cursor", cursor);
  }
  return h("a", { class: "button", href: `?${query}` }, text);
}
