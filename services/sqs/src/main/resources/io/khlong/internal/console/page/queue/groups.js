// A FIFO queue's groups, and the message that each waits for.

import { ask } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { count, duration, plural } from "../lib/format.js";
import { badge, clipped } from "../parts/controls.js";
import { empty, footnote, live, table } from "../parts/table.js";
import { changeButtons } from "./changes.js";

const STATES = { READY: "ready", IN_FLIGHT: "inFlight", DELAYED: "delayed" };

export function groupsPanel(name, signal) {
  const load = () => Promise.all([ask("queue/groups", { name }), ask("queue", { name })]);
  const draw = ([{ groups: shown, seen, blocked, complete }, { now }]) => {
    if (!shown.length) {
      return empty("No groups", "A group is here for as long as it has messages.");
    }
    const columns = [
      ["Group", (group) => h("code", {}, clipped(group.id)), "short"],
      ["Messages", (group) => count(group.messages), "number"],
      ["State", (group) => (group.state === "READY" ? badge("Free", "good") : badge("Blocked", "warn"))],
      [
        "Its oldest message",
        (group) => [h("code", {}, group.head), h("div", { class: "muted" }, headOf(group, now))],
        "roomy",
      ],
      [
        "",
        ({ head, state }) =>
          STATES[state] && h("div", { class: "actions" }, changeButtons(name, [{ id: head, state: STATES[state] }])),
        "number",
      ],
    ];
    const reach = complete ? "in the queue" : "at the front of the queue";
    return [
      table(columns, shown, (group) => group.head),
      footnote(`${plural(seen, "group")} ${reach}, ${count(blocked)} blocked.`),
    ];
  };
  return live(signal, load, draw).element;
}

function headOf({ state, hiddenUntil, receiveCount, sentAt }, now) {
  const left = duration(hiddenUntil - now);
  switch (state) {
    case "IN_FLIGHT":
      return `In flight, after ${plural(receiveCount, "receive")}. The group waits until it is deleted, or for another ${left}.`;
    case "DELAYED":
      return `Delayed for another ${left}.`;
    case "MOVING":
      return "On its way to another queue.";
    default:
      return `Ready, and waiting for a receive. Sent ${duration(now - sentAt)} ago.`;
  }
}
