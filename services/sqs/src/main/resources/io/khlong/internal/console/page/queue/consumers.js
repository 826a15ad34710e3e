// Who asks a queue for messages.

import { admin } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { count, duration, plural } from "../lib/format.js";
import { href } from "../lib/route.js";
import { empty, footnote, live, table } from "../parts/table.js";

export function consumersPanel(name, signal) {
  return live(signal, () => admin("queue/consumers", { name }), draw).element;
}

function draw({ now, waitingPolls, clients }) {
  const waiting = `${plural(waitingPolls, "long poll is", "long polls are")} waiting.`;
  if (!clients.length) {
    return empty("No recent clients", `Whoever asks for messages shows here. ${waiting}`);
  }
  const columns = [
    ["Client", describe, "roomy"],
    clients.some((client) => client.keyId) && ["Key", (client) => client.keyId],
    ["Last asked", (client) => `${duration(now - client.lastSeenAt)} ago`, "number"],
    ["Receives", (client) => count(client.receives), "number"],
    ["Messages", (client) => count(client.messages), "number"],
  ];
  return [
    table(columns.filter(Boolean), clients),
    footnote(`${waiting} Programs with the same key, address and user agent count as one.`),
  ];
}

function describe({ trigger, address, userAgent }) {
  return trigger
    ? ["The trigger ", h("a", { href: href("trigger", trigger) }, trigger)]
    : [h("code", {}, address), h("div", { class: "muted" }, userAgent)];
}
