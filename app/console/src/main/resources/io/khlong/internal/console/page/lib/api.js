// Khlong's own routes, for what the AWS APIs cannot show.

import { scope } from "./route.js";

/** A browser refuses to fetch relative to an address that has a password in it. */
export function urlOf(path) {
  return new URL(path, location.origin + location.pathname);
}

export function ask(question, parameters) {
  return request("GET", `console/api/${question}`, parameters);
}

/** Asks the admin API, as a script would. */
export function admin(path, parameters) {
  return request("GET", `api/v1/${path}`, parameters);
}

/** Whether there is such a resource, here or in the `account` and `region` of `where`. */
export async function exists(kind, name, where) {
  try {
    const { resources } = await admin("resources", { kind, prefix: name, ...where });
    return resources.some((each) => each.name === name);
  } catch (error) {
    if (error.status === 400) {
      return false;
    }
    throw error;
  }
}

/** A list gives its parameter once for each item. */
export async function request(method, path, parameters = {}) {
  const url = urlOf(path);
  const pairs = Object.entries({ ...scope, ...parameters }).flatMap(([name, value]) =>
    [value ?? []].flat().map((each) => [name, each]),
  );
  url.search = new URLSearchParams(pairs);
  return jsonOf(fetch(url, { method }), (reply) => reply.error);
}

export async function jsonOf(call, messageOf) {
  const response = await succeeded(call, (text) => messageOf(objectIn(text)));
  return objectIn(await response.text());
}

function objectIn(text) {
  try {
    return JSON.parse(text);
  } catch {
    return {};
  }
}

/** The response, or else an error with its `status` and the message that `messageIn` finds in its body. */
export async function succeeded(call, messageIn) {
  const response = await call.catch(() => Promise.reject(new Error("Khlong is not answering.")));
  const { ok, status } = response;
  if (!ok) {
    throw Object.assign(new Error(messageIn(await response.text()) ?? `Khlong answered ${status}.`), { status });
  }
  return response;
}
