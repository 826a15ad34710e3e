// Who would miss a resource, for the dialog that deletes it.

import { ask } from "../lib/api.js";
import { listed } from "../lib/format.js";
import { KINDS, resourceOf } from "../lib/kinds.js";

/** Warnings about the resources of this account and region that send to this one, or read from it. */
export async function usesOf(arn) {
  try {
    const own = resourceOf(arn);
    const [{ links }, ...unmapped] = await Promise.all([
      ask("overview", { name: own.name }),
      ...Object.values(KINDS).map((kind) => kind.unmappedLinksTo?.(arn) ?? []),
    ]);
    const incoming = [...links, ...unmapped.flat()].filter((link) => link.to === arn);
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
    return [`Whether it is in use could not be found out. ${error.message}`];
  }
}

function named(ids) {
  return listed(
    [...new Set(ids)].map((id) => {
      const resource = resourceOf(id);
      return resource ? `the ${KINDS[resource.kind].noun} ${resource.name}` : id;
    }),
  );
}
