import { h } from "../lib/dom.js";
import { bytes, count, perSecond, plural } from "../lib/format.js";
import { recall, remember } from "../lib/route.js";
import { chart, tiles } from "../parts/chart.js";
import { button, chooser } from "../parts/controls.js";
import { empty } from "../parts/table.js";
import { charts, levelSeries, rateSeries, resourceView } from "../views/resource.js";
import { destroyTable } from "./actions.js";
import { describe } from "./api.js";
import { itemsPanel } from "./items.js";
import { isLeaseTable, leasesPanel } from "./leases.js";

export function tableView(name, signal) {
  return resourceView({
    kind: "table",
    name,
    signal,
    actions: [button("Delete", () => destroyTable(name), "danger")],
    summary,
    panels: [["Items", (tab) => contents(name, tab)]],
    settings: () => describe(name),
  });
}

/** A table of KCL's is first shown as its leases. */
function contents(name, signal) {
  const toolbar = h("div", { class: "toolbar" });
  const holder = h("div", {});
  let visit = new AbortController();
  function show(table, form) {
    visit.abort();
    visit = new AbortController();
    const until = AbortSignal.any([signal, visit.signal]);
    const { box, element } = form === "leases" ? { element: leasesPanel(name, until) } : itemsPanel(table, until);
    toolbar.querySelector(".search")?.remove();
    toolbar.append(box ?? "");
    holder.replaceChildren(element);
  }
  function begin(table) {
    const first = isLeaseTable(table) ? recall("as") || "leases" : "items";
    const onChoose = (form) => {
      remember("as", form);
      show(table, form);
    };
    if (isLeaseTable(table)) {
      toolbar.append(
        chooser(
          "segments",
          [
            ["leases", "As KCL's leases"],
            ["items", "As stored"],
          ],
          onChoose,
          first,
        ),
      );
    }
    show(table, first);
  }
  describe(name).then(begin, (error) => holder.append(empty("This cannot be shown", error.message)));
  return [toolbar, holder];
}

function summary({ node, indexes }) {
  const { numbers } = node;
  return [
    tiles([
      ["Items", count(numbers.items), `${bytes(numbers.bytes)} · ${plural(indexes, "index", "indexes")}`],
      ["Read", count(numbers.read)],
      ["Written", count(numbers.written)],
      ["Failed conditions", count(numbers.failedConditions)],
      ["Expired", count(numbers.expired)],
    ]),
    charts(
      chart("Items", count, [levelSeries(node, "items", "Items", "info")]),
      chart("Traffic", perSecond, [
        rateSeries(node, "written", "Written", "info"),
        rateSeries(node, "read", "Read", "good"),
        rateSeries(node, "failedConditions", "Failed conditions", "warn"),
      ]),
    ),
  ];
}
