// A queue's settings, as fields of a form.

import { attributesAmong, filled, saveInTurn, tagChanges, tagsField } from "../actions/settings.js";
import { ask, exists, request } from "../lib/api.js";
import { queueArn } from "../lib/aws.js";
import { duration, plural } from "../lib/format.js";
import { resourceOf } from "../lib/kinds.js";
import { editDialog } from "../parts/dialog.js";
import { FieldError } from "../parts/form.js";
import { isFifo, peersOf, queueUrl, settingsOf, sqs } from "./api.js";

const seconds = (name, label, min, max, cleared) => ({
  name,
  label,
  type: "number",
  unit: "seconds",
  min,
  max,
  cleared,
  half: true,
});

const TIMES = [
  seconds("VisibilityTimeout", "Visibility timeout", 0, 43_200, 30),
  seconds("DelaySeconds", "Delay", 0, 900, 0),
  seconds("MessageRetentionPeriod", "Retention", 60, 1_209_600, 345_600),
  seconds("ReceiveMessageWaitTimeSeconds", "Long poll", 0, 20, 0),
];

const DEAD_LETTERS = {
  name: "deadLetters",
  label: "Dead-letter queue",
  placeholder: "none",
  half: true,
  api: ["RedrivePolicy", "deadLetterTargetArn"],
};

const RECEIVES = {
  name: "receives",
  type: "number",
  label: "Dead after this many receives",
  min: 1,
  max: 1000,
  value: 5,
  required: true,
  half: true,
  when: (values) => values.deadLetters !== "",
};

const SIZE = {
  name: "MaximumMessageSize",
  label: "Largest message",
  type: "number",
  unit: "bytes",
  min: 1024,
  max: 1_048_576,
  cleared: 1_048_576,
};

const DEDUPLICATION = [
  {
    heading: "Duplicates",
    name: "ContentBasedDeduplication",
    type: "checkbox",
    label: "Know duplicates by their content",
  },
  {
    name: "DeduplicationScope",
    label: "Look for duplicates",
    choices: [
      ["queue", "in the whole queue"],
      ["messageGroup", "in each group"],
    ],
    half: true,
  },
  {
    name: "FifoThroughputLimit",
    label: "Throughput quota",
    choices: [
      ["perQueue", "for the whole queue"],
      ["perMessageGroupId", "for each group"],
    ],
    half: true,
  },
];

const ACCESS = [
  { heading: "Access", name: "Policy", type: "json", label: "Access policy", placeholder: "none" },
  {
    name: "RedriveAllowPolicy",
    type: "json",
    label: "Who may send it dead letters",
    rows: 2,
    placeholder: '{"redrivePermission": "allowAll"}',
  },
  { name: "KmsMasterKeyId", label: "KMS key", placeholder: "none", half: true },
  {
    ...seconds("KmsDataKeyReusePeriodSeconds", "Reuse a data key for", 60, 86_400, 300),
    when: (values) => values.KmsMasterKeyId !== "",
  },
  {
    name: "SqsManagedSseEnabled",
    type: "checkbox",
    label: "SQS-managed encryption",
    when: (values) => values.KmsMasterKeyId === "",
  },
];

/** Those of a new queue. */
export const FIRST_FIELDS = [...TIMES, DEAD_LETTERS, RECEIVES];

export async function redrivePolicy(deadLetters, maxReceiveCount) {
  if (deadLetters && !deadLetters.startsWith("arn:") && !(await exists("queue", deadLetters))) {
    throw new FieldError("deadLetters", `There is no queue named ${deadLetters}. Create it first.`);
  }
  return deadLetters && JSON.stringify({ deadLetterTargetArn: queueArn(deadLetters), maxReceiveCount });
}

function redriveIn(settings) {
  const { deadLetterTargetArn = "", maxReceiveCount } = JSON.parse(settings.RedrivePolicy ?? "{}");
  return { deadLetters: resourceOf(deadLetterTargetArn)?.name, receives: maxReceiveCount };
}

export async function configure(name) {
  const QueueUrl = queueUrl(name);
  const [settings, suggestions, tags] = await Promise.all([
    settingsOf(name),
    peersOf(name),
    sqs("ListQueueTags", { QueueUrl }).then(
      (reply) => reply.Tags ?? {},
      () => null,
    ),
  ]);
  const { deadLetters, receives = RECEIVES.value } = redriveIn(settings);
  const fields = [
    ...TIMES,
    { ...DEAD_LETTERS, value: deadLetters, suggestions },
    { ...RECEIVES, value: receives },
    SIZE,
    ...(isFifo(name) ? DEDUPLICATION : []),
    ...ACCESS,
    tagsField(tags),
  ];

  async function save(changes, values) {
    const Attributes = attributesAmong(changes);
    if ("deadLetters" in changes || "receives" in changes) {
      // The two are one attribute, so the one that was not changed is taken as it is now.
      const wanted = { ...redriveIn(await settingsOf(name)), ...changes };
      if (wanted.deadLetters === undefined) {
        throw new FieldError("deadLetters", "Its dead-letter queue has been removed since this form was opened.");
      }
      Attributes.RedrivePolicy = await redrivePolicy(wanted.deadLetters, wanted.receives ?? values.receives);
    }
    const { set = [], removed = [] } = "tags" in changes ? tagChanges(tags, changes.tags) : {};
    await saveInTurn([
      Object.keys(Attributes).length && ["all but the tags", () => sqs("SetQueueAttributes", { QueueUrl, Attributes })],
      removed.length && ["the removal of tags", () => sqs("UntagQueue", { QueueUrl, TagKeys: removed })],
      set.length && ["tags", () => sqs("TagQueue", { QueueUrl, Tags: Object.fromEntries(set) })],
    ]);
  }

  const warn = (changes) =>
    changes.MessageRetentionPeriod && expiryWarning(name, Number(changes.MessageRetentionPeriod));
  editDialog({ title: `Configure ${name}`, fields: filled(fields, settings), warn, save });
}

async function expiryWarning(name, retention) {
  const [settings, { now, node }] = await Promise.all([settingsOf(name), ask("queue", { name })]);
  const { ready, inFlight, delayed, oldestAge } = node.numbers;
  if (retention >= Number(settings.MessageRetentionPeriod) || ready + inFlight + delayed === 0) {
    return null;
  }
  const age = duration(retention * 1000);
  if (oldestAge < retention * 1000) {
    return `The messages in this queue will be deleted once they are ${age} old. The oldest is ${duration(oldestAge)} old.`;
  }
  // Counting needs the right to delete, which a key that may configure need not have.
  const doomed = await request("POST", "api/v1/queue/delete", {
    name,
    sentBefore: now - retention * 1000 + 1,
    dryRun: true,
  }).then(
    ({ changed, next }) => `${next ? "at least " : ""}${plural(changed, "message")}`,
    () => "every message",
  );
  return `This deletes ${doomed} older than ${age}, at once and for good.`;
}
