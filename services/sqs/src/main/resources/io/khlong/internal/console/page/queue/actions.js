import { deleteDialog, lostDeliveries } from "../actions/delete.js";
import { ATTRIBUTES, BODY, duplicateNotice, orderFields, parseAttributes } from "../actions/message.js";
import { plural } from "../lib/format.js";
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

export function destroy(name) {
  function cautions({ ready, inFlight, delayed, clients, waitingPolls }, neighbours) {
    const held = ready + inFlight + delayed;
    return [
      ...lostDeliveries(neighbours, "queue"),
      neighbours.readers() && `It is read by ${neighbours.readers()}.`,
      held > 0 && `It holds ${plural(held, "message")}.`,
      (clients > 0 || waitingPolls > 0) && "Clients have asked it for messages in the last five minutes.",
    ];
  }
  return deleteDialog({
    kind: "queue",
    name,
    consequence: "The queue and all its messages are deleted.",
    cautions,
    remove: () => sqs("DeleteQueue", { QueueUrl: queueUrl(name) }),
  });
}
