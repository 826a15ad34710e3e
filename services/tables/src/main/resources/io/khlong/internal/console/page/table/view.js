import { h } from "../lib/dom.js";
import { bytes, count, perSecond, plural } from "../lib/format.js";
import { chart, tiles } from "../parts/chart.js";
import { button } from "../parts/controls.js";
import { disclosure, excerpt, textBlock } from "../parts/payload.js";
import { empty, paged } from "../parts/table.js";
import { charts, levelSeries, rateSeries, resourceView } from "../views/resource.js";
import { destroyTable } from "./actions.js";
import { dynamodb } from "./api.js";

const PAGE_ITEMS = 25;

export function tableView(name, signal) {
  const describe = async () => (await dynamodb("DescribeTable", { TableName: name })).Table;
  return resourceView({
    kind: "table",
    name,
    signal,
    actions: [button("Delete", () => destroyTable(name), "danger")],
    summary,
    panels: [["Items", (tab) => paged(tab, (after) => pageOf(name, describe, after), rows).element]],
    settings: describe,
  });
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

/** A position is the last key as JSON, so that the pager can compare two. */
async function pageOf(name, describe, after) {
  const [table, page] = await Promise.all([
    describe(),
    dynamodb("Scan", { TableName: name, Limit: PAGE_ITEMS, ExclusiveStartKey: after && JSON.parse(after) }),
  ]);
  return {
    keys: table.KeySchema.map((key) => key.AttributeName),
    items: page.Items,
    next: page.LastEvaluatedKey ? JSON.stringify(page.LastEvaluatedKey) : null,
  };
}

function rows({ keys, items }) {
  const row = (item) => {
    const key = keys.map((name) => plain(item[name]));
    const others = Object.entries(item).filter(([name]) => !keys.includes(name));
    return disclosure(
      JSON.stringify(key),
      [excerpt(key.join(" · ")), excerpt(others.map(([name, value]) => `${name}: ${plain(value)}`).join(", "))],
      textBlock(JSON.stringify(item), plural(Object.keys(item).length, "attribute")),
    );
  };
  return h("div", { class: "rows" }, items.length ? items.map(row) : empty("No items", "There are none here."));
}

/** An attribute's value without its type. */
function plain(value) {
  const [content] = Object.values(value);
  return value.NULL ? "null" : typeof content === "string" ? content : JSON.stringify(content);
}
