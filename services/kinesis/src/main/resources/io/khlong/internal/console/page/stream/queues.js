// A stream's queues.

import { NAME } from "../actions/fields.js";
import { ask } from "../lib/api.js";
import { arnOf } from "../lib/aws.js";
import { h } from "../lib/dom.js";
import { count, plural } from "../lib/format.js";
import { refreshAll } from "../lib/poll.js";
import { badge, button, copyButton, notify } from "../parts/controls.js";
import { confirmDialog, formDialog, viewDialog } from "../parts/dialog.js";
import { textBlock } from "../parts/payload.js";
import { empty, footnote, live, table } from "../parts/table.js";
import { kinesis } from "./api.js";

/** The operations on each kind of record: how it is received, and what can then be done with it. */
const RECORDS = {
  noun: "record",
  receive: "ReceiveQueueRecords",
  answers: [
    ["Put back", "UpdateQueueRecordsVisibility", { VisibilityTimeoutSeconds: 0 }],
    ["Acknowledge", "AcknowledgeQueueRecords"],
  ],
};
const DEAD_LETTERS = {
  noun: "dead letter",
  receive: "ReceiveDeadLetterQueueRecords",
  answers: [
    ["Put back", "UpdateDeadLetterQueueRecordsVisibility", { VisibilityTimeoutSeconds: 0 }],
    ["Restore", "RestoreDeadLetterQueueRecords"],
    ["Acknowledge", "AcknowledgeDeadLetterQueueRecords"],
  ],
};

export function queuesPanel(stream, signal) {
  const add = () => button("New queue", () => create(stream), "small");
  const draw = ({ queues }) =>
    queues.length
      ? [table(COLUMNS, queues, (queue) => queue.arn), footnote(add())]
      : empty("No queues", "A queue hands out an on-demand stream's records until each is acknowledged.", add());
  return live(signal, () => ask("stream/queues", { name: stream }), draw).element;
}

const total = (title, value) => [title, ({ report }) => count(value(report.totals)), "number"];

const COLUMNS = [
  ["Queue", ({ arn, report }) => [h("span", { title: arn }, report.name), copyButton(arn)]],
  total("Visible", ({ records }) => records.visible),
  total("In flight", ({ records }) => records.inFlight),
  total("Dead letters", ({ deadLetters }) => deadLetters.visible + deadLetters.inFlight),
  total("Acknowledged", ({ records }) => records.acknowledged),
  total("Expired", ({ expired }) => expired),
  [
    "",
    (queue) => [
      button("Receive", () => receive(queue, RECORDS), "small"),
      " ",
      button("Receive dead letters", () => receive(queue, DEAD_LETTERS), "small"),
      " ",
      button("Delete", () => destroy(queue), "small danger"),
    ],
    "number",
  ],
];

function create(stream) {
  async function submit({ name, start, seconds, receives }) {
    await kinesis("CreateQueue", {
      QueueName: name,
      StreamConfigurationList: [{ StreamARN: arnOf("kinesis", `stream/${stream}`), StartingPosition: { Type: start } }],
      QueueAttributes: {
        VisibilityTimeoutSeconds: Number(seconds),
        DeadLetterConfiguration: receives
          ? { TargetType: "BUILT_IN", MaxReceiveCount: Number(receives) }
          : { TargetType: "NONE" },
      },
    });
  }
  formDialog({
    title: `New queue on ${stream}`,
    fields: [
      NAME,
      { name: "start", label: "Start at", choices: ["LATEST", "TRIM_HORIZON"] },
      { name: "seconds", type: "number", label: "Hide for (seconds)", value: 30, required: true, half: true },
      { name: "receives", type: "number", label: "Dead letter after (receives)", value: 6, half: true },
    ],
    action: "Create",
    submit,
  });
}

function destroy({ arn, report }) {
  confirmDialog("Delete", report.name, "Its records stay in the stream, but it will not deliver them.", async () => {
    await kinesis("DeleteQueue", { QueueARN: arn });
  });
}

async function receive({ arn }, kind) {
  const { QueueRecords: records } = await kinesis(kind.receive, { QueueARN: arn, WaitTimeSeconds: 1 });
  refreshAll();
  if (records.length) {
    viewDialog(
      `Received ${plural(records.length, kind.noun)}`,
      records.map((record) => received(arn, kind, record)),
    );
  } else {
    notify(`No ${kind.noun} is visible.`);
  }
}

function received(arn, kind, { PartitionKey, ReceiveCount, ReceiptHandle, Data }) {
  const answer = ([label, operation, more]) => {
    async function send() {
      const { Failed } = await kinesis(operation, { QueueARN: arn, Entries: [{ ReceiptHandle, ...more }] });
      actions.replaceChildren(Failed.length ? badge(Failed[0].ErrorMessage, "bad") : badge(`${label}: done`));
      refreshAll();
    }
    return button(label, send, "small");
  };
  const actions = h("div", { class: "actions" }, kind.answers.map(answer));
  const about = h("span", {}, h("code", {}, PartitionKey ?? ""), " ", badge(plural(ReceiveCount, "receive")));
  return h("div", { class: "received" }, h("div", { class: "between" }, about, actions), textBlock(textOf(Data)));
}

/** Data that is not text stays in base64. */
function textOf(base64) {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0)));
  } catch {
    return base64;
  }
}
