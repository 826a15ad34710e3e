// Draws resources, and the ways that messages take between them.

import { h, svg } from "../lib/dom.js";
import { perSecond } from "../lib/format.js";
import { componentsOf, place } from "../lib/map-layout.js";
import { linkId, rate } from "../lib/samples.js";
import { cardsOf } from "./map-cards.js";

const NODE = { width: 216, height: 62 };
const ROW_PITCH = 78;
const GAP = { least: 96, most: 130 };
const MIN_ZOOM = 0.8;

const LABELS = { PENDING: "pending", FAILING: "failing" };

/** `query` is what the server was asked for this map, and is needed to open one of its crowds. */
export function map(graph, width, query) {
  const { nodes, crowds, links } = graph;
  const joined = new Set(links.flatMap((link) => [link.from, link.to]));
  const lone = [crowds, nodes].flatMap((list) => list.map(({ id }) => id).sort()).filter((id) => !joined.has(id));
  const card = cardsOf(graph, [...joined, ...lone], query);

  const layouts = componentsOf([...joined], links).map((group) => place(group, links));
  const columns = 1 + Math.max(1, ...layouts.flatMap(({ places }) => [...places.values()].map((at) => at.column)));
  const gap = Math.max(GAP.least, Math.min(GAP.most, Math.floor((width - columns * NODE.width) / (columns - 1))));
  const zoom = Math.max(MIN_ZOOM, Math.min(1, width / (columns * (NODE.width + gap) - gap)));
  return h(
    "div",
    { class: "map", style: { "--zoom": Math.floor(zoom * 100) / 100 } },
    layouts.map((layout) => drawGroup(layout, NODE.width + gap, card)),
    lone.length > 0 &&
      h(
        "div",
        { key: "lone", class: "lone" },
        lone.map((id) => card(id, {})),
      ),
  );
}

function drawGroup({ places, waypoints }, pitch, card) {
  const cornerAt = ({ column, row }) => ({ x: column * pitch, y: row * ROW_PITCH });
  const corner = (id) => cornerAt(places.get(id));
  const ids = [...places.keys()];
  const width = Math.max(...ids.map((id) => corner(id).x)) + NODE.width;
  const height =
    Math.max(...[...places.values(), ...[...waypoints.values()].flat()].map((at) => cornerAt(at).y)) + NODE.height;
  const own = [...waypoints.keys()];
  // Links that end at one node share their last stretch, which has room for one label.
  const labels = new Map();
  for (const link of own.toSorted((a, b) => urgencyOf(a) - urgencyOf(b)).filter(labelOf)) {
    labels.set(link.to, link);
  }
  const edge = (link) =>
    edgeOf(
      link,
      [corner(link.from), ...waypoints.get(link).map(cornerAt), corner(link.to)],
      labels.get(link.to) === link,
    );
  return h(
    "div",
    { key: ids[0], class: "group", style: { width: `${width}px`, height: `${height}px` } },
    svg("svg", { width, height, "aria-hidden": "true" }, own.map(edge)),
    ids.map((id) => card(id, { left: `${corner(id).x}px`, top: `${corner(id).y}px`, width: `${NODE.width}px` })),
  );
}

function flowOf(link) {
  return rate(linkId(link), "count");
}

function urgencyOf(link) {
  return link.type === "FAILING" ? Number.MAX_SAFE_INTEGER : flowOf(link);
}

function labelOf(link) {
  return LABELS[link.type] ?? (flowOf(link) > 0 ? perSecond(flowOf(link)) : link.note);
}

function edgeOf(link, corners, isLabelled) {
  const exit = ({ x, y }) => ({ x: x + NODE.width, y: y + NODE.height / 2 });
  const entry = ({ x, y }) => ({ x: x - 2, y: y + NODE.height / 2 });
  const [start, end] = [exit(corners[0]), entry(corners.at(-1))];
  const steps = corners
    .slice(1)
    .map((to, before) => (end.x > start.x ? forwards : backwards)(exit(corners[before]), entry(to)));
  const d = `M${start.x} ${start.y}${steps.join("")}`;
  return svg(
    "g",
    { key: linkId(link), class: `edge ${link.type.toLowerCase()} ${flowOf(link) > 0 ? "flowing" : ""}` },
    svg("path", { class: "bed", d }),
    svg("path", { class: "current", d }),
    svg("path", { class: "head", d: `M${end.x - 5} ${end.y - 4}l5 4-5 4` }),
    isLabelled && end.x > start.x && svg("text", { x: end.x - 9, y: end.y - 7 }, labelOf(link)),
  );
}

/** It bends early, so that the level run before its end has room for a label. */
function forwards(start, end) {
  const bend = Math.min(GAP.least, (end.x - start.x) * 0.5);
  const middle = start.x + bend / 2;
  return `H${start.x}C${middle} ${start.y} ${middle} ${end.y} ${start.x + bend} ${end.y}H${end.x}`;
}

/** For a cycle, or a link within a crowd. It runs between two rows, where no node hides it. */
function backwards(start, end) {
  const lane = Math.max(start.y, end.y) + ROW_PITCH / 2;
  return `h12V${lane}H${end.x - 14}V${end.y}H${end.x}`;
}
