// The leases of a Kinesis Client Library application: who holds each shard, and how far behind its checkpoint is.

import { ask } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { count, duration, plural } from "../lib/format.js";
import { href } from "../lib/route.js";
import { badge, clipped } from "../parts/controls.js";
import { empty, footnote, paged, table } from "../parts/table.js";
import { dynamodb } from "./api.js";

const MAX_SCANNED = 2000;
const PAGE_LEASES = 40;
const MAX_OWNERS = 12;
const ENDED = "SHARD_END";
const SEQUENCE_NUMBER = /^\d{56}$/;

export function isLeaseTable({ KeySchema }) {
  return KeySchema.length === 1 && KeySchema[0].AttributeName === "leaseKey";
}

/** Those of shards that are still being read come first. A table can also hold KCL's other state, which has no checkpoint. */
export async function leasesIn(name) {
  const items = [];
  let page = {};
  do {
    page = await dynamodb("Scan", {
      TableName: name,
      Limit: MAX_SCANNED - items.length,
      ExclusiveStartKey: page.LastEvaluatedKey,
    });
    items.push(...page.Items);
  } while (page.LastEvaluatedKey && items.length < MAX_SCANNED);
  const leases = items
    .filter((item) => item.checkpoint?.S && item.leaseKey?.S)
    .map(({ leaseKey, leaseOwner, checkpoint }) => {
      // An application that reads several streams has keys of the form account:stream:epoch:shard.
      const parts = leaseKey.S.split(":");
      const stream = parts.length === 4 ? parts[1] : undefined;
      return { key: leaseKey.S, stream, shard: parts.at(-1), owner: leaseOwner?.S, checkpoint: checkpoint.S };
    });
  leases.sort((a, b) => (a.checkpoint === ENDED) - (b.checkpoint === ENDED) || a.key.localeCompare(b.key));
  return { leases, isCut: Boolean(page.LastEvaluatedKey) };
}

export function leasesPanel(name, signal) {
  async function load(start = 0) {
    const { leases, isCut } = await leasesIn(name);
    const shown = leases.slice(start, start + PAGE_LEASES);
    const groups = [...Map.groupBy(shown, (lease) => lease.stream)];
    const doubts = await Promise.all(groups.map(([stream, own]) => addLags(stream, own, leases)));
    const next = start + PAGE_LEASES < leases.length ? start + PAGE_LEASES : null;
    return { leases, shown, isCut, doubt: doubts.find(Boolean), next };
  }
  return paged(signal, load, draw).element;
}

/** Returns why the lag is not known, if it is not. */
async function addLags(name, leases, all) {
  const placed = (lease) => `${lease.shard}:${lease.checkpoint}`;
  const isMeasurable = (lease) => /^shardId-\d{12}:(\d{56}|TRIM_HORIZON)$/.test(placed(lease));
  const at = leases.filter(isMeasurable).map(placed);
  const sample = all.findLast((lease) => isMeasurable(lease) && SEQUENCE_NUMBER.test(lease.checkpoint));
  if (!at.length || (!name && !sample)) {
    return at.length > 0 && "Leases do not name their stream, so it is found only once a record has been checkpointed.";
  }
  try {
    const { stream, lags } = await ask("stream/checkpoints", { name, at, like: name ? null : placed(sample) });
    for (const lease of leases) {
      Object.assign(lease, { stream, lag: lags.find((lag) => lag.shardId === lease.shard) });
    }
    return (
      !stream && "The checkpoints are of no stream in this account and region. If it was deleted, they are of no use."
    );
  } catch (error) {
    return error.message;
  }
}

function draw({ leases, shown, isCut, doubt }) {
  if (!leases.length) {
    return empty("No leases", "A KCL worker writes one for each shard when it starts.");
  }
  const columns = [
    ["Stream", ({ stream }) => (stream ? h("a", { href: href("stream", stream) }, stream) : "–"), "unbroken"],
    ["Shard", ({ shard }) => h("code", {}, shard), "unbroken"],
    [
      "Owner",
      ({ owner, checkpoint }) =>
        checkpoint === ENDED ? badge("finished") : owner ? ownerOf(owner) : badge("no owner", "warn"),
    ],
    [
      "Checkpoint",
      ({ checkpoint }) => h("code", { title: checkpoint }, checkpoint.replace(/^\d+(\d{12})$/, "…$1")),
      "unbroken",
    ],
    ["Records behind", ({ lag }) => (lag ? count(lag.records) : "–"), "number"],
    ["Oldest of those", ({ lag }) => duration(lag?.records ? lag.millis : null), "number"],
  ];
  return [
    owners(leases.filter((lease) => lease.checkpoint !== ENDED)),
    h(
      "div",
      { class: "divided" },
      table(columns, shown, (lease) => lease.key),
    ),
    doubt && footnote(`The lag is not known. ${doubt}`),
    isCut && footnote(`Only the table's first ${count(MAX_SCANNED)} items were read.`),
  ];
}

function ownerOf(owner) {
  return h("span", { class: "object short" }, clipped(owner));
}

function owners(leases) {
  const held = [...Map.groupBy(leases, (lease) => lease.owner)].sort(([, a], [, b]) => b.length - a.length);
  const columns = [
    ["Worker", ([owner]) => (owner ? ownerOf(owner) : badge("no owner", "warn"))],
    ["Holds", ([, own]) => plural(own.length, "lease"), "number"],
  ];
  return [
    held.length > 0 && table(columns, held.slice(0, MAX_OWNERS), ([owner]) => `owner ${owner}`),
    held.length > MAX_OWNERS && footnote(`And ${plural(held.length - MAX_OWNERS, "more worker")}.`),
  ];
}
