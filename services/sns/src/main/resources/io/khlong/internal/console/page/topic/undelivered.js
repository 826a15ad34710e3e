// The notifications that a topic has given up, which can be sent again.

import { request } from "../lib/api.js";
import { arnOf } from "../lib/aws.js";
import { h } from "../lib/dom.js";
import { count, plural, time } from "../lib/format.js";
import { resourceOf } from "../lib/kinds.js";
import { refreshAll } from "../lib/poll.js";
import { button, clipped, notify, resourceLink } from "../parts/controls.js";
import { caution, confirmDialog, formDialog } from "../parts/dialog.js";
import { disclosure, excerpt, textBlock } from "../parts/payload.js";
import { selectable, selection } from "../parts/selection.js";
import { empty, facts, paged } from "../parts/table.js";
import { subscribersOf } from "./api.js";

const keyOf = ({ subscriptionArn, messageId }) => `${subscriptionArn} ${messageId}`;

export function undeliveredPanel(name, signal) {
  const topicArn = arnOf("sns", name);
  let page = { messages: [] };

  async function load(from) {
    const [reply, subscribers] = await Promise.all([
      request("GET", "sns/undelivered", { topicArn, from }),
      // The list is of use even to a key that may not see the subscribers.
      subscribersOf(name).catch(() => []),
    ]);
    return { ...reply, from, next: reply.next ?? null, subscribers };
  }

  function buttonsFor(keys) {
    const selections = keys.map((key) => {
      const [subscriptionArn, messageId] = key.split(" ");
      return { subscriptionArn, messageId, from: page.from, end: page.next };
    });
    const resendNow = async () => {
      const { text, tone } = await resend(selections).finally(refreshAll);
      notify(text, tone);
    };
    return [button("Resend", resendNow, "small"), button("Discard", () => discard(selections), "small danger")];
  }

  const ticked = selection(buttonsFor);
  const resendAll = () =>
    formDialog({
      title: "Resend all?",
      intro: `Every undelivered notification of ${name} is sent to its subscription again.`,
      action: "Resend",
      submit: () => resend([{ topicArn }]),
    });

  function draw(reply) {
    page = reply;
    ticked.show([...new Set(page.messages.map(keyOf))]);
    all.hidden = !page.messages.length;
    if (!page.messages.length) {
      return page.next === null
        ? empty(
            page.from ? "No more" : "Nothing undelivered",
            "A notification that is given up, and has no dead-letter queue to go to, is kept here for four days.",
          )
        : empty("None so far", "Other topics have many. Next goes on looking.");
    }
    return page.messages.map((message) => {
      const key = keyOf(message);
      const subscriber = page.subscribers.find(({ id }) => message.subscriptionArn.endsWith(id));
      return selectable(
        key,
        ticked.box(key, `Select ${message.messageId}`),
        row(message, subscriber, buttonsFor([key])),
      );
    });
  }

  const about = h("span", { class: "muted" }, "Oldest first. Each is kept for four days.");
  const all = h("div", { class: "toolbar", hidden: true }, about, button("Resend all", resendAll, "small"));
  return [all, ticked.bar, paged(signal, load, draw).element];
}

function row({ messageId, subscriptionArn, timestamp, detail, message }, subscriber, buttons) {
  const endpoint = subscriber?.endpoint ?? subscriptionArn.split(":").at(-1);
  return disclosure(
    messageId,
    [
      h("b", { class: "recipient" }, clipped(resourceOf(endpoint)?.name ?? endpoint)),
      excerpt(detail),
      h("time", {}, time(Date.parse(timestamp))),
    ],
    textBlock(message),
    facts([
      [subscriber ? "Subscriber" : "Subscription", resourceLink(endpoint)],
      ["Why", detail],
      ["Message id", h("code", {}, messageId)],
    ]),
    h("div", { class: "actions" }, buttons),
  );
}

/** The sums of a route's replies, over every page of each selection. */
async function sweep(method, path, selections) {
  const total = { sent: 0, kept: 0, deleted: 0, reason: "" };
  for (const selected of selections) {
    let position = {};
    do {
      const reply = await request(method, path, { ...selected, ...position, paged: true });
      ["sent", "kept", "deleted"].forEach((key) => (total[key] += reply[key] ?? 0));
      total.reason = reply.reason ?? total.reason;
      position = { from: reply.next, end: reply.end };
    } while (position.from !== undefined);
  }
  return total;
}

async function resend(selections) {
  const { sent, kept, reason } = await sweep("POST", "sns/undelivered/redrive", selections);
  if (!sent) {
    throw new Error(`Nothing was resent. ${kept ? reason : "It is no longer here."}`);
  }
  const text = `Trying ${plural(sent, "notification")} again. Any that is given up again comes back here.`;
  return kept ? caution(`${text} ${count(kept)} could not be sent: ${reason}`) : { text, tone: "info" };
}

function discard(selections) {
  confirmDialog("Discard", plural(selections.length, "notification"), "This cannot be undone.", async () => {
    const { deleted } = await sweep("DELETE", "sns/undelivered", selections);
    return deleted
      ? `Discarded ${plural(deleted, "notification")}.`
      : caution("Nothing was discarded. It is no longer here.");
  });
}
