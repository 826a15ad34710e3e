// A stream's shards, the open ones first.

import { admin, ask } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { bytes, count, duration, perSecond, time } from "../lib/format.js";
import { rate, record } from "../lib/samples.js";
import { meter } from "../parts/chart.js";
import { badge, button } from "../parts/controls.js";
import { viewDialog } from "../parts/dialog.js";
import { lineage } from "../parts/lineage.js";
import { disclosure, payloadBlock, payloadExcerpt } from "../parts/payload.js";
import { empty, facts, footnote, paged, table } from "../parts/table.js";
import { merge, neighboursOf, split } from "./actions.js";

const PAGE_SHARDS = 50;
const SHARDS_PER_REQUEST = 1000;

/** What AWS lets one shard take each second. */
const RATED = { records: 1000, bytes: 1 << 20 };

export function lagOf(...ages) {
  const known = ages.filter((age) => age != null);
  return known.length ? Math.max(...known) : null;
}

export function shardsPanel(name, signal) {
  // The server lists shards oldest first, and both the order and the lineage need them all.
  async function load(start = 0) {
    const { node, onDemand } = await ask("stream", { name });
    const all = [];
    for (let from; from !== null;) {
      const page = await admin("stream/shards", { name, from, limit: SHARDS_PER_REQUEST });
      all.push(...page.shards);
      from = page.next;
    }
    return { id: node.id, onDemand, all, start, next: start + PAGE_SHARDS < all.length ? start + PAGE_SHARDS : null };
  }
  return paged(signal, load, (reply) => draw(name, reply)).element;
}

function draw(name, { id, onDemand, all, start }) {
  const open = all.filter((shard) => shard.open);
  const shown = [...open, ...all.filter((shard) => !shard.open).reverse()].slice(start, start + PAGE_SHARDS);
  shown.forEach((shard) => record(`${id} ${shard.id}`, shard.numbers));
  const flow = (shard, key) => rate(`${id} ${shard.id}`, key);
  const loadOf = (shard) =>
    Math.max(flow(shard, "incomingRecords") / RATED.records, flow(shard, "incomingBytes") / RATED.bytes);
  const actions = (shard) => {
    // An on-demand stream splits its own shards, and refuses to be told to.
    const canChange = shard.open && !onDemand;
    return [
      canChange && shard.firstKey !== shard.lastKey && button("Split", () => split(name, shard), "small"),
      canChange && open.length > 1 && button("Merge", () => merge(name, shard, neighboursOf(shard, open)), "small"),
      button("Peek", () => peek(name, shard.id), "small"),
    ];
  };
  const columns = [
    ["Shard", (shard) => h("code", {}, shard.id), "unbroken"],
    [
      "Origin",
      ({ parents }) => ["original", `split from ${parents[0]}`, `merged from ${parents.join(", ")}`][parents.length],
      "unbroken",
    ],
    ["Load", (shard) => (shard.open ? meter(loadOf(shard), "Of the rate that AWS allows a shard") : badge("closed"))],
    ["Put", (shard) => perSecond(flow(shard, "incomingRecords")), "number"],
    ["Written", (shard) => count(shard.written), "number"],
    ["Stored", (shard) => bytes(shard.bytes), "number"],
    ["Iterator age", ({ numbers }) => duration(lagOf(numbers.iteratorAgeMillis, numbers.fanOutAgeMillis)), "number"],
    ["", (shard) => h("div", { class: "actions" }, actions(shard))],
  ];
  return [
    lineage(all),
    table(columns, shown, (shard) => shard.id),
    all.length > PAGE_SHARDS &&
      footnote(
        `${count(start + 1)} to ${count(start + shown.length)} of ${count(all.length)}: the ${count(open.length)} open, and then the closed, newest first.`,
      ),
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
