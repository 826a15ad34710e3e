// The mails, texts and pushes that had no server or gateway to go to.

import { request } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { count, time } from "../lib/format.js";
import { resourceOf } from "../lib/kinds.js";
import { refreshAll } from "../lib/poll.js";
import { badge, button, clipped, notify, resourceLink, searchBox } from "../parts/controls.js";
import { confirmDialog } from "../parts/dialog.js";
import { disclosure, excerpt, textBlock } from "../parts/payload.js";
import { empty, facts, footnote, live } from "../parts/table.js";
import { sns, subscribersOf } from "./api.js";

const MAX_KEPT = 1000;
const MAX_SHOWN = 100;
const MAX_TOPICS_ASKED = 10;

export function outboxView(signal) {
  const byPosition = new Map();
  let from = 0;
  let knownOldest = 0;
  let search = "";
  let isPartial = false;
  let reading = null;

  /** Only what is new is fetched, with the last known message, which tells whether the outbox has begun afresh. */
  async function catchUp() {
    for (let more = true; more && !signal.aborted;) {
      const last = byPosition.get(from - 1);
      const { messages, next, oldest } = await request("GET", "sns/outbox", { from: last ? from - 1 : from });
      const first = next - messages.length;
      if (
        next < from ||
        oldest < knownOldest ||
        (last && first === from - 1 && messages[0].messageId !== last.messageId)
      ) {
        byPosition.clear();
        from = knownOldest = 0;
        continue;
      }
      messages.forEach((message, index) => byPosition.set(first + index, message));
      const keptFrom = Math.max(oldest, next - MAX_KEPT);
      [...byPosition.keys()]
        .filter((position) => position < keptFrom)
        .forEach((position) => byPosition.delete(position));
      isPartial = oldest < keptFrom;
      more = next > from;
      from = next;
      knownOldest = oldest;
    }
  }

  async function load() {
    await (reading ??= catchUp().finally(() => (reading = null)));
    const wanted = search.toUpperCase();
    const found = [...byPosition].reverse().filter(([, message]) => textOf(message).toUpperCase().includes(wanted));
    return { found, confirmed: await confirmedAmong(found.slice(0, MAX_SHOWN)), search, isPartial };
  }

  const clear = () => request("DELETE", "sns/outbox").then(() => "Cleared.");

  const { element, refresh } = live(signal, load, draw);
  const onSearch = (text) => {
    search = text;
    refresh();
  };
  const clearing = () => confirmDialog("Clear", "the outbox", "Every message in it is deleted.", clear);
  const actions = h(
    "div",
    { class: "actions" },
    searchBox("Find a recipient or text", onSearch),
    button("Clear", clearing, "danger"),
  );
  return [h("header", {}, h("h1", {}, "Outbox"), actions), h("section", { class: "card" }, element)];
}

function textOf({ to, subject, body, messageId, attributes }) {
  return [to, subject, body, messageId, ...Object.entries(attributes).map((pair) => pair.join("="))].join("\n");
}

const subscriptionOf = (topicArn, protocol, endpoint) => `${topicArn} ${protocol} ${endpoint}`;

/** The subscriptions that these messages ask to confirm, and that are confirmed by now. */
async function confirmedAmong(entries) {
  const topics = new Set(entries.filter(([, { token }]) => token).map(([, { topicArn }]) => topicArn));
  const lists = [...topics].slice(0, MAX_TOPICS_ASKED).map(async (topicArn) => {
    // If the topic cannot be seen, the button stays and says what is wrong.
    const subscribers = await subscribersOf(resourceOf(topicArn).name).catch(() => []);
    return subscribers
      .filter(({ pending }) => !pending)
      .map(({ protocol, endpoint }) => subscriptionOf(topicArn, protocol, endpoint));
  });
  return new Set((await Promise.all(lists)).flat());
}

function draw({ found: entries, confirmed, search, isPartial }) {
  if (!entries.length && search) {
    return empty(
      "Nothing found",
      `${isPartial ? `None of the newest ${count(MAX_KEPT)} messages` : "No message"} has “${search}”.`,
    );
  }
  if (!entries.length) {
    return empty(
      "No messages",
      "Mails, texts and pushes land here when the server has no mail server or gateway for them.",
    );
  }
  return [
    entries.slice(0, MAX_SHOWN).map((entry) => row(entry, confirmed)),
    entries.length > MAX_SHOWN && footnote(`The newest ${MAX_SHOWN}. Search for others.`),
  ];
}

function row([position, message], confirmed) {
  const isConfirmed = confirmed.has(subscriptionOf(message.topicArn, message.protocol, message.to));
  const body = message.body ?? "";
  return disclosure(
    `at ${position}`,
    [
      h("span", { class: "lead" }, badge(message.protocol, "info")),
      h("b", { class: "recipient" }, clipped(message.to)),
      excerpt(message.subject ?? body),
      h("time", {}, time(message.timestamp)),
    ],
    textBlock(body),
    facts([
      ["Subject", message.subject],
      ["Topic", message.topicArn && resourceLink(message.topicArn)],
      ["Message id", h("code", {}, message.messageId)],
      ...Object.entries(message.attributes).map(([name, value]) => [name, h("code", {}, value)]),
      [
        "Subscription",
        message.token &&
          (isConfirmed ? badge("Confirmed", "good") : button("Confirm", () => confirm(message), "small primary")),
      ],
    ]),
  );
}

async function confirm({ topicArn, token }) {
  await sns("ConfirmSubscription", { TopicArn: topicArn, Token: token });
  notify("Subscription confirmed.");
  refreshAll();
}
