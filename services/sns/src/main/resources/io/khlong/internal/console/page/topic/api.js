import { admin, ask } from "../lib/api.js";
import { arnOf, given, post } from "../lib/aws.js";
import { resourceOf } from "../lib/kinds.js";

/** How many of a topic's subscribers the map is told of. */
const MAPPED_SUBSCRIBERS = 40;

/** Parameters that are empty are left out, but for those that are `kept`. */
export async function sns(action, parameters, kept) {
  const form = new URLSearchParams({ Action: action, Version: "2010-03-31", ...given(parameters), ...kept });
  const { [`${action}Response`]: response, isDuplicate } = await post({ Accept: "application/json" }, form);
  return isDuplicate ? { ...response[`${action}Result`], isDuplicate } : response[`${action}Result`];
}

export async function settingsOf(name) {
  return attributesIn(await sns("GetTopicAttributes", { TopicArn: arnOf("sns", name) }));
}

export function attributesIn({ Attributes }) {
  return Object.fromEntries(Attributes.map(({ key, value }) => [key, value]));
}

export async function subscribersOf(name, search) {
  return (await ask("topic/subscribers", { name, search })).subscribers;
}

/** The links to a queue or a Firehose from the topics that have more subscribers than the map has. */
export async function unmappedLinksTo(arn) {
  const links = [];
  let from;
  while (from !== null && ["queue", "firehose"].includes(resourceOf(arn)?.kind)) {
    const { resources, next } = await admin("resources", { kind: "topic", from });
    for (const topic of resources.filter(({ numbers }) => numbers.confirmed + numbers.pending > MAPPED_SUBSCRIBERS)) {
      for (const { endpoint, deadLetterQueue } of await subscribersOf(topic.name, arn)) {
        if (endpoint === arn) {
          links.push({ from: topic.id, to: arn, type: "SUBSCRIPTION" });
        } else if (deadLetterQueue?.resource === resourceOf(arn).name) {
          links.push({ from: endpoint, to: arn, type: "DEAD_LETTER" });
        }
      }
    }
    from = next;
  }
  return links;
}

/** A map, as the Query protocol's numbered parameters. */
export function numbered(prefix, map) {
  const pairs = Object.entries(given(map)).flatMap(([key, value], index) => [
    [`${prefix}.entry.${index + 1}.key`, key],
    [`${prefix}.entry.${index + 1}.value`, value],
  ]);
  return Object.fromEntries(pairs);
}
