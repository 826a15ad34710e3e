// What can be done to chosen messages, over the admin API. Each reports what the server says it has done.

import { request } from "../lib/api.js";
import { saveFile } from "../lib/download.js";
import { count, plural } from "../lib/format.js";
import { refreshAll } from "../lib/poll.js";
import { button, notify } from "../parts/controls.js";
import { caution, confirmDialog, formDialog } from "../parts/dialog.js";
import { isFifo, peersOf } from "./api.js";

const HIDDEN = ["inFlight", "delayed"];
const GONE = "no longer in this queue";

const isHidden = (message) => HIDDEN.includes(message.state);

/** A message needs an `id` and a `state`. `from` is a position in the queue that none of them is before. */
export function changeButtons(name, messages, from) {
  const chosen = { name, messages, from };
  const what = messages.length === 1 ? "message" : plural(messages.length, "message");
  return [
    messages.some(isHidden) && button("Release", () => release(chosen), "small"),
    button("Move", () => move(chosen), "small"),
    messages.every((message) => "body" in message) && button("Download", () => download(chosen), "small"),
    button(`Delete ${what}`, () => remove(chosen), "small danger"),
  ];
}

/** One request works for about a second, so a deep queue takes several. */
async function change(action, { name, messages, from }, more) {
  const id = [...new Set(messages.map((message) => message.id))];
  const total = { changed: 0, left: 0, reason: null, stopped: false };
  let next = from;
  do {
    const limit = messages.length - total.changed;
    const reply = await request("POST", `api/v1/queue/${action}`, { name, id, from: next, limit, ...more });
    total.changed += reply.changed;
    total.left += reply.left;
    total.reason = reply.reason ?? total.reason;
    total.stopped = reply.stopped;
    next = reply.next;
  } while (next && total.changed + total.left < messages.length);
  return total;
}

/** Throws if nothing was done. */
function outcomeOf(verb, wanted, { changed, left, reason, stopped }, missing) {
  if (changed >= wanted) {
    return { text: `${verb} ${plural(changed, "message")}.`, tone: "good" };
  }
  const absent = stopped ? 0 : wanted - changed - left;
  const subject = wanted === 1 ? "The message is" : `${count(absent)} ${absent === 1 ? "is" : "are"}`;
  const why = [reason, absent > 0 && `${subject} ${missing}.`].filter(Boolean).join(" ");
  if (!changed) {
    throw new Error(`Nothing was ${verb.toLowerCase()}. ${why}`);
  }
  return caution(`${verb} ${count(changed)} of ${count(wanted)} messages. ${why}`);
}

function releaseHidden(chosen) {
  return change("release", { ...chosen, messages: chosen.messages.filter(isHidden) }, { state: HIDDEN });
}

async function release(chosen) {
  const total = await releaseHidden(chosen).finally(refreshAll);
  const { text, tone } = outcomeOf(
    "Released",
    chosen.messages.filter(isHidden).length,
    total,
    `ready already, or ${GONE}`,
  );
  notify(text, tone);
}

function remove(chosen) {
  const { length } = chosen.messages;
  const submit = async () => outcomeOf("Deleted", length, await change("delete", chosen), GONE);
  confirmDialog("Delete", plural(length, "message"), "This cannot be undone. The queue counts them as purged.", submit);
}

async function move(chosen) {
  const { name, messages } = chosen;
  const canReturn = messages.every((message) => message.deadLetterSource);
  async function submit({ to, releaseFirst }) {
    // Nothing is released for a move that is bound to be refused.
    await change("move", chosen, { to: to || null, dryRun: true });
    const released = releaseFirst ? (await releaseHidden(chosen)).changed : 0;
    try {
      return outcomeOf("Moved", messages.length, await change("move", chosen, { to: to || null }), GONE);
    } catch (error) {
      error.message += released ? ` ${plural(released, "message was", "messages were")} released.` : "";
      throw error;
    }
  }
  formDialog({
    title: `Move ${plural(messages.length, "message")}`,
    intro: `A moved message has a new id and no receives.${isFifo(name) ? " It leaves its place in its group." : ""}`,
    fields: [
      {
        name: "to",
        label: "To the queue",
        required: !canReturn,
        placeholder: canReturn ? "that each came from" : "",
        suggestions: await peersOf(name),
      },
      messages.some(isHidden) && {
        name: "releaseFirst",
        type: "checkbox",
        value: true,
        label: "Release those in flight or delayed, which cannot move otherwise",
      },
    ],
    action: "Move",
    submit,
  });
}

/** As a dump, which `khlong queue load` takes. */
function download({ name, messages }) {
  const file = messages.length === 1 ? `${name}-${messages[0].id}.jsonl` : `${name}.jsonl`;
  saveFile(file, messages.map((message) => `${JSON.stringify(message)}\n`).join(""));
}
