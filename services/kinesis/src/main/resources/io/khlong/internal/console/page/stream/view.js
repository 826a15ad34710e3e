import { bytes, count, duration, perSecond } from "../lib/format.js";
import { chart, tiles } from "../parts/chart.js";
import { button } from "../parts/controls.js";
import { charts, rateSeries, resourceView } from "../views/resource.js";
import { destroyStream, putToStream, reshard } from "./actions.js";
import { describe } from "./api.js";
import { queuesPanel } from "./queues.js";
import { readersPanel } from "./readers.js";
import { configure } from "./settings.js";
import { lagOf, shardsPanel } from "./shards.js";

export function streamView(name, signal) {
  return resourceView({
    kind: "stream",
    name,
    signal,
    actions: (detail) => actionsFor(name, detail),
    summary,
    panels: [
      ["Shards", (tab) => shardsPanel(name, tab)],
      ["Queues", (tab) => queuesPanel(name, tab)],
      ["Readers", (tab) => readersPanel(name, tab)],
    ],
    settings: () => describe(name),
  });
}

function actionsFor(name, { node, onDemand, status }) {
  const isOpen = status === "ACTIVE" || status === "UPDATING";
  return [
    isOpen && button("Put a record", () => putToStream(name), "primary"),
    isOpen && !onDemand && button("Reshard", () => reshard(name, node.numbers.openShards)),
    isOpen && button("Configure", () => configure(name)),
    button("Delete", () => destroyStream(name), "danger"),
  ];
}

function summary({ node, onDemand }) {
  const { numbers } = node;
  const throttled = numbers.throttledRecords + numbers.throttledReads;
  return [
    tiles([
      ["Open shards", count(numbers.openShards), onDemand ? "on demand" : "provisioned"],
      ["Stored", bytes(numbers.bytes)],
      ["Records put", count(numbers.incomingRecords), bytes(numbers.incomingBytes)],
      ["Records read", count(numbers.outgoingRecords), bytes(numbers.outgoingBytes)],
      ["Iterator age", duration(lagOf(numbers.iteratorAge, numbers.fanOutAge)), "slowest reader"],
      ["Throttled", count(throttled), null, throttled > 0 && "bad"],
    ]),
    charts(
      chart("Records", perSecond, [
        rateSeries(node, "incomingRecords", "Put", "info"),
        rateSeries(node, "outgoingRecords", "Read", "good"),
      ]),
      chart("Bytes", (value) => `${bytes(value)}/s`, [
        rateSeries(node, "incomingBytes", "Put", "info"),
        rateSeries(node, "outgoingBytes", "Read", "good"),
      ]),
    ),
  ];
}
