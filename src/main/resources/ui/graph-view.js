import { h, patch, svg } from "./dom.js";
import { count, words } from "./format.js";
import { edge, layOut, NODE } from "./graph-layout.js";
import { button } from "./parts.js";
import { look } from "./states.js";

const MOST_JOBS = 600;
const MOST_EDGES = 4000;
const LONGEST_NAME = 17;
const ZOOM_STEP = 1.4;
const LARGEST_SCALE = 1.5;
/** Below this, names cannot be read. */
const LEGIBLE_SCALE = 0.5;

/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** The drawing of a workflow, which can be zoomed, dragged and walked with the arrow keys. */
export class GraphView {
  #canvas = svg("svg", { role: "img", "aria-label": "The jobs and their dependencies" });
  #viewport = h("div", { class: "graph", tabindex: 0, role: "group", "aria-label": "Graph. Arrow keys select a job" });
  #remark = h("span", { class: "remark" });
  #graph;
  #layout;
  #shape = -1;
  #selected = "";
  /** @type {number | null} null fits the drawing to its frame */
  #scale = null;

  /**
   * @param {import("./graph-model.js").Graph} graph
   * @param {(name: string) => void} select
   */
  constructor(graph, select) {
    this.#graph = graph;
    this.#layout = layOut(graph, new Set());
    this.#viewport.append(this.#canvas);
    this.element = h("div", { class: "graph-frame" }, this.#viewport);
    this.tools = h(
      "div",
      { class: "graph-tools" },
      this.#remark,
      button("−", () => this.#zoom(1 / ZOOM_STEP), { "aria-label": "Zoom out" }),
      button("+", () => this.#zoom(ZOOM_STEP), { "aria-label": "Zoom in" }),
      button("Fit", () => this.#zoom(0)),
    );
    this.#listen(select);
    new ResizeObserver(() => this.#resize()).observe(this.element);
  }

  /**
   * @param {string} selected
   * @param {(step: Step) => boolean} matches the others are dimmed
   */
  draw(selected, matches) {
    const graph = this.#graph;
    this.#selected = selected;
    const isAtRim = [
      selected,
      ...graph.prerequisites(selected).slice(0, 1),
      ...graph.dependants(selected).slice(0, 1),
    ].some((name) => !this.#layout.places.has(name));
    if (graph.shape !== this.#shape || isAtRim) {
      this.#shape = graph.shape;
      this.#layout = layOut(graph, graph.nearest(selected, MOST_JOBS));
    }
    const { places } = this.#layout;
    const edges = [...places.keys()].flatMap((to) =>
      graph.prerequisites(to).flatMap((from) => (places.has(from) ? [[from, to]] : [])),
    );
    const isTangled = edges.length > MOST_EDGES;
    const nodes = [...graph.steps.values()].map((step) => {
      const place = places.get(step.name);
      return place && node(step, place, step.name === selected, matches(step));
    });
    patch(
      this.#canvas,
      svg("path", { class: "edges", d: this.#path(isTangled ? [] : edges) }),
      svg("path", { class: "edges selected", d: this.#path(edges.filter((ends) => ends.includes(selected))) }),
      nodes,
    );
    patch(
      this.#remark,
      places.size < graph.steps.size && `${places.size} of ${count(graph.steps.size)} jobs, around the selected one. `,
      isTangled && "Only the selected job's dependencies are drawn.",
    );
    this.#resize();
  }

  /** Brings the selected job into sight, at a size that can be read. */
  reveal() {
    if (this.#currentScale() < LEGIBLE_SCALE) {
      this.#scale = 1;
      this.#resize();
    }
    const [frame, box] = [this.#viewport, this.#canvas.querySelector(".node.selected")].map((element) =>
      element?.getBoundingClientRect(),
    );
    if (
      frame &&
      box &&
      (box.left < frame.left || box.right > frame.right || box.top < frame.top || box.bottom > frame.bottom)
    ) {
      this.#viewport.scrollBy(
        box.x + box.width / 2 - frame.x - frame.width / 2,
        box.y + box.height / 2 - frame.y - frame.height / 2,
      );
    }
  }

  /** @param {(name: string) => void} select */
  #listen(select) {
    const viewport = this.#viewport;
    let dragged = 0;
    viewport.onpointerdown = () => {
      dragged = 0;
    };
    viewport.onpointermove = ({ buttons, pointerType, movementX, movementY }) => {
      if (buttons === 1 && pointerType === "mouse") {
        dragged += Math.hypot(movementX, movementY);
        viewport.scrollBy(-movementX, -movementY);
      }
    };
    viewport.onclick = ({ target }) => {
      const name = target instanceof Element && target.closest(".node")?.getAttribute("data-key");
      if (name && dragged < 5) {
        select(name);
      }
    };
    viewport.onkeydown = (event) => {
      if (event.key in ARROWS && !event.altKey && !event.metaKey) {
        event.preventDefault();
        select(this.#neighbour(ARROWS[event.key]));
      }
    };
    viewport.onwheel = (event) => {
      if (event.ctrlKey) {
        event.preventDefault();
        this.#zoom(ZOOM_STEP ** (-event.deltaY / 100));
      }
    };
  }

  /**
   * Left and right follow a dependency. Up and down stay in the column.
   * @param {number[]} direction
   */
  #neighbour([across, down]) {
    const { places } = this.#layout;
    const here = places.get(this.#selected) ?? { x: 0, y: 0 };
    const linked = new Set(
      across < 0 ? this.#graph.prerequisites(this.#selected) : this.#graph.dependants(this.#selected),
    );
    const distance = (/** @type {typeof here} */ { x, y }) => Math.hypot(x - here.x, y - here.y);
    const [nearest] = [...places]
      .filter(([name, { x, y }]) => (across ? linked.has(name) : x === here.x && (y - here.y) * down > 0))
      .sort(([, a], [, b]) => distance(a) - distance(b));
    return nearest?.[0] ?? this.#selected;
  }

  /** @param {string[][]} edges */
  #path(edges) {
    const paths = edges.map((ends) => {
      const [from, to] = ends.map((name) => this.#layout.places.get(name));
      return from && to && edge(from, to);
    });
    return paths.join("");
  }

  /** @param {number} factor about the middle of the frame */
  #zoom(factor) {
    const { scrollLeft, scrollTop, clientWidth, clientHeight } = this.#viewport;
    const before = this.#currentScale();
    this.#scale = before * factor > this.#fit() ? Math.min(before * factor, LARGEST_SCALE) : null;
    this.#resize();
    const grown = this.#currentScale() / before;
    this.#viewport.scrollTo(
      (scrollLeft + clientWidth / 2) * grown - clientWidth / 2,
      (scrollTop + clientHeight / 2) * grown - clientHeight / 2,
    );
  }

  #fit() {
    const { offsetWidth, offsetHeight } = this.#viewport;
    return Math.min(
      1,
      Math.max(1, offsetWidth - 1) / this.#layout.width,
      Math.max(1, offsetHeight - 1) / this.#layout.height,
    );
  }

  #currentScale() {
    return this.#scale ?? this.#fit();
  }

  #resize() {
    const { width, height } = this.#layout;
    const scale = this.#currentScale();
    this.#canvas.setAttribute("viewBox", `0 0 ${width} ${height}`);
    this.#canvas.setAttribute("width", String(width * scale));
    this.#canvas.setAttribute("height", String(height * scale));
    this.#canvas.classList.toggle("far", scale < LEGIBLE_SCALE);
  }
}

/**
 * @param {Step} step
 * @param {import("./graph-layout.js").Point} place
 * @param {boolean} isSelected
 * @param {boolean} isMatch
 */
function node({ name, state }, { x, y }, isSelected, isMatch) {
  const { tone, shape } = look(state);
  const classes = ["node", tone, isSelected && "selected", !isMatch && "dimmed"].filter(Boolean).join(" ");
  const label = name.length > LONGEST_NAME ? `${name.slice(0, 9)}…${name.slice(10 - LONGEST_NAME)}` : name;
  return svg(
    "g",
    { class: classes, "data-key": name, transform: `translate(${x} ${y})` },
    svg("title", {}, `${name}: ${words(state)}`),
    svg("rect", { ...NODE, rx: 8 }),
    svg("path", { d: shape }),
    svg("text", { x: 34, y: NODE.height / 2 }, label),
  );
}
