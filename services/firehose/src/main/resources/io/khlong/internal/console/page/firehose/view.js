import { ask } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { bytes, count, duration, perSecond, plural, short, time } from "../lib/format.js";
import { chart, tiles } from "../parts/chart.js";
import { badge, button, resourceLink, warning } from "../parts/controls.js";
import { viewDialog } from "../parts/dialog.js";
import { disclosure, payloadBlock, payloadExcerpt } from "../parts/payload.js";
import { empty, footnote, live, table } from "../parts/table.js";
import { charts, levelSeries, rateSeries, resourceView } from "../views/resource.js";
import { configure, destroyFirehose, putToFirehose } from "./actions.js";
import { describe } from "./api.js";
import { deliveriesPanel, failuresPanel, LANES } from "./history.js";

export function firehoseView(name, signal) {
  const load = () => Promise.all([ask("firehose/buffers", { name }), ask("firehose", { name })]);
  return resourceView({
    kind: "firehose",
    name,
    signal,
    actions: (detail) => actionsFor(name, detail),
    summary,
    panels: [
      ["Buffers", (tab) => live(tab, load, ([reply, { now }]) => buffers(name, reply, now)).element],
      ["Deliveries", (tab) => deliveriesPanel(name, tab)],
      ["Failures", (tab) => failuresPanel(name, tab)],
    ],
    settings: () => describe(name),
  });
}

/** A Firehose that reads a stream takes no puts. */
function actionsFor(name, { source }) {
  return [
    !source && button("Put a record", () => putToFirehose(name), "primary"),
    button("Configure", () => configure(name)),
    button("Delete", () => destroyFirehose(name), "danger"),
  ];
}

function summary({ node, source, errorRecords }) {
  const { numbers } = node;
  return [
    warning(
      numbers.expired > 0 && `It missed ${plural(numbers.expired, "record")}, which expired in the source unread.`,
    ),
    tiles([
      [
        "Buffered",
        count(numbers.buffered),
        numbers.buffered > 0 && `${bytes(numbers.bytes)} · oldest ${duration(numbers.freshness)}`,
      ],
      [
        "Incoming",
        count(numbers.incomingRecords),
        [bytes(numbers.incomingBytes), source && [" from ", resourceLink(source)]],
      ],
      ["Delivered", count(numbers.delivered)],
      ["To error output", count(errorRecords), errorRecords > 0 && "in all", errorRecords > 0 && "bad"],
      ["Failed attempts", count(numbers.failed), null, numbers.failed > 0 && "bad"],
    ]),
    charts(
      chart("Buffered records", short, [levelSeries(node, "buffered", "Buffered", "firehose")]),
      chart("Records", perSecond, [
        rateSeries(node, "incomingRecords", "Incoming", "info"),
        rateSeries(node, "delivered", "Delivered", "good"),
      ]),
    ),
  ];
}

function buffers(name, { buffers: shown, total }, now) {
  if (!shown.length) {
    return empty(
      "Nothing is buffered",
      "Records wait here until there are enough of them, or the oldest is old enough.",
    );
  }
  const columns = [
    ["For", ({ status }) => [LANES[status.lane], " ", status.label && h("code", {}, status.label)]],
    ["State", ({ status }) => stateOf(status, now), "cause"],
    ["Records", ({ status }) => count(status.records), "number"],
    ["Oldest", ({ status }) => duration(status.oldestArrival && now - status.oldestArrival), "number"],
    ["", ({ id }) => button("Peek", () => peek(name, id), "small"), "number"],
  ];
  return [
    table(columns, shown, (buffer) => buffer.id),
    total > shown.length && footnote(`The fullest of ${count(total)}.`),
  ];
}

function stateOf({ running, retriesAt, failedAttempts, sealsAt }, now) {
  if (running) {
    return badge("Delivering", "info");
  }
  if (retriesAt !== null) {
    return [
      badge("Retrying", "bad"),
      ` in ${duration(retriesAt - now)}, after ${plural(failedAttempts, "failed attempt")}`,
    ];
  }
  return sealsAt === null
    ? badge("Waiting its turn")
    : [badge("Filling", "good"), ` for another ${duration(sealsAt - now)}, or until it is full`];
}

async function peek(name, buffer) {
  const { records } = await ask("firehose/records", { name, buffer });
  const rows = records.map((each) =>
    disclosure(null, [payloadExcerpt(each.body), h("time", {}, time(each.arrivedAt))], payloadBlock(each.body)),
  );
  const content = h(
    "div",
    { class: "card rows" },
    rows.length ? rows : empty("No records", "They have just left this buffer."),
  );
  viewDialog("Oldest records in the buffer", content);
}
