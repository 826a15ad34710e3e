// The kinds of resource. Each service describes its own, in a folder named after the kind.

import { ask } from "./api.js";
import { count, duration, perSecond } from "./format.js";
import { href } from "./route.js";
import { rate } from "./samples.js";

export const level = (key) => (node) => count(node.numbers[key]);
export const age = (key) => (node) => duration(node.numbers[key]);
export const flow = (key) => (node) => perSecond(rate(node.id, key));

/** By name, in the order in which they are shown. It is empty until `loadKinds` has ended. */
export const KINDS = {};

const SECTIONS = {};

export async function loadKinds() {
  const { kinds } = await ask("kinds");
  const loaded = await Promise.all(kinds.map(async (name) => [name, (await import(`../${name}/kind.js`)).default]));
  Object.assign(KINDS, Object.fromEntries(loaded.sort(([, a], [, b]) => a.position - b.position)));
  const { serverView } = await import("../views/server.js");
  const server = { title: "Server", icon: "server", view: serverView };
  Object.assign(SECTIONS, ...Object.values(KINDS).map((kind) => kind.sections), { server });
}

/** The pages that are about no one resource, by name. */
export function sections() {
  return SECTIONS;
}

/** The resource that an ARN names, or null if it is of no known kind. */
export function resourceOf(text) {
  const [prefix, , service, region, account, resource, ...rest] = text.split(":");
  const kind = Object.keys(KINDS).find((each) => KINDS[each].service === service);
  if (prefix !== "arn" || !kind || !resource || resource !== (KINDS[kind].arnPrefix ?? resource)) {
    return null;
  }
  // A Kinesis queue's ARN names neither it nor its stream, and a consumer's goes on after its stream's name.
  if (resource.startsWith("queue/")) {
    return null;
  }
  const name = KINDS[kind].arnPrefix ? rest.join(":") : (resource.split("/")[1] ?? resource);
  // A bucket's ARN names no account or region.
  return { kind, name, account, region, href: href(kind, name, account ? { account, region } : undefined) };
}
