// Rows that the user has ticked, to act on together.

import { h, patch } from "../lib/dom.js";
import { count } from "../lib/format.js";

/**
 * Put `bar` above the rows, and a `box` in each. Tell `show` the ids of the rows at each draw: one that has left the
 * page is no longer selected, so an action never takes what cannot be seen. `actionsFor` makes the bar's buttons from
 * the selected ids.
 */
export function selection(actionsFor) {
  const bar = h("div", { class: "selection", hidden: true });
  let shown = [];
  let chosen = new Set();

  function draw() {
    const isAll = chosen.size === shown.length;
    const all = checkbox("Select all on this page", isAll, () => choose(isAll ? [] : shown));
    bar.hidden = !shown.length;
    patch(
      bar,
      h("label", {}, all, chosen.size ? `${count(chosen.size)} selected` : "Select all"),
      h("div", { class: "actions" }, chosen.size > 0 && actionsFor([...chosen])),
    );
    bar.querySelector("input").indeterminate = chosen.size > 0 && !isAll;
  }

  function choose(ids) {
    chosen = new Set(shown.filter((id) => ids.includes(id)));
    const boxes = (bar.closest(".card, dialog") ?? bar).querySelectorAll("input[data-row]");
    boxes.forEach((each) => (each.checked = chosen.has(each.dataset.row)));
    draw();
  }

  function show(ids) {
    shown = ids;
    choose([...chosen]);
  }

  function box(id, label = `Select ${id}`) {
    const toggle = () => choose(chosen.has(id) ? [...chosen].filter((each) => each !== id) : [...chosen, id]);
    return checkbox(label, chosen.has(id), toggle, id);
  }

  return { bar, show, box, clear: () => choose([]) };
}

function checkbox(label, checked, onchange, row) {
  return h("input", { type: "checkbox", "aria-label": label, "data-row": row, checked, onchange });
}

/** A row that opens, with its `box` beside it if it has one. */
export function selectable(key, box, row) {
  return h("div", { key, class: "selectable" }, h("label", {}, box), row);
}
