// Draws resources, and the ways that messages take between them.

import { h, svg } from "../lib/dom.js";
import { perSecond, plural, short } from "../lib/format.js";
import { KINDS, resourceOf } from "../lib/kinds.js";
import { componentsOf, place } from "../lib/map-layout.js";
import { scope } from "../lib/route.js";
import { linkId, rate } from "../lib/samples.js";
import { emblem } from "./icons.js";
import { footnote } from "./table.js";

const NODE = { width: 204, height: 54 };
const ROW_PITCH = 68;
const GAP = { least: 92, most: 200 };
const MAX_JOINED = 120;
const MAX_LONE = 36;

const LABELS = { PENDING: "pending", FAILING: "failing" };

const OUTSIDE = new Map([
  ["http", ["web", "HTTP"]],
  ["https", ["web", "HTTPS"]],
  ["email", ["mail", "Mail"]],
  ["email-json", ["mail", "Mail, as JSON"]],
  ["sms", ["phone", "SMS"]],
  ["application", ["phone", "Push"]],
  ["lambda", ["code", "Lambda"]],
  ["consumer", ["code", "Fan-out consumer"]],
  ["kinesis-queue", ["queue", "Kinesis queue"]],
  ["s3", ["storage", "Bucket"]],
  ["redshift", ["storage", "Redshift"]],
  ["search", ["storage", "Search index"]],
  ["splunk", ["storage", "Splunk"]],
  ["more", ["more", "Subscribers"]],
]);

export function map({ nodes, links: allLinks }, width) {
  const links = [...new Map(allLinks.map((link) => [linkId(link), link])).values()];
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const deadEnds = new Set(links.filter((link) => link.type === "DEAD_LETTER").map((link) => link.to));
  const card = (id, style) => cardOf(id, byId.get(id), deadEnds.has(id), style);
  const joined = new Set(links.flatMap((link) => [link.from, link.to]));

  let room = MAX_JOINED;
  const groups = componentsOf([...joined], links).filter((group, index) => (room -= group.length) >= 0 || index === 0);
  const lone = nodes.map((node) => node.id).filter((id) => !joined.has(id));
  const drawn = new Set([...groups.flat(), ...lone.slice(0, MAX_LONE)]);
  const left = nodes.filter((node) => !drawn.has(node.id)).length;

  const layouts = groups.map((group) => place(group, links));
  const columns = 1 + Math.max(1, ...layouts.flatMap((places) => [...places.values()].map((at) => at.column)));
  const gap = Math.max(GAP.least, Math.min(GAP.most, Math.floor((width - columns * NODE.width) / (columns - 1))));
  return h(
    "div",
    { class: "map" },
    layouts.map((places) => drawGroup(places, links, NODE.width + gap, card)),
    lone.length > 0 &&
      h(
        "div",
        { key: "lone", class: "lone" },
        lone
          .slice(0, MAX_LONE)
          .sort()
          .map((id) => card(id, {})),
      ),
    left > 0 && footnote("Only part of the map fits here. Search for a name to see it and its neighbours."),
  );
}

function drawGroup(places, links, pitch, card) {
  const corner = (id) => ({ x: places.get(id).column * pitch, y: places.get(id).row * ROW_PITCH });
  const ids = [...places.keys()];
  const width = Math.max(...ids.map((id) => corner(id).x)) + NODE.width;
  const height = Math.max(...ids.map((id) => corner(id).y)) + NODE.height;
  const edges = links
    .filter((link) => places.has(link.from))
    .map((link) => edgeOf(link, corner(link.from), corner(link.to)));
  return h(
    "div",
    { key: ids[0], class: "group", style: { width: `${width}px`, height: `${height}px` } },
    svg("svg", { width, height, "aria-hidden": "true" }, edges),
    ids.map((id) => card(id, { left: `${corner(id).x}px`, top: `${corner(id).y}px`, width: `${NODE.width}px` })),
  );
}

function edgeOf(link, from, to) {
  const start = { x: from.x + NODE.width, y: from.y + NODE.height / 2 };
  const end = { x: to.x - 2, y: to.y + NODE.height / 2 };
  const bend = Math.min(GAP.least, Math.abs(end.x - start.x) * 0.6);
  // It bends early, so that the level run before its end has room for a label.
  const d = `M${start.x} ${start.y}C${start.x + bend / 2} ${start.y} ${start.x + bend / 2} ${end.y} ${start.x + bend} ${end.y}H${end.x}`;
  const flow = rate(linkId(link), "count");
  const label = LABELS[link.type] ?? (flow > 0 ? perSecond(flow) : link.note);
  return svg(
    "g",
    { key: linkId(link), class: `edge ${link.type.toLowerCase()} ${flow > 0 ? "flowing" : ""}` },
    svg("path", { class: "bed", d }),
    svg("path", { class: "current", d }),
    svg("path", { class: "head", d: `M${end.x - 5} ${end.y - 4}l5 4-5 4` }),
    svg("text", { x: end.x - 9, y: end.y - 7 }, label),
  );
}

function cardOf(id, node, takesDeadLetters, style) {
  const resource = resourceOf(id);
  if (!resource) {
    const [protocol] = id.split(":", 1);
    const [picture, what] = OUTSIDE.get(protocol) ?? ["web", protocol];
    const name = id.slice(protocol.length + 1);
    return h(
      "div",
      { key: id, class: "node outside", title: name, style },
      emblem("outside", picture),
      caption(name, what),
    );
  }
  const { kind, name } = resource;
  const isHere = resource.account === scope.account && resource.region === scope.region;
  const summary = node
    ? KINDS[kind].summary(node)
    : isHere
      ? "does not exist"
      : `${resource.account} ${resource.region}`;
  const depth = node && KINDS[kind].depth?.(node.numbers);
  const look = node ? node.trouble && "troubled" : isHere && "troubled missing";
  return h(
    "a",
    { key: id, class: `node ${look || ""}`, href: resource.href, title: node?.trouble ?? name, style },
    emblem(takesDeadLetters ? "dead" : kind, kind),
    caption(name, summary),
    depth > 0 &&
      h(
        "span",
        { class: `depth ${takesDeadLetters ? "dead" : kind}`, title: `${plural(depth, "message")} waiting` },
        short(depth),
      ),
  );
}

function caption(name, summary) {
  return h("span", { class: "words" }, h("b", {}, name), h("small", {}, summary));
}
