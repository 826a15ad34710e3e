// S3's calls. The bucket and the key go in the query, since a browser would resolve a key's dot segments in a path.

import { urlOf } from "../lib/api.js";
import { scope } from "../lib/route.js";

const ENTITIES = { lt: "<", gt: ">", amp: "&", quot: '"', apos: "'" };

function s3Url(parameters) {
  const url = urlOf("aws/s3");
  url.search = new URLSearchParams(parameters);
  return url;
}

export function s3(method, parameters, headers = {}, body = undefined) {
  const scoped = { ...headers, "X-Khlong-Account": scope.account, "X-Khlong-Region": scope.region };
  return checked(fetch(s3Url(parameters), { method, headers: scoped, body, cache: "no-store" }));
}

/** The response, or else an error with the message of an S3 or admin reply. */
export async function checked(call) {
  const response = await call.catch(() => Promise.reject(new Error("Khlong is not answering.")));
  if (response.ok) {
    return response;
  }
  const { status } = response;
  const text = await response.text();
  const message = text.startsWith("{")
    ? JSON.parse(text).error
    : text.match(/<Message>(.*?)<\/Message>/s)?.[1].replace(/&(\w+);/g, (all, name) => ENTITIES[name] ?? all);
  throw Object.assign(new Error(message ?? `Khlong answered ${status}.`), { status });
}

/** An object as the preview takes it. The browser must not undo its Content-Encoding. */
export function objectSource(bucket, key) {
  const parameters = { bucket, key, "response-content-encoding": "identity", "response-cache-control": "no-store" };
  const orEmpty = (error) => (error.status === 416 ? new Response("") : Promise.reject(error));
  return {
    url: s3Url(parameters),
    read: (limit) => s3("GET", parameters, { Range: `bytes=0-${limit - 1}` }).catch(orEmpty),
  };
}
