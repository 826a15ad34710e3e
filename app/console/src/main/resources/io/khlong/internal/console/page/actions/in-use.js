// Who would miss a resource, for the dialog that deletes it.

import { ask } from "../lib/api.js";
import { listed } from "../lib/format.js";
import { KINDS, resourceOf } from "../lib/kinds.js";

/** Warnings about the resources of this account and region that send to this one, or read from it. */
export async function usesOf(arn) {
  try {
    const own = resourceOf(arn);
    const { nodes, links } = await ask("overview", { name: own.name });
    const named = (ids) => listed([...new Set(ids)].map((id) => described(id, nodes)));
    const incoming = [...links, ...(await unmappedLinksTo(arn))].filter((link) => link.to === arn);
    const givingUp = incoming.filter((link) => link.type === "DEAD_LETTER").map((link) => link.from);
    const senders = incoming.filter((link) => link.type !== "DEAD_LETTER").map((link) => link.from);
    const readers = links
      .filter((link) => link.from === arn && link.type !== "DEAD_LETTER" && own.kind !== "topic")
      .map((link) => link.to);
    return [
      givingUp.length && `It is the dead-letter queue of ${named(givingUp)}. Dead letters will have nowhere to go.`,
      senders.length && `It is fed by ${named(senders)}. Those deliveries will fail.`,
      readers.length && `It is read by ${named(readers)}.`,
    ].filter(Boolean);
  } catch (error) {
    return unchecked(error);
  }
}

/**
 * Warnings in a kind's own words. `consequences` takes the resource's node, and `feeding` and `fedBy`, which list its
 * neighbours of one kind as a text that is empty if there are none.
 */
export async function cautionsAbout(kind, name, consequences) {
  try {
    const { nodes, links } = await ask("overview", { name });
    const node = nodes.find((each) => each.kind === kind && each.name === name);
    if (!node) {
      return [];
    }
    const all = [...links, ...(await unmappedLinksTo(node.id))];
    const neighbours = (own, other) => (wanted) => {
      const ids = new Set(all.filter((link) => link[own] === node.id).map((link) => link[other]));
      const ends = [...ids].map((id) => endOf(id, nodes)).filter((end) => end.kind === wanted);
      return listed(ends.map((end) => end.title ?? end.name).sort());
    };
    return consequences(node, { feeding: neighbours("from", "to"), fedBy: neighbours("to", "from") }).filter(Boolean);
  } catch (error) {
    return unchecked(error);
  }
}

export function unchecked(error) {
  return [`Whether it is in use could not be found out. ${error.message}`];
}

async function unmappedLinksTo(arn) {
  return (await Promise.all(Object.values(KINDS).map((kind) => kind.unmappedLinksTo?.(arn) ?? []))).flat();
}

function endOf(id, nodes) {
  const [protocol, ...rest] = id.split(":");
  return nodes.find((node) => node.id === id) ?? resourceOf(id) ?? { kind: protocol, name: rest.join(":") };
}

function described(id, nodes) {
  const { kind, name, title } = endOf(id, nodes);
  return Object.hasOwn(KINDS, kind) ? `the ${KINDS[kind].noun} ${title ?? name}` : id;
}
