// A Kinesis queue is known here by its stream's name, a slash and its own.

import { deleteDialog } from "../actions/delete.js";
import { NAME } from "../actions/fields.js";
import { admin, ask } from "../lib/api.js";
import { arnOf } from "../lib/aws.js";
import { h } from "../lib/dom.js";
import { plural } from "../lib/format.js";
import { refreshAll } from "../lib/poll.js";
import { go, route } from "../lib/route.js";
import { badge, button, notify } from "../parts/controls.js";
import { editDialog, formDialog, viewDialog } from "../parts/dialog.js";
import { textBlock } from "../parts/payload.js";
import { kinesis } from "../stream/api.js";
import { textOf } from "../stream/records.js";

/** The operations on each kind of record: how it is received, and what can then be done with it. */
export const RECORDS = {
  noun: "record",
  receive: "ReceiveQueueRecords",
  answers: [
    ["Put back", "UpdateQueueRecordsVisibility", { VisibilityTimeoutSeconds: 0 }],
    ["Acknowledge", "AcknowledgeQueueRecords"],
  ],
};
export const DEAD_LETTERS = {
  noun: "dead letter",
  receive: "ReceiveDeadLetterQueueRecords",
  answers: [
    ["Put back", "UpdateDeadLetterQueueRecordsVisibility", { VisibilityTimeoutSeconds: 0 }],
    ["Restore", "RestoreDeadLetterQueueRecords"],
    ["Acknowledge", "AcknowledgeDeadLetterQueueRecords"],
  ],
};

/** Long enough to read a record and answer, whatever the queue's own timeout is. */
const HIDDEN_SECONDS = 30;

const START = {
  name: "start",
  label: "Start at",
  choices: [
    ["LATEST", "Records put from now on"],
    ["TRIM_HORIZON", "The oldest record"],
  ],
};

function settingFields({ visibilitySeconds = 30, maxReceiveCount = 6 }) {
  const number = { type: "number", half: true };
  return [
    {
      ...number,
      name: "seconds",
      label: "Hide for",
      unit: "seconds",
      min: 0,
      max: 43_200,
      value: visibilitySeconds,
      required: true,
    },
    {
      ...number,
      name: "receives",
      label: "Dead letter after",
      unit: "receives",
      min: 1,
      max: 1000,
      value: maxReceiveCount || "",
      required: false,
      placeholder: "never",
    },
  ];
}

function attributesOf({ seconds, receives }) {
  const deadLetters = receives ? { TargetType: "BUILT_IN", MaxReceiveCount: Number(receives) } : { TargetType: "NONE" };
  return {
    VisibilityTimeoutSeconds: seconds && Number(seconds),
    DeadLetterConfiguration: receives === undefined ? undefined : deadLetters,
  };
}

export const FORM = {
  about: "Hands out a stream's records until each is acknowledged",
  fields: [{ name: "stream", label: "On-demand stream", required: true }, NAME, START, ...settingFields({})],
  nameOf: () => "",
  async create({ stream, name, start, ...settings }) {
    await kinesis("CreateQueue", {
      QueueName: name,
      StreamConfigurationList: [{ StreamARN: arnOf("kinesis", `stream/${stream}`), StartingPosition: { Type: start } }],
      QueueAttributes: attributesOf(settings),
    });
    return `${stream}/${name}`;
  },
};

export function createOn(stream) {
  const submit = async (values) => `Created ${await FORM.create({ ...values, stream })}.`;
  formDialog({ title: `New queue on ${stream}`, fields: FORM.fields.slice(1), action: "Create", submit });
}

export async function configure(name) {
  const { node, settings } = await ask("streamqueue", { name });
  async function save(changes) {
    await kinesis("UpdateQueue", { QueueARN: node.id, QueueAttributes: attributesOf(changes) });
  }
  editDialog({ title: `Configure ${name}`, fields: settingFields(settings), save });
}

export async function destroyQueue(name) {
  const { node } = await ask("streamqueue", { name });
  await deleteDialog({
    kind: "streamqueue",
    name,
    consequence: "Its records stay in the stream, but it will not deliver them.",
    cautions: ({ visible, inFlight, deadLetters }) => [
      visible > 0 && `It has yet to deliver ${plural(visible, "record")}.`,
      inFlight > 0 && `Workers are holding ${plural(inFlight, "record")}.`,
      deadLetters > 0 && `It has ${plural(deadLetters, "dead letter")}.`,
    ],
    remove: () => kinesis("DeleteQueue", { QueueARN: node.id }),
    after: (kind) => route().section === kind && go(kind),
  });
}

export async function receive(name, kind) {
  const [{ node }, { now }] = await Promise.all([ask("streamqueue", { name }), admin("server")]);
  const input = { QueueARN: node.id, WaitTimeSeconds: 1, VisibilityTimeoutSeconds: HIDDEN_SECONDS };
  const { QueueRecords: records } = await kinesis(kind.receive, input);
  refreshAll();
  if (records.length) {
    const rows = records.map((record) => received(node.id, kind, record, now + HIDDEN_SECONDS * 1000));
    const note = h("p", { class: "muted" }, `Hidden from other receivers for ${HIDDEN_SECONDS} seconds.`);
    viewDialog(`Received ${plural(records.length, kind.noun)}`, [note, rows]);
  } else {
    notify(`No ${kind.noun} is visible.`, "quiet");
  }
}

function received(arn, kind, { PartitionKey, ReceiveCount, ReceiptHandle, Data }, hiddenUntil) {
  const answer = ([label, operation, more]) => {
    async function send() {
      const { Failed } = await kinesis(operation, { QueueARN: arn, Entries: [{ ReceiptHandle, ...more }] });
      // The API also reports success for a handle that a later receive has outdated.
      const isLate = (await admin("server")).now >= hiddenUntil;
      const late = `${label} came late, and did nothing if someone has received it since.`;
      const outcome = Failed.length ? Failed[0].ErrorMessage : isLate ? late : `${label}: done`;
      actions.replaceChildren(h("span", { class: "muted", tabindex: -1 }, outcome));
      actions.firstChild.focus();
      refreshAll();
    }
    return button(label, send, "small");
  };
  const actions = h("div", { class: "actions" }, kind.answers.map(answer));
  const about = h("span", {}, h("code", {}, PartitionKey ?? ""), " ", badge(plural(ReceiveCount, "receive")));
  return h("div", { class: "received" }, h("div", { class: "between" }, about, actions), textBlock(textOf(Data)));
}
