// Lists the resources that the map has folded into one node.

import { ask } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { KINDS } from "../lib/kinds.js";
import { href, remember } from "../lib/route.js";
import { record } from "../lib/samples.js";
import { badge, resourceLink, searchBox } from "./controls.js";
import { viewDialog } from "./dialog.js";
import { empty, footnote, live, table } from "./table.js";

export function crowdDialog(title, id, query) {
  const visit = new AbortController();
  let within = "";
  remember("within", "");
  const { element, refresh } = live(visit.signal, () => ask("crowd", { ...query, id, within }), members);
  const onSearch = (text) => {
    within = text;
    refresh();
  };
  const toolbar = h("div", { class: "toolbar" }, searchBox("Find one of them", onSearch, "within"));
  viewDialog(title, h("div", { class: "card rows" }, toolbar, element)).addEventListener("close", () => visit.abort());
}

function members({ ids, matches, nodes, links }) {
  if (!ids.length) {
    return empty("Nothing found", "None of them has that in its name.");
  }
  nodes.forEach((node) => record(node.id, node.numbers));
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const deadEnds = new Map(links.map((link) => [link.from, link.to]));
  const nameOf = (node) => h("a", { href: href(node.kind, node.name) }, node.title ?? node.name);
  const stateOf = (node) => [KINDS[node.kind].summary(node), " ", node.trouble && badge("failing", "bad")];
  const depthOf = KINDS[nodes[0]?.kind]?.depth;
  const columns = [
    ["Name", (id) => (byId.has(id) ? nameOf(byId.get(id)) : id), "unbroken"],
    nodes.length > 0 && ["State", (id) => stateOf(byId.get(id))],
    deadEnds.size > 0 && ["Dead letters go to", (id) => deadEnds.has(id) && resourceLink(deadEnds.get(id)), "unbroken"],
    depthOf && ["Waiting", (id) => count(depthOf(byId.get(id).numbers)), "number"],
  ];
  const sorted = ids.toSorted((a, b) => a.localeCompare(b, "en", { numeric: true }));
  return [
    table(columns.filter(Boolean), sorted, (id) => id),
    ids.length < matches && footnote(`The busiest ${count(ids.length)} of ${count(matches)}. Search for the others.`),
  ];
}
