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

export async function request(method, path, parameters = {}) {
  const url = urlOf(path);
  url.search = new URLSearchParams(Object.entries({ ...scope, ...parameters }).filter(([, value]) => value != null));
  return jsonOf(fetch(url, { method }), (reply) => reply.error);
}

export async function jsonOf(call, messageOf) {
  const response = await call.catch(() => Promise.reject(new Error("Khlong is not answering.")));
  const reply = await response.json().catch(() => ({}));
  if (!response.ok) {
    throw new Error(messageOf(reply) ?? `Khlong answered ${response.status}.`);
  }
  return reply;
}
