import { ask } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { bytes, count, perSecond, time } from "../lib/format.js";
import { recall } from "../lib/route.js";
import { chart, tiles } from "../parts/chart.js";
import { button } from "../parts/controls.js";
import { disclosure, excerpt, textBlock } from "../parts/payload.js";
import { empty, paged } from "../parts/table.js";
import { charts, levelSeries, rateSeries, resourceView } from "../views/resource.js";
import { destroyBucket, upload } from "./actions.js";
import { emptyBucket } from "./emptying.js";
import { objectsPanel } from "./objects.js";

export function bucketView(name, signal) {
  const events = (from) => ask("bucket/undelivered", { name, from });
  return resourceView({
    kind: "bucket",
    name,
    signal,
    actions: ({ node }) => [
      button("Upload", () => upload(name, recall("folder")), "primary"),
      node.numbers.objects > 0 && button("Empty", () => emptyBucket(name), "danger"),
      button("Delete", () => destroyBucket(name), "danger"),
    ],
    summary,
    panels: [
      ["Objects", (tab) => objectsPanel(name, tab)],
      ["Undelivered events", (tab) => paged(tab, events, undelivered).element],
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

function undelivered({ notifications }) {
  const row = ({ refusedAt, destination, reason, message }) =>
    disclosure(
      message,
      [h("time", {}, time(refusedAt)), excerpt(`${destination}: ${reason}`)],
      textBlock(message, "Event"),
    );
  const none = empty("No undelivered events", "An event that its queue or topic refuses is kept here for four days.");
  return h("div", { class: "rows" }, notifications.length ? notifications.map(row) : none);
}
