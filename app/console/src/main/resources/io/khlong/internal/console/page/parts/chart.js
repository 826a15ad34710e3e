import { h, svg } from "../lib/dom.js";
import { duration } from "../lib/format.js";

const WIDTH = 600;
const HEIGHT = 100;
const MIN_SPAN_MS = 30_000;

/** Each series has a label, a tone, and points of `at` and `value`. */
export function chart(title, format, series) {
  const points = series.flatMap((each) => each.points);
  const end = Date.now();
  const span = Math.max(MIN_SPAN_MS, ...points.map((point) => end - point.at));
  const top = roundUp(Math.max(0, ...points.map((point) => point.value)));
  const x = (at) => (WIDTH * (1 - (end - at) / span)).toFixed(1);
  const y = (value) => (HEIGHT * (1 - value / top)).toFixed(1);
  const legend = series.map(({ label, tone, points: own }) =>
    h("span", { class: `legend ${tone}` }, label, h("b", {}, own.length ? format(own.at(-1).value) : "–")),
  );
  const plot = svg(
    "svg",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, preserveAspectRatio: "none", role: "img", "aria-label": title },
    svg("path", { class: "grid", d: [0, HEIGHT / 2, HEIGHT].map((level) => `M0 ${level}H${WIDTH}`).join("") }),
    series.toReversed().map((each) => trace(each, x, y)),
  );
  return h(
    "figure",
    { class: "card chart" },
    h("figcaption", {}, h("h2", {}, title), legend),
    h(
      "div",
      { class: "plot" },
      h("div", { class: "scale" }, h("span", {}, format(top)), h("span", {}, "0")),
      plot,
      h("div", { class: "times" }, h("span", {}, `${duration(span)} ago`), h("span", {}, "now")),
    ),
  );
}

function trace({ tone, points }, x, y) {
  if (!points.length) {
    return null;
  }
  const line = `M${[points[0], ...points].map(({ at, value }) => `${x(at)} ${y(value)}`).join("L")}`;
  const area = `${line}V${HEIGHT}H${x(points[0].at)}Z`;
  return svg("g", { class: tone }, svg("path", { class: "area", d: area }), svg("path", { class: "line", d: line }));
}

function roundUp(value) {
  const unit = 10 ** Math.floor(Math.log10(Math.max(1, value)));
  return unit * [1, 2, 4, 6, 8, 10].find((step) => step * unit >= value);
}

/** A share from 0 to 1, as a bar and a percentage. */
export function meter(share, title) {
  const fill = h("span", { class: share > 0.8 ? "bad" : "info", style: { width: `${Math.min(100, share * 100)}%` } });
  return h("span", { class: "unbroken" }, h("span", { class: "meter", title }, fill), `${Math.round(share * 100)}%`);
}

/** Each tile is a label, a value, and perhaps a hint and a tone. */
export function tiles(list) {
  const tile = ([label, value, hint, tone]) =>
    h(
      "div",
      { class: `tile ${tone ?? ""}` },
      h("span", { class: "label" }, label),
      h("b", {}, value),
      h("span", { class: "hint" }, hint),
    );
  return h("section", { class: "card tiles" }, list.map(tile));
}
