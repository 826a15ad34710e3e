import { ask } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { count, perSecond, plural, short } from "../lib/format.js";
import { href } from "../lib/route.js";
import { chart, tiles } from "../parts/chart.js";
import { button } from "../parts/controls.js";
import { kinesis } from "../stream/api.js";
import { charts, levelSeries, rateSeries, resourceView } from "../views/resource.js";
import { configure, DEAD_LETTERS, destroyQueue, receive, RECORDS } from "./actions.js";

export function queueView(name, signal) {
  return resourceView({
    kind: "streamqueue",
    name,
    signal,
    actions: [
      button("Receive", () => receive(name, RECORDS), "primary"),
      button("Receive dead letters", () => receive(name, DEAD_LETTERS)),
      button("Configure", () => configure(name)),
      button("Delete", () => destroyQueue(name), "danger"),
    ],
    summary,
    panels: [],
    async settings() {
      const { node } = await ask("streamqueue", { name });
      return (await kinesis("DescribeQueue", { QueueARN: node.id })).QueueDescription;
    },
  });
}

function summary({ node, settings: { visibilitySeconds, maxReceiveCount } }) {
  const { numbers } = node;
  const [stream] = node.name.split("/");
  const rule = maxReceiveCount ? `after ${plural(maxReceiveCount, "receive")}` : "none are made";
  return [
    tiles([
      ["Visible", count(numbers.visible), ["in ", h("a", { href: href("stream", stream) }, stream)]],
      ["In flight", count(numbers.inFlight), `hidden for ${visibilitySeconds} s`],
      ["Acknowledged", count(numbers.acknowledged)],
      ["Dead letters", count(numbers.deadLetters), rule, numbers.deadLetters > 0 && "bad"],
      ["Expired", count(numbers.expired), null, numbers.expired > 0 && "bad"],
    ]),
    charts(
      chart("Records", short, [
        levelSeries(node, "visible", "Visible", "info"),
        levelSeries(node, "inFlight", "In flight", "warn"),
        levelSeries(node, "deadLetters", "Dead letters", "bad"),
      ]),
      chart("Traffic", perSecond, [
        rateSeries(node, "received", "Received", "info"),
        rateSeries(node, "acknowledged", "Acknowledged", "good"),
      ]),
    ),
  ];
}
