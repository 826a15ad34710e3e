// A queue's messages, looked at without receiving them.

import { admin } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { count, duration, plural, time } from "../lib/format.js";
import { resourceOf } from "../lib/kinds.js";
import { href, recall, remember } from "../lib/route.js";
import { badge, chooser, clipped, searchBox } from "../parts/controls.js";
import { attributeFacts, disclosure, excerpt, payloadBlock, payloadExcerpt } from "../parts/payload.js";
import { selectable, selection } from "../parts/selection.js";
import { empty, facts, footnote, paged } from "../parts/table.js";
import { changeButtons } from "./changes.js";

const PAGE_MESSAGES = 50;
const PAGE_CHARACTERS = 8 << 20;
const PAGE_MS = 3000;

const STATES = {
  ready: ["Ready", "good"],
  inFlight: ["In flight", "info"],
  delayed: ["Delayed", "warn"],
  moving: ["Moving", "info"],
  gone: ["Gone", "quiet"],
};
const FILTERS = [["", "All"], ...["ready", "inFlight", "delayed"].map((state) => [state, STATES[state][0]])];

export function messagesPanel(name, signal) {
  let wanted = { state: FILTERS.some(([state]) => state === recall("state")) ? recall("state") : "", search: "" };
  let shown = [];
  let position;
  const ticked = selection((ids) =>
    changeButtons(
      name,
      shown.filter(({ id }) => ids.includes(id)),
      position,
    ),
  );

  /** One reply covers only a stretch of the queue, so a search goes on until it has a page, or has taken its time. */
  async function load(from) {
    const asked = wanted;
    const started = performance.now();
    const page = { from, messages: [], examined: 0, next: from };
    const hasRoom = () =>
      page.messages.length < PAGE_MESSAGES &&
      page.messages.reduce((sum, { body }) => sum + body.length, 0) < PAGE_CHARACTERS &&
      performance.now() - started < PAGE_MS;
    do {
      const { messages, examined, next, now, depth } = await admin("queue/messages", {
        name,
        from: page.next,
        limit: PAGE_MESSAGES - page.messages.length,
        search: asked.search,
        loose: true,
        state: asked.state || null,
      });
      Object.assign(page, {
        messages: [...page.messages, ...messages],
        examined: page.examined + examined,
        next,
        now,
        depth,
      });
    } while (page.next && hasRoom() && asked === wanted && !signal.aborted);
    return page;
  }

  function draw(page) {
    // A message that is being read stays, although a consumer has taken it.
    const isWholeQueue = !wanted.state && !wanted.search && !page.from && position === page.from;
    const isOpen = ({ id }) => element.querySelector(`details[open][data-key="${id}"]`);
    const gone = shown.filter((old) => isWholeQueue && isOpen(old) && !page.messages.some(({ id }) => id === old.id));
    shown = [...gone.map((old) => ({ ...old, state: "gone" })), ...page.messages];
    position = page.from;
    ticked.show(page.messages.map(({ id }) => id));
    const row = (message) =>
      message.state === "gone"
        ? selectable(message.id, null, messageRow(message, page.now))
        : selectable(
            message.id,
            ticked.box(message.id),
            messageRow(message, page.now, changeButtons(name, [message], page.from)),
          );
    return [
      shown.length ? shown.map(row) : nothingIn(page, wanted),
      wanted.search &&
        page.next &&
        footnote(`This page covers ${count(page.examined)} of ${plural(page.depth, "message")}. Next searches on.`),
    ];
  }

  const { element, restart } = paged(signal, load, draw);
  const narrow = (key) => (value) => {
    remember(key, value);
    wanted = { ...wanted, [key]: value };
    shown = [];
    ticked.clear();
    restart();
  };
  const states = chooser("segments", FILTERS, narrow("state"), wanted.state);
  const search = searchBox("Find an id, text or attribute", (text) => signal.aborted || narrow("search")(text));
  return [h("div", { class: "toolbar" }, states, search), ticked.bar, element];
}

function nothingIn({ from, next, depth }, { state, search }) {
  if (next) {
    return empty("None so far", "The queue is deep. Next goes on looking.");
  }
  if (from) {
    return empty("No more", "There are no others after the previous page.");
  }
  if (!depth || (!state && !search)) {
    return empty("No messages", "Messages show here, oldest first. Looking at them does not receive them.");
  }
  const condition = [state && `is ${STATES[state][0].toLowerCase()}`, search && `has “${search}”`].filter(Boolean);
  return empty("Nothing found", `The queue has ${plural(depth, "message")}, and none ${condition.join(" and ")}.`);
}

function messageRow(message, now, buttons) {
  const body = { text: message.body, bytes: new Blob([message.body]).size };
  const source = message.deadLetterSource;
  const envelope = envelopeOf(body.text);
  return disclosure(
    message.id,
    [
      h("span", { class: "lead" }, badge(...STATES[message.state])),
      envelope ? [badge(clipped(envelope.topic), "topic"), excerpt(envelope.message)] : payloadExcerpt(body),
      h("span", { class: "muted" }, message.receiveCount > 0 && plural(message.receiveCount, "receive")),
      h("time", {}, time(message.sentAt)),
    ],
    payloadBlock(body),
    facts([
      ["Message id", h("code", {}, message.id)],
      ["Visible in", message.hiddenUntil && message.state !== "gone" ? duration(message.hiddenUntil - now) : null],
      ["Group", message.groupId],
      ["Deduplication id", message.deduplicationId],
      ["Dead letter of", source && h("a", { href: href("queue", source) }, source)],
      ...attributeFacts(
        Object.entries(message.attributes).map(([name, { type, value }]) => ({ name, type, value: { text: value } })),
      ),
    ]),
    buttons && h("div", { class: "actions" }, buttons),
  );
}

/** Every envelope from a topic begins alike, so the row shows what is inside. */
function envelopeOf(text) {
  try {
    const { Type, TopicArn, Message } = JSON.parse(text);
    return (
      Type === "Notification" && typeof Message === "string" && { topic: resourceOf(TopicArn).name, message: Message }
    );
  } catch {
    return null;
  }
}
