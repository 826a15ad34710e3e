// The server itself: its memory, its disk and its nodes.

import { admin, ask } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { bytes, count, perSecond, plural } from "../lib/format.js";
import { KINDS } from "../lib/kinds.js";
import { href, scope } from "../lib/route.js";
import { rate, record } from "../lib/samples.js";
import { chart, meter, tiles } from "../parts/chart.js";
import { badge, tabs, warning } from "../parts/controls.js";
import { empty, facts, footnote, live, table } from "../parts/table.js";
import { charts, levelSeries, rateSeries } from "./resource.js";

const SERVER = { id: "server" };
const STORED_INTERVAL_MS = 10_000;

const USES = {
  resources: "Resources' settings, subscriptions and shards",
  hand_offs: "Messages between resources",
  copies: "Subscribers' copies of notifications",
  dispatch: "Notifications waiting to be sent",
  calls: "Calls to the outside",
  attempts: "Firehoses' attempts for partitions",
  batches: "Firehoses' batches",
  large_batches: "Firehoses' large batches",
  invocations: "Triggers' connections",
  events: "Triggers' events",
  large_events: "Triggers' large events",
  staging: "Records of streams with many shards",
};

export function serverView(signal) {
  const health = () => ask("health");
  const storage = () => Promise.all([health(), ask("map")]);
  return [
    h("header", {}, h("h1", {}, "Server")),
    live(signal, () => Promise.all([health(), admin("status"), admin("server")]), summary).element,
    tabs(signal, [
      ["Memory", (tab) => live(tab, health, memory).element],
      ["Disk", (tab) => live(tab, storage, disk, STORED_INTERVAL_MS).element],
      ["Nodes", (tab) => live(tab, () => ask("nodes"), nodes).element],
    ]),
  ];
}

function summary([{ clustered, disk: space, ...numbers }, { ready, nodes: total }, { version }]) {
  record(SERVER.id, { ...numbers, heapMebibytes: Math.round(numbers.heapUsedBytes / 2 ** 20) });
  const commits = rate(SERVER.id, "commits");
  const commitMillis = commits > 0 ? `${(rate(SERVER.id, "commitMicros") / commits / 1000).toFixed(1)} ms` : "–";
  return [
    warning(
      !ready && "This node is not ready. It may be starting, stopping, recovering from a fault or out of its cluster.",
    ),
    warning(space?.low && "The disk is nearly full, so new data is refused."),
    tiles([
      [clustered ? "This node" : "State", ready ? "Ready" : "Not ready", `version ${version}`, !ready && "bad"],
      ["Nodes", count(total), clustered ? "on PostgreSQL" : "no cluster"],
      ["Heap", bytes(numbers.heapUsedBytes), `of ${bytes(numbers.heapMaxBytes)}, with garbage`],
      [
        "Free disk",
        space ? bytes(space.freeBytes) : "–",
        space ? `${bytes(space.usedBytes)} in the store` : "not known",
        space?.low && "bad",
      ],
      ["Commit time", commitMillis, "of the last few seconds"],
    ]),
    charts(
      chart("Heap", (value) => `${count(value)} MiB`, [levelSeries(SERVER, "heapMebibytes", "In use", "info")]),
      chart("Commits", perSecond, [rateSeries(SERVER, "commits", "Made durable", "good")]),
    ),
  ];
}

function memory({ pools, clustered }) {
  const columns = [
    ["Budget for", ({ use }) => USES[use] ?? use, "roomy"],
    [
      "Share in use",
      (pool) => meter(pool.usedBytes / pool.limitBytes, "Of this part of the memory budget"),
      "unbroken",
    ],
    ["In use", (pool) => bytes(pool.usedBytes), "number"],
    ["Limit", (pool) => bytes(pool.limitBytes), "number"],
    ["Waiting for it", (pool) => (pool.waiters ? badge(count(pool.waiters), "warn") : "0"), "number"],
  ];
  return [
    table(columns, pools, (pool) => pool.use),
    clustered && footnote("This is the memory of the node that answered. Each node has its own."),
  ];
}

function disk([{ disk: space, diskRefusals }, { totals }]) {
  const kinds = Object.keys(KINDS).filter((kind) => totals[kind]?.numbers.bytes != null);
  const columns = [
    ["Stored", (kind) => h("a", { href: href(kind) }, KINDS[kind].title)],
    ["Resources", (kind) => count(totals[kind].count), "number"],
    ["Data", (kind) => bytes(totals[kind].numbers.bytes), "number"],
  ];
  const known = space && [
    ["The store holds", bytes(space.usedBytes)],
    ["Free", bytes(space.freeBytes)],
    ["New data is refused below", `${bytes(space.reserveBytes)} free`],
    ["Refused since the start", plural(diskRefusals, "call")],
  ];
  return [
    h("div", { class: "settings" }, known ? facts(known) : "This store does not report its space."),
    kinds.length > 0 &&
      h(
        "div",
        { class: "divided" },
        table(columns, kinds, (kind) => kind),
        footnote(`In the account ${scope.account} and the region ${scope.region}.`),
      ),
  ];
}

function nodes({ nodes: members }) {
  const columns = [
    ["Node", ({ url, self }) => [h("a", { href: `${url}/_khlong/#/server` }, url), " ", self && badge("this one")]],
    ["State", ({ serving }) => (serving ? badge("Serving", "good") : badge("Joining or leaving", "warn"))],
    ["Partitions", (member) => count(member.partitions), "number"],
  ];
  return members.length
    ? table(columns, members)
    : empty("A single server", "It is not part of a cluster. Nodes that share a PostgreSQL database are.");
}
