import { count, perSecond } from "../lib/format.js";
import { chart, tiles } from "../parts/chart.js";
import { button } from "../parts/controls.js";
import { charts, rateSeries, resourceView } from "../views/resource.js";
import { destroy, publish } from "./actions.js";
import { settingsOf } from "./api.js";
import { explainPanel } from "./explain.js";
import { configure } from "./settings.js";
import { subscribe } from "./subscribing.js";
import { subscriptionsPanel } from "./subscriptions.js";
import { undeliveredPanel } from "./undelivered.js";

export function topicView(name, signal) {
  return resourceView({
    kind: "topic",
    name,
    signal,
    actions: [
      button("Publish", () => publish(name), "primary"),
      button("Subscribe", () => subscribe(name)),
      button("Configure", () => configure(name)),
      button("Delete", () => destroy(name), "danger"),
    ],
    summary,
    panels: [
      ["Explain", (tab) => explainPanel(name, tab)],
      ["Subscriptions", (tab) => subscriptionsPanel(name, tab)],
      ["Undelivered", (tab) => undeliveredPanel(name, tab)],
    ],
    settings: () => settingsOf(name),
  });
}

function summary({ node }) {
  const { numbers } = node;
  const fates = [
    [numbers.deadLettered, "dead-lettered"],
    [numbers.dropped, "given up"],
  ]
    .filter(([number]) => number > 0)
    .map(([number, fate]) => `${count(number)} ${fate}`)
    .join(" · ");
  return [
    tiles([
      ["Subscriptions", count(numbers.confirmed), numbers.pending > 0 && `${count(numbers.pending)} more pending`],
      [
        "Published",
        count(numbers.published),
        numbers.deduplicated > 0 && `${count(numbers.deduplicated)} duplicates dropped`,
      ],
      ["Delivered", count(numbers.delivered)],
      ["Filtered out", count(numbers.filteredOut)],
      ["Failed attempts", count(numbers.failed), numbers.failed > 0 && fates, numbers.failed > 0 && "bad"],
    ]),
    charts(
      chart("Publishes", perSecond, [rateSeries(node, "published", "Published", "topic")]),
      chart("Notifications", perSecond, [
        rateSeries(node, "delivered", "Delivered", "good"),
        rateSeries(node, "filteredOut", "Filtered out", "quiet"),
        rateSeries(node, "failed", "Failed", "bad"),
      ]),
    ),
  ];
}
