import { createDialog } from "../actions/create.js";
import { ask } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { KINDS } from "../lib/kinds.js";
import { href } from "../lib/route.js";
import { recordOverview } from "../lib/samples.js";
import { badge, button, searchBox } from "../parts/controls.js";
import { emblem, icon } from "../parts/icons.js";
import { empty, footnote, live, table } from "../parts/table.js";
import { setAsideCard } from "./set-aside.js";

export function listView(kind, signal) {
  const { title, noun } = KINDS[kind];
  let search = "";
  const { element, refresh } = live(
    signal,
    () => ask("overview", { search }),
    (overview) => [setAsideCard(overview.setAside.filter((each) => each.kind === kind)), draw(kind, overview, search)],
  );
  const onSearch = (text) => {
    search = text;
    refresh();
  };
  const create = KINDS[kind].form && button([icon("plus"), `New ${noun}`], () => createDialog(kind), "primary");
  return [
    h("header", {}, h("h1", {}, title), h("div", { class: "actions" }, searchBox(`Find a ${noun}`, onSearch), create)),
    h("section", { class: "card" }, element),
  ];
}

function draw(kind, overview, search) {
  recordOverview(overview);
  const { noun, columns } = KINDS[kind];
  const found = new Set(overview.found);
  const nodes = overview.nodes.filter((node) => node.kind === kind && found.has(node.id));
  if (!nodes.length) {
    return search
      ? empty("Nothing found", `No ${noun} has that in its name.`)
      : empty(`No ${noun}s yet`, "Create one here, or with any AWS client.");
  }
  const deadEnds = new Set(overview.links.filter((link) => link.type === "DEAD_LETTER").map((link) => link.to));
  const nameOf = (node) =>
    h(
      "a",
      { class: "named", href: href(kind, node.name), title: node.trouble },
      emblem(deadEnds.has(node.id) ? "dead" : kind, kind),
      node.title ?? node.name,
      deadEnds.has(node.id) && badge("dead letters"),
      node.trouble && badge("failing", "bad"),
    );
  const total = overview.totals[kind].count;
  nodes.sort((a, b) => (a.title ?? a.name).localeCompare(b.title ?? b.name, "en", { numeric: true }));
  return [
    table([["Name", nameOf], ...columns.map((column) => [...column, "number"])], nodes, (node) => node.id),
    nodes.length < total &&
      footnote(
        `${count(nodes.length)} of ${count(total)}${search ? "." : ": the busiest. Search by name for the others."}`,
      ),
  ];
}
