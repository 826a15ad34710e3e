// A stream's queues.

import { ask } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { href } from "../lib/route.js";
import { button } from "../parts/controls.js";
import { empty, footnote, live, table } from "../parts/table.js";
import { createOn, DEAD_LETTERS, destroyQueue, receive, RECORDS } from "../streamqueue/actions.js";

export function queuesPanel(stream, signal) {
  const total = (title, value) => [title, ({ report }) => count(value(report.totals)), "number"];
  const nameOf = ({ report }) => `${stream}/${report.name}`;
  const actions = (queue) => [
    button("Receive", () => receive(nameOf(queue), RECORDS), "small"),
    button("Receive dead letters", () => receive(nameOf(queue), DEAD_LETTERS), "small"),
    button("Delete", () => destroyQueue(nameOf(queue)), "small danger"),
  ];
  const columns = [
    ["Queue", (queue) => h("a", { href: href("streamqueue", nameOf(queue)) }, queue.report.name)],
    total("Visible", ({ records }) => records.visible),
    total("In flight", ({ records }) => records.inFlight),
    total("Dead letters", ({ deadLetters }) => deadLetters.visible + deadLetters.inFlight),
    total("Acknowledged", ({ records }) => records.acknowledged),
    total("Expired", ({ expired }) => expired),
    ["", (queue) => h("div", { class: "actions" }, actions(queue))],
  ];
  function draw([{ queues }, { onDemand }]) {
    const add = onDemand && button("New queue", () => createOn(stream), "small");
    const hint = onDemand
      ? "A queue hands out the stream's records until each is acknowledged."
      : "Only an on-demand stream can have queues. Configure changes its capacity.";
    return queues.length
      ? [table(columns, queues, (queue) => queue.arn), footnote(add)]
      : empty("No queues", hint, add);
  }
  const load = () => Promise.all(["stream/queues", "stream"].map((question) => ask(question, { name: stream })));
  return live(signal, load, draw).element;
}
