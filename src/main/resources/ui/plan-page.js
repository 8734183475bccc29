import { post } from "./api.js";
import { planCard } from "./calendar.js";
import { h, patch } from "./dom.js";
import { dismiss } from "./live.js";
import { button } from "./parts.js";

const EXAMPLE = { inputs: ["/data/events"], output: "/data/counts", numDays: 30, reusePreviousOutput: true };

/** @param {HTMLElement} main */
export function show(main) {
  const request = h("textarea", { id: "request", rows: 8, spellcheck: "false" }, JSON.stringify(EXAMPLE, null, 2));
  const result = h("div", { "aria-live": "polite" });
  const plan = async () => {
    dismiss();
    patch(result);
    patch(result, planCard(await post("plans", request.value)));
  };
  main.append(
    h("label", { for: "request" }, "A plan's or a run's request, as JSON. Nothing is run or written."),
    request,
    h("div", {}, button("Show the plan", plan, { class: "primary" })),
    result,
  );
}
