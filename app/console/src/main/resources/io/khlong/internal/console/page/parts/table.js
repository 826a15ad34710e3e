import { h, patch } from "../lib/dom.js";
import { poll } from "../lib/poll.js";
import { button } from "./controls.js";

/** Each column is a title, a function from a row to its cell, and perhaps a class. */
export function table(columns, rows, keyOf) {
  const head = h(
    "tr",
    {},
    columns.map(([title, , look]) => h("th", { class: look }, title)),
  );
  const body = rows.map((row) =>
    h(
      "tr",
      { key: keyOf?.(row) },
      columns.map(([, cell, look]) => h("td", { class: look }, cell(row))),
    ),
  );
  return h("div", { class: "scroll" }, h("table", {}, h("thead", {}, head), h("tbody", {}, body)));
}

/** Pairs of a name and a value. Those without a value are left out. */
export function facts(pairs) {
  const known = pairs.filter(([, value]) => value !== null && value !== undefined && value !== false);
  return h(
    "dl",
    { class: "facts" },
    known.map(([name, value]) => [h("dt", {}, name), h("dd", {}, value)]),
  );
}

export function empty(title, hint, ...actions) {
  return h(
    "div",
    { class: "empty" },
    h("strong", {}, title),
    h("p", {}, hint),
    h("div", { class: "actions" }, actions),
  );
}

export function footnote(...content) {
  return h("p", { class: "footnote" }, content);
}

/** An element that keeps showing what `load` gives. Its `refresh` asks again at once. */
export function live(signal, load, draw, interval) {
  const element = h("div", { class: "live" });
  const show = (content) => {
    element.ariaBusy = null;
    patch(element, content);
  };
  const askAgain = poll(
    signal,
    load,
    (reply) => show(draw(reply)),
    (error) => show(empty("This cannot be shown", error.message)),
    interval,
  );
  function refresh() {
    // What is shown meanwhile answers an earlier question, so a slow reply dims it.
    element.ariaBusy = "true";
    return askAgain();
  }
  return { element, refresh };
}

/** The same a page at a time. `load` takes a position, and its reply's `next` is that of the following page. */
export function paged(signal, load, draw) {
  const positions = [];
  const { element, refresh } = live(
    signal,
    () => load(positions.at(-1)),
    (reply) => [h("div", { key: `from ${positions.at(-1)}` }, draw(reply)), pager(reply.next)],
  );
  const turn = (change) => () => {
    change();
    refresh();
  };
  function pager(next) {
    const back =
      positions.length > 0 &&
      button(
        "Previous",
        turn(() => positions.pop()),
      );
    const on =
      next !== null &&
      button(
        "Next",
        turn(() => positions.at(-1) === next || positions.push(next)),
      );
    return (back || on) && h("div", { key: "pager", class: "pager" }, back, on);
  }
  return { element, restart: turn(() => positions.splice(0)), isFirstPage: () => positions.length === 0 };
}
