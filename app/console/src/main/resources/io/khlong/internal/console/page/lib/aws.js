// Everything that the console changes goes through the AWS APIs, under the same rules as any client's call.

import { jsonOf, urlOf } from "./api.js";
import { scope } from "./route.js";

export function given(values) {
  return Object.fromEntries(Object.entries(values).filter(([, value]) => value != null && value !== ""));
}

export function arnOf(service, resource) {
  const partition = scope.region.startsWith("cn-")
    ? "aws-cn"
    : scope.region.startsWith("us-gov-")
      ? "aws-us-gov"
      : "aws";
  return `arn:${partition}:${service}:${scope.region}:${scope.account}:${resource}`;
}

/** The APIs want a role wherever Firehose is involved. Khlong stores it, and never assumes it. */
export function anyRole() {
  return `arn:aws:iam::${scope.account}:role/firehose`;
}

/** Takes a queue's name, or its ARN. */
export function queueArn(text) {
  return text.startsWith("arn:") ? text : arnOf("sqs", text);
}

export function base64(bytes) {
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}

export function jsonApi(target, version) {
  return (operation, input) =>
    post(
      { "X-Amz-Target": `${target}.${operation}`, "Content-Type": `application/x-amz-json-${version}` },
      JSON.stringify(given(input)),
    );
}

/** The page's calls are not signed, so they name the account and region in headers. */
export function scoped(headers) {
  return { ...headers, "X-Khlong-Account": scope.account, "X-Khlong-Region": scope.region };
}

/** The reply has `isDuplicate` if a FIFO queue or topic has dropped the message. */
export async function post(headers, body) {
  const call = fetch(urlOf("aws"), { method: "POST", headers: scoped(headers), body });
  const reply = await jsonOf(call, (failure) => failure.message ?? failure.Error?.Message ?? failure.error);
  return (await call).headers.has("X-Khlong-Duplicate") ? { ...reply, isDuplicate: true } : reply;
}
