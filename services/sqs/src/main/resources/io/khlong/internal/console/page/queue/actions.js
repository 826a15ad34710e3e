import { usesOf } from "../actions/in-use.js";
import { ATTRIBUTES, BODY, duplicateNotice, orderFields, parseAttributes } from "../actions/message.js";
import { ask } from "../lib/api.js";
import { arnOf } from "../lib/aws.js";
import { plural } from "../lib/format.js";
import { go } from "../lib/route.js";
import { confirmDialog, formDialog } from "../parts/dialog.js";
import { isFifo, queueUrl, sqs } from "./api.js";

const DELAY = {
  name: "delay",
  type: "number",
  label: "Delay",
  unit: "seconds",
  min: 0,
  max: 900,
  placeholder: "the queue's",
  half: true,
};

export function send(name) {
  async function submit(values) {
    const { MessageId, isDuplicate } = await sqs("SendMessage", {
      QueueUrl: queueUrl(name),
      MessageBody: values.body,
      MessageAttributes: Object.fromEntries(parseAttributes(values.attributes)),
      MessageGroupId: values.group,
      MessageDeduplicationId: values.deduplicationId,
      DelaySeconds: values.delay && Number(values.delay),
    });
    return isDuplicate ? duplicateNotice("queue", MessageId, values) : `Sent ${MessageId}.`;
  }
  formDialog({
    title: `Send to ${name}`,
    fields: [BODY, ATTRIBUTES, ...orderFields(name), !isFifo(name) && DELAY],
    action: "Send",
    submit,
  });
}

export function purge(name) {
  confirmDialog("Purge", name, "Every message in it is deleted, those in flight too.", async () => {
    await sqs("PurgeQueue", { QueueUrl: queueUrl(name) });
    return "Purged.";
  });
}

export async function destroy(name) {
  async function submit() {
    await sqs("DeleteQueue", { QueueUrl: queueUrl(name) });
    go("queue");
    return `Deleted ${name}.`;
  }
  // A queue that is set aside cannot tell its traffic, and must still be deletable.
  const cautions = await Promise.all([usesOf(arnOf("sqs", name)), ask("queue", { name }).then(trafficOf, () => [])]);
  confirmDialog("Delete", name, "The queue and all its messages are deleted.", submit, cautions.flat());
}

function trafficOf({ node: { numbers } }) {
  const held = numbers.ready + numbers.inFlight + numbers.delayed;
  return [
    held > 0 && `It holds ${plural(held, "message")}.`,
    (numbers.clients > 0 || numbers.waitingPolls > 0) && "Clients have asked it for messages in the last five minutes.",
  ].filter(Boolean);
}
