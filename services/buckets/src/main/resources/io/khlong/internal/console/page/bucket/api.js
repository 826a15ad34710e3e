// S3's calls. The bucket and the key go in the query, since a browser would resolve a key's dot segments in a path.

import { succeeded, urlOf } from "../lib/api.js";
import { scoped } from "../lib/aws.js";

const ENTITIES = { lt: "<", gt: ">", amp: "&", quot: '"', apos: "'" };

function s3Url(parameters) {
  const url = urlOf("aws/s3");
  url.search = new URLSearchParams(parameters);
  return url;
}

export function s3(method, parameters, headers = {}, body = undefined) {
  return checked(fetch(s3Url(parameters), { method, headers: scoped(headers), body, cache: "no-store" }));
}

/** The response, or else an error with the message of an S3 or admin reply. */
export function checked(call) {
  return succeeded(call, (text) => (text.startsWith("{") ? JSON.parse(text).error : textsIn(text, "Message")[0]));
}

/** The text of each element with this name. The page's policy keeps the browser's own parser from it. */
export function textsIn(xml, name) {
  return Array.from(xml.matchAll(new RegExp(`<${name}>(.*?)</${name}>`, "gs")), ([, text]) =>
    text.replace(/&(\w+);/g, (all, entity) => ENTITIES[entity] ?? all),
  );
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
