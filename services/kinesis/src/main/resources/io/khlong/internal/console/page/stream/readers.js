// Who reads a stream, and how far behind they are.

import { admin } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { count, duration } from "../lib/format.js";
import { href } from "../lib/route.js";
import { clipped } from "../parts/controls.js";
import { empty, paged, table } from "../parts/table.js";

const TYPES = { polling: "Polling", fanOut: "Fan-out", queue: "Queue", trigger: "Trigger", firehose: "Firehose" };

export function readersPanel(stream, signal) {
  function nameOf({ type, name, lane, keyId, address, userAgent }) {
    if (type === "polling") {
      return [
        [keyId, address].filter(Boolean).join(" at "),
        userAgent && h("div", { class: "object muted" }, clipped(userAgent)),
      ];
    }
    const page = type === "queue" ? href("streamqueue", `${stream}/${name}`) : href(type, name);
    return [type === "fanOut" ? name : h("a", { href: page }, name), lane != null && `, lane ${lane}`];
  }
  function draw({ now, readers }) {
    const columns = [
      ["Shard", (reader) => h("code", {}, reader.shardId), "unbroken"],
      ["By", (reader) => TYPES[reader.type] ?? reader.type, "unbroken"],
      ["Reader", nameOf, "unbroken"],
      ["Records behind", (reader) => count(reader.records), "number"],
      ["Oldest unread", (reader) => duration(reader.records ? reader.age : null), "number"],
      ["Last read", ({ lastReadAt }) => (lastReadAt == null ? "–" : `${duration(now - lastReadAt)} ago`), "number"],
    ];
    return readers.length
      ? table(columns, readers)
      : empty(
          list.isFirstPage() ? "No recent readers" : "No more readers",
          "A reader is shown for an hour after it has read, unless the stream is loaded afresh.",
        );
  }
  const list = paged(signal, (from) => admin("stream/consumers", { name: stream, from }), draw);
  return list.element;
}
