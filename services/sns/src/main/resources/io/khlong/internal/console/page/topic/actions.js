import { deleteDialog, lostDeliveries } from "../actions/delete.js";
import { ATTRIBUTES, BODY, duplicateNotice, orderFields, parseAttributes } from "../actions/message.js";
import { ask } from "../lib/api.js";
import { arnOf } from "../lib/aws.js";
import { count, plural } from "../lib/format.js";
import { caution, formDialog } from "../parts/dialog.js";
import { sns } from "./api.js";

export function publish(name) {
  async function submit(values) {
    const attributes = parseAttributes(values.attributes).flatMap(([attribute, value], index) => {
      const entry = `MessageAttributes.entry.${index + 1}`;
      return [
        [`${entry}.Name`, attribute],
        ...Object.entries(value).map(([member, text]) => [`${entry}.Value.${member}`, text]),
      ];
    });
    const { MessageId, isDuplicate } = await sns("Publish", {
      TopicArn: arnOf("sns", name),
      Message: values.body,
      Subject: values.subject,
      MessageGroupId: values.group,
      MessageDeduplicationId: values.deduplicationId,
      ...Object.fromEntries(attributes),
    });
    return isDuplicate ? duplicateNotice("topic", MessageId, values) : outcomeOf(name, MessageId);
  }
  const fields = [BODY, ATTRIBUTES, { name: "subject", label: "Subject", half: true }, ...orderFields(name)];
  formDialog({ title: `Publish to ${name}`, fields, action: "Publish", submit });
}

/** The reply to a publish waits for the queues, so by now it is known what they did. */
async function outcomeOf(name, messageId) {
  // A key that may publish need not be allowed to see publishes.
  const { publishes = [] } = await ask("topic/publishes", { name, search: messageId }).catch(() => ({}));
  const { matched, failed, droppedByQueues } = publishes.find((each) => each.messageId === messageId) ?? {};
  const setbacks = [
    matched === 0 && "No subscription matched it.",
    failed > 0 && `${count(failed)} of ${plural(matched, "delivery", "deliveries")} failed.`,
    droppedByQueues > 0 && `${plural(droppedByQueues, "queue")} dropped it as a duplicate.`,
  ].filter(Boolean);
  return setbacks.length ? caution(`Published ${messageId}. ${setbacks.join(" ")}`) : `Published ${messageId}.`;
}

export function destroy(name) {
  return deleteDialog({
    kind: "topic",
    name,
    consequence: "The topic and all its subscriptions are deleted.",
    cautions: ({ confirmed }, neighbours) => [
      ...lostDeliveries(neighbours, "topic"),
      confirmed > 0 && `It has ${plural(confirmed, "subscriber")}.`,
    ],
    remove: () => sns("DeleteTopic", { TopicArn: arnOf("sns", name) }),
  });
}
