export const NODE = { width: 164, height: 34 };
const COLUMN = NODE.width + 56;
const ROW = NODE.height + 14;
const PADDING = 28;
/** The width of the drawing over its height that folding aims at. */
const ASPECT = 2.2;
/** Up to so many rows or columns, nothing is folded. */
const UNFOLDED = 14;

/** @typedef {{ x: number, y: number }} Point */

/**
 * Places layers from left to right, each job near the middle of its prerequisites. A very tall layer is folded into
 * several columns, and a very long workflow into bands, as text is into lines.
 * @param {import("./graph-model.js").Graph} graph
 * @param {Set<string>} drawn
 */
export function layOut(graph, drawn) {
  const idealRows = Math.max(UNFOLDED, Math.sqrt((drawn.size * COLUMN) / ROW / ASPECT));
  /** @type {Map<string, number>} in rows from the middle of a column */
  const heights = new Map();
  const pull = (/** @type {string} */ name) => {
    const known = graph.prerequisites(name).flatMap((prerequisite) => heights.get(prerequisite) ?? []);
    return known.reduce((sum, height) => sum + height, 0) / Math.max(1, known.length);
  };
  const columns = [];
  for (const layer of graph.layers()) {
    const pulled = layer.filter((name) => drawn.has(name)).map((name) => ({ name, to: pull(name) }));
    const names = pulled.sort((a, b) => a.to - b.to).map(({ name }) => name);
    const folds = Math.ceil(names.length / (names.length > 2 * idealRows ? idealRows : 2 * idealRows));
    for (let fold = 0; fold < folds; fold++) {
      const column = names.filter((_, place) => place % folds === fold);
      for (const [row, name] of column.entries()) {
        heights.set(name, row - (column.length - 1) / 2);
      }
      columns.push(column);
    }
  }
  return inBands(columns);
}

/** @param {string[][]} columns */
function inBands(columns) {
  const rows = Math.max(1, ...columns.map((column) => column.length));
  const band = (rows + 1) * ROW;
  const bands = Math.max(1, Math.round(Math.sqrt((columns.length * COLUMN) / band / ASPECT)));
  const perBand = Math.max(UNFOLDED, Math.ceil(columns.length / bands));
  /** @type {Map<string, Point>} */
  const places = new Map();
  for (const [number, column] of columns.entries()) {
    const top = PADDING + Math.floor(number / perBand) * band + ((rows - column.length) * ROW) / 2;
    for (const [row, name] of column.entries()) {
      places.set(name, { x: PADDING + (number % perBand) * COLUMN, y: top + row * ROW });
    }
  }
  return {
    places,
    width: 2 * PADDING + Math.max(0, Math.min(columns.length, perBand) - 1) * COLUMN + NODE.width,
    height: 2 * PADDING + Math.max(1, Math.ceil(columns.length / perBand)) * band - 2 * ROW + NODE.height,
  };
}

/**
 * The SVG path of a dependency, with its arrowhead. A long one runs between two rows, so that it does not seem to
 * touch the jobs that it passes.
 * @param {Point} from
 * @param {Point} to
 */
export function edge(from, to) {
  const [x1, y1, x2, y2] = [from.x + NODE.width, from.y + NODE.height / 2, to.x, to.y + NODE.height / 2];
  const gap = COLUMN - NODE.width;
  const bend = (/** @type {number} */ x, /** @type {number} */ fromY, /** @type {number} */ toY) =>
    `C${x + gap / 2} ${fromY} ${x + gap / 2} ${toY} ${x + gap} ${toY}`;
  const lane = y1 + (y2 > y1 ? ROW : -ROW) / 2;
  let path = bend(x1, y1, y2);
  if (x2 < x1) {
    path = `h${PADDING / 2}V${y2 - ROW}H${x2 - PADDING / 2}V${y2}H${x2}`;
  } else if (x2 - x1 > gap) {
    path = `${bend(x1, y1, lane)}H${x2 - gap}${bend(x2 - gap, lane, y2)}`;
  }
  return `M${x1} ${y1}${path}m-6 -4 6 4-6 4`;
}
