import { ask } from "../lib/api.js";
import { arnOf, given, post } from "../lib/aws.js";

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

/** A map, as the Query protocol's numbered parameters. */
export function numbered(prefix, map) {
  const pairs = Object.entries(given(map)).flatMap(([key, value], index) => [
    [`${prefix}.entry.${index + 1}.key`, key],
    [`${prefix}.entry.${index + 1}.value`, value],
  ]);
  return Object.fromEntries(pairs);
}
