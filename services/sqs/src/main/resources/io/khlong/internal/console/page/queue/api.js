import { admin, urlOf } from "../lib/api.js";
import { jsonApi } from "../lib/aws.js";
import { scope } from "../lib/route.js";

export const sqs = jsonApi("AmazonSQS", "1.0");

export function queueUrl(name) {
  return urlOf(`../${scope.account}/${name}`).href;
}

export async function settingsOf(name) {
  return (await sqs("GetQueueAttributes", { QueueUrl: queueUrl(name), AttributeNames: ["All"] })).Attributes;
}

export function isFifo(name) {
  return name.endsWith(".fifo");
}

/** The first of the other queues that could take this one's messages, to offer in a form. */
export async function peersOf(name) {
  const { resources } = await admin("resources", { kind: "queue" });
  return resources.map((queue) => queue.name).filter((other) => other !== name && isFifo(other) === isFifo(name));
}
