// Shards laid over the hash keys that they hold, each generation below the one that it came from.

import { h } from "../lib/dom.js";
import { plural } from "../lib/format.js";

const KEYS = 2 ** 128;
const MAX_GENERATIONS = 6;
const MAX_BARS = 1000;
const MIN_LABELLED_SHARE = 1 / 40;

/** Takes all the shards of a stream, in the order of their indexes. */
export function lineage(shards) {
  const spans = spansOf(shards);
  const last = spans.reduce((most, { from }) => Math.max(most, from), 0);
  const reaching = (generation) => spans.filter(({ until }) => until > generation);
  let first = Math.max(0, last + 1 - MAX_GENERATIONS);
  while (first < last && reaching(first).length > MAX_BARS) {
    first++;
  }
  const shown = reaching(first);
  if (shown.length > MAX_BARS) {
    return null;
  }
  const bar = ({ shard, from, until }) => {
    const share = (Number(shard.lastKey) - Number(shard.firstKey)) / KEYS;
    const style = {
      left: `${(100 * Number(shard.firstKey)) / KEYS}%`,
      width: `${100 * share}%`,
      "--from": Math.max(from, first) - first,
      "--rows": Math.min(until, last + 1) - Math.max(from, first),
    };
    const title = `${shard.id}\nHash keys ${shard.firstKey} to ${shard.lastKey}`;
    const isThin = share < MIN_LABELLED_SHARE;
    const look = `${shard.open ? "open" : "closed"} ${isThin ? "thin" : ""}`;
    return h("span", { key: shard.id, class: look, title, style }, !isThin && shard.index);
  };
  const left = first > 0 && `. Not drawn: ${plural(spans.length - shown.length, "older shard")}`;
  return h(
    "figure",
    { class: "lineage" },
    h("div", { style: { "--rows": last + 1 - first } }, shown.map(bar)),
    h(
      "figcaption",
      { class: "between muted" },
      h("span", {}, "0"),
      h("span", {}, "Hash keys, with children below their parents", left),
      h("span", {}, "2¹²⁸"),
    ),
  );
}

/** Each shard's generation, and that of its first child. A parent's index is below its children's, so it comes first. */
function spansOf(shards) {
  const spans = new Map();
  for (const shard of shards) {
    const parents = shard.parents.map((index) => spans.get(index)).filter(Boolean);
    const from = 1 + Math.max(-1, ...parents.map((parent) => parent.from));
    parents.forEach((parent) => (parent.until = Math.min(parent.until, from)));
    spans.set(shard.index, { shard, from, until: Infinity });
  }
  return [...spans.values()];
}
