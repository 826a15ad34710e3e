// Deletes a resource, after saying who would miss it.

import { ask } from "../lib/api.js";
import { listed } from "../lib/format.js";
import { KINDS } from "../lib/kinds.js";
import { go } from "../lib/route.js";
import { confirmDialog } from "../parts/dialog.js";

/**
 * `cautions` takes the resource's numbers and its neighbours, and gives warnings. `after` runs once it has gone, and
 * by default goes to the list of its kind.
 */
export async function deleteDialog({ kind, name, title = name, consequence, cautions, remove, after = go }) {
  async function submit() {
    await remove();
    after(kind);
    return `Deleted ${title}.`;
  }
  const warnings = await ask("neighbours", { kind, name })
    .then(({ numbers, groups }) => cautions(numbers, neighboursIn(groups)))
    .catch((error) => [`Whether it is in use could not be found out. ${error.message}`]);
  confirmDialog("Delete", title, consequence, submit, warnings.filter(Boolean));
}

/** Each lists some neighbours, of one kind or else of all, as a text that is empty if there are none. */
function neighboursIn(groups) {
  const playing =
    (...roles) =>
    (kind) => {
      const chosen = groups.filter((group) => roles.includes(group.role) && (kind ?? group.kind) === group.kind);
      const names = chosen.flatMap((group) => group.names.map((name) => (kind ? name : described(group.kind, name))));
      const distinct = [...new Set(names)];
      return listed(
        distinct,
        chosen.reduce((sum, group) => sum + group.size - group.names.length, distinct.length),
      );
    };
  return {
    senders: playing("SENDER"),
    deadLetterSenders: playing("DEAD_LETTER_SENDER"),
    writers: playing("SENDER", "DEAD_LETTER_SENDER"),
    readers: playing("READER"),
  };
}

function described(kind, name) {
  return Object.hasOwn(KINDS, kind) ? `the ${KINDS[kind].noun} ${name}` : name;
}

/** The warnings for a queue or a topic, to which any kind of resource can send. */
export function lostDeliveries({ senders, deadLetterSenders }, noun) {
  return [
    deadLetterSenders() &&
      `It is the dead-letter ${noun} of ${deadLetterSenders()}. Dead letters will have nowhere to go.`,
    senders() && `It is fed by ${senders()}. Those deliveries will fail.`,
  ];
}
