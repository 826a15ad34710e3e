import { h } from "../lib/dom.js";
import { bytes, count, duration, perSecond, plural, short } from "../lib/format.js";
import { chart, tiles } from "../parts/chart.js";
import { button } from "../parts/controls.js";
import { charts, levelSeries, rateSeries, resourceView } from "../views/resource.js";
import { destroy, purge, send } from "./actions.js";
import { isFifo, settingsOf } from "./api.js";
import { consumersPanel } from "./consumers.js";
import { groupsPanel } from "./groups.js";
import { messagesPanel } from "./messages.js";
import { receive } from "./receive.js";
import { redrive, redrivesPanel } from "./redrive.js";
import { configure } from "./settings.js";

/** Every way in and out, for whoever is looking for a message that is not here. */
const LEDGER = [
  ["sent", "sent"],
  ["deadLettersIn", "came as dead letters"],
  ["deduplicated", "dropped as duplicates"],
  ["deleted", "deleted"],
  ["deadLettered", "dead-lettered"],
  ["redriven", "redriven"],
  ["expired", "expired"],
  ["purged", "purged"],
];

export function queueView(name, signal) {
  return resourceView({
    kind: "queue",
    name,
    signal,
    actions: ({ node, deadLetterQueue }) => [
      button("Send", () => send(name), "primary"),
      button("Receive", () => receive(name)),
      deadLetterQueue && node.numbers.ready > 0 && button("Redrive", () => redrive(name)),
      button("Configure", () => configure(name)),
      button("Purge", () => purge(name), "danger"),
      button("Delete", () => destroy(name), "danger"),
    ],
    summary,
    panels: [
      ["Messages", (tab) => messagesPanel(name, tab)],
      isFifo(name) && ["Groups", (tab) => groupsPanel(name, tab)],
      ["Consumers", (tab) => consumersPanel(name, tab)],
      ["Redrives", (tab) => redrivesPanel(name, tab)],
    ],
    settings: () => settingsOf(name),
  });
}

function summary({ now, node, lastReceiveAt }) {
  const { numbers } = node;
  const entries = LEDGER.filter(([key]) => numbers[key] > 0 || key === "sent" || key === "deleted");
  return [
    tiles([
      ["Ready", count(numbers.ready)],
      ["In flight", count(numbers.inFlight)],
      ["Delayed", count(numbers.delayed)],
      ["Oldest message", numbers.ready + numbers.inFlight + numbers.delayed ? duration(numbers.oldestAge) : "–"],
      ["Stored", bytes(numbers.bytes)],
      [
        "Last receive",
        lastReceiveAt ? `${duration(now - lastReceiveAt)} ago` : "none",
        `${plural(numbers.clients, "client")} · ${count(numbers.waitingPolls)} waiting`,
      ],
    ]),
    charts(
      chart("Depth", short, [
        levelSeries(node, "ready", "Ready", "good"),
        levelSeries(node, "inFlight", "In flight", "info"),
        levelSeries(node, "delayed", "Delayed", "warn"),
      ]),
      chart("Messages", perSecond, [
        rateSeries(node, "sent", "Sent", "good"),
        rateSeries(node, "received", "Received", "info"),
        rateSeries(node, "deleted", "Deleted", "topic"),
      ]),
    ),
    h(
      "p",
      { class: "ledger" },
      "Since the server started",
      entries.map(([key, what]) => h("span", {}, h("b", {}, count(numbers[key])), ` ${what}`)),
    ),
  ];
}
