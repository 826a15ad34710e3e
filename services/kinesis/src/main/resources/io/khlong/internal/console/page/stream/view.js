import { admin, ask } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { bytes, count, duration, perSecond, time } from "../lib/format.js";
import { rate, record } from "../lib/samples.js";
import { chart, tiles } from "../parts/chart.js";
import { badge, button } from "../parts/controls.js";
import { viewDialog } from "../parts/dialog.js";
import { lineage } from "../parts/lineage.js";
import { disclosure, payloadBlock, payloadExcerpt } from "../parts/payload.js";
import { empty, facts, paged, table } from "../parts/table.js";
import { charts, rateSeries, resourceView } from "../views/resource.js";
import { destroyStream, putToStream, reshard } from "./actions.js";
import { kinesis } from "./api.js";
import { queuesPanel } from "./queues.js";

/** What AWS lets one shard take each second. */
const RATED = { records: 1000, bytes: 1 << 20 };

export function streamView(name, signal) {
  return resourceView({
    kind: "stream",
    name,
    signal,
    actions: [
      button("Put a record", () => putToStream(name), "primary"),
      button("Reshard", () => reshard(name)),
      button("Delete", () => destroyStream(name), "danger"),
    ],
    summary,
    panels: [
      [
        "Shards",
        (tab) =>
          paged(
            tab,
            (from) => admin("stream/shards", { name, from }),
            (reply) => shards(name, reply.shards),
          ).element,
      ],
      ["Queues", (tab) => queuesPanel(name, tab)],
    ],
    settings: async () => (await kinesis("DescribeStreamSummary", { StreamName: name })).StreamDescriptionSummary,
  });
}

function summary({ node, onDemand }) {
  const { numbers } = node;
  const throttled = numbers.throttledRecords + numbers.throttledReads;
  return [
    tiles([
      ["Open shards", count(numbers.openShards), onDemand ? "on demand" : "provisioned"],
      ["Records put", count(numbers.incomingRecords), bytes(numbers.incomingBytes)],
      ["Records read", count(numbers.outgoingRecords), bytes(numbers.outgoingBytes)],
      ["Iterator age", duration(lagOf(numbers.iteratorAge, numbers.fanOutAge)), "slowest recent reader"],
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

function lagOf(...ages) {
  const known = ages.filter((age) => age != null);
  return known.length ? Math.max(...known) : null;
}

function shards(name, list) {
  const idOf = (shard) => `${location.hash} ${shard.id}`;
  list.forEach((shard) => record(idOf(shard), shard.numbers));
  const flow = (shard, key) => rate(idOf(shard), key);
  const loadOf = (shard) =>
    Math.max(flow(shard, "incomingRecords") / RATED.records, flow(shard, "incomingBytes") / RATED.bytes);
  const columns = [
    ["Shard", (shard) => [h("code", {}, shard.id), " ", !shard.open && badge("closed")]],
    [
      "Origin",
      ({ parents }) => ["original", `split from ${parents[0]}`, `merged from ${parents.join(" and ")}`][parents.length],
    ],
    ["Load", (shard) => shard.open && meter(loadOf(shard))],
    ["Put", (shard) => perSecond(flow(shard, "incomingRecords")), "number"],
    ["Records", (shard) => count(shard.written), "number"],
    ["Iterator age", ({ numbers }) => duration(lagOf(numbers.iteratorAgeMillis, numbers.fanOutAgeMillis)), "number"],
    ["", (shard) => button("Peek", () => peek(name, shard.id), "small"), "number"],
  ];
  return [
    lineage(list),
    table(
      columns,
      list.toSorted((a, b) => b.open - a.open),
      (shard) => shard.id,
    ),
  ];
}

function meter(share) {
  const fill = h("span", { class: share > 0.8 ? "bad" : "info", style: { width: `${Math.min(100, share * 100)}%` } });
  return [
    h("span", { class: "meter", title: "Of the rate that AWS allows a shard" }, fill),
    `${Math.round(share * 100)}%`,
  ];
}

function peek(name, shard) {
  const visit = new AbortController();
  const row = (each) =>
    disclosure(
      each.sequenceNumber,
      [payloadExcerpt(each.data), h("time", {}, time(each.arrivedAt))],
      payloadBlock(each.data),
      facts([
        ["Partition key", each.partitionKey],
        ["Sequence number", h("code", {}, each.sequenceNumber)],
      ]),
    );
  const draw = ({ records }) => (records.length ? records.map(row) : empty("No records", "This shard holds none."));
  // Loaded once for each page, or new records would push away the one being read.
  const pages = new Map();
  const read = (from) => admin("stream/records", { name, shard, from, order: "newest" });
  const load = (from) => pages.get(from) ?? pages.set(from, read(from)).get(from);
  const dialog = viewDialog(
    `Newest records of ${shard}`,
    h("div", { class: "card rows" }, paged(visit.signal, load, draw).element),
  );
  dialog.addEventListener("close", () => visit.abort());
}
