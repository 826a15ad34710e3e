import { ask } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { bytes, count, perSecond, time } from "../lib/format.js";
import { chart, tiles } from "../parts/chart.js";
import { disclosure, excerpt, textBlock } from "../parts/payload.js";
import { empty, paged, table } from "../parts/table.js";
import { charts, levelSeries, rateSeries, resourceView } from "../views/resource.js";

export function bucketView(name, signal) {
  const panel = (view, draw) => (tab) => paged(tab, (from) => ask(`bucket/${view}`, { name, from }), draw).element;
  return resourceView({
    kind: "bucket",
    name,
    signal,
    actions: [],
    summary,
    panels: [
      ["Objects", panel("objects", objects)],
      ["Undelivered events", panel("undelivered", undelivered)],
    ],
    async settings() {
      const { owner, region, createdAt } = await ask("bucket", { name });
      return { Owner: owner, Region: region, CreatedTimestamp: createdAt / 1000 };
    },
  });
}

function summary({ node }) {
  const { numbers } = node;
  return [
    tiles([
      ["Objects", count(numbers.objects), bytes(numbers.bytes)],
      ["Written", count(numbers.written), bytes(numbers.uploadedBytes)],
      ["Unfinished uploads", count(numbers.uploads)],
      ["Events delivered", count(numbers.notified)],
      ["Events undelivered", count(numbers.undelivered), null, numbers.undelivered > 0 && "bad"],
    ]),
    charts(
      chart("Objects", count, [levelSeries(node, "objects", "Objects", "info")]),
      chart("Changes", perSecond, [
        rateSeries(node, "written", "Written", "info"),
        rateSeries(node, "deleted", "Deleted", "good"),
        rateSeries(node, "expired", "Expired", "warn"),
      ]),
    ),
  ];
}

function objects(page) {
  const columns = [
    ["Key", (object) => object.key],
    ["Type", (object) => object.contentType ?? ""],
    ["Size", (object) => bytes(object.size), "number"],
    ["Modified", (object) => time(object.modifiedAt)],
  ];
  return page.objects.length
    ? table(columns, page.objects, (object) => object.key)
    : h("div", { class: "card" }, empty("No objects", "There are none here."));
}

function undelivered({ notifications }) {
  const row = ({ refusedAt, destination, reason, message }) =>
    disclosure(message, [time(refusedAt), excerpt(`${destination}: ${reason}`)], textBlock(message, "Event"));
  const none = empty("No undelivered events", "An event that its queue or topic refuses is kept here for four days.");
  return h("div", { class: "card rows" }, notifications.length ? notifications.map(row) : none);
}
