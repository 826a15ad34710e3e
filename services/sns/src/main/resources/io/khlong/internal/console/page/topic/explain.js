// A topic's recent publishes, and for one of them what each subscription did and why.

import { ask } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { count, plural, time } from "../lib/format.js";
import { recall, remember } from "../lib/route.js";
import { badge, resourceLink, searchBox } from "../parts/controls.js";
import { attributeFacts, excerpt, payloadBlock } from "../parts/payload.js";
import { empty, facts, footnote, live } from "../parts/table.js";

const RESULTS = {
  DELIVERED: ["Delivered", "good"],
  DUPLICATE: ["Duplicate", "warn"],
  ON_ITS_WAY: ["On its way", "info"],
  RETRYING: ["Retrying", "warn"],
  DEAD_LETTERED: ["Dead-lettered", "bad"],
  DROPPED: ["Undelivered", "bad"],
  FILTERED_OUT: ["Filtered out", "quiet"],
  NOT_CONFIRMED: ["Not confirmed", "warn"],
  HELD_FOR_REPLAY: ["Held for replay", "quiet"],
  CHANGED_SINCE: ["Did not match", "quiet"],
  SUBSCRIBED_LATER: ["Too late", "quiet"],
};

export function explainPanel(name, signal) {
  const search = { publishes: "", subscribers: "" };
  // The newest publish is shown until the user picks one.
  let picked = recall("publish") || null;
  let newest = null;
  let lastExplained = null;

  async function explain() {
    const messageId = picked ?? newest;
    try {
      lastExplained = messageId && (await ask("topic/explain", { name, messageId, search: search.subscribers }));
      return lastExplained;
    } catch (error) {
      // A busy topic soon forgets a publish, but the user may still be reading about it.
      if (lastExplained?.messageId === messageId) {
        return { ...lastExplained, stale: error.message };
      }
      throw error;
    }
  }

  function pick(messageId) {
    picked = picked === messageId ? null : messageId;
    remember("publish", picked);
    list.refresh();
    detail.refresh();
  }

  function drawList({ publishes }) {
    if (newest !== (publishes[0]?.messageId ?? null)) {
      newest = publishes[0]?.messageId ?? null;
      detail.refresh();
    }
    if (!publishes.length && search.publishes) {
      return empty("Nothing found", `No recent publish has “${search.publishes}”.`);
    }
    return publishes.map((publish) => publishRow(publish, publish.messageId === (picked ?? newest), pick));
  }

  const detail = live(signal, explain, (explained) => drawExplanation(explained, search));
  const list = live(signal, () => ask("topic/publishes", { name, search: search.publishes }), drawList);
  const narrow = (key, part) => (text) => {
    search[key] = text;
    part.refresh();
  };
  const side = (look, box, part) => h("div", { class: look }, h("div", { class: "toolbar" }, box), part.element);
  return h(
    "div",
    { class: "explain" },
    side("publishes", searchBox("Find an id, text or attribute", narrow("publishes", list)), list),
    side("verdicts", searchBox("Find a subscriber", narrow("subscribers", detail), "subscriber"), detail),
  );
}

function publishRow(publish, isShown, pick) {
  const { matched, delivered, failed, droppedByQueues, duplicates } = publish;
  const tone =
    failed > 0 ? "bad" : matched === 0 || droppedByQueues > 0 ? "warn" : delivered < matched ? "info" : "good";
  const outcome = matched === 0 ? "no match" : `${count(delivered)} of ${count(matched)} delivered`;
  return h(
    "button",
    { key: publish.messageId, type: "button", "aria-pressed": String(isShown), onclick: () => pick(publish.messageId) },
    h("span", { class: "between" }, h("time", {}, time(publish.at)), badge(outcome, tone)),
    excerpt(publish.subject ?? publish.excerpt),
    duplicates > 0 && h("span", { class: "muted" }, `${plural(duplicates, "later duplicate")} dropped`),
  );
}

function drawExplanation(explained, search) {
  if (!explained && search.publishes) {
    return empty(
      "Nothing to explain",
      "A topic remembers its last 100 publishes, and none of them matches the search.",
    );
  }
  if (!explained) {
    return empty(
      "No recent publishes",
      "Publish a message, and see here what each subscription does with it, and why.",
    );
  }
  const { verdicts, omitted, duplicates, stale } = explained;
  return [
    duplicates > 0 &&
      h(
        "p",
        { key: "duplicates", class: "aside" },
        `This is the first publish with its deduplication id. ${plural(duplicates, "later one was", "later ones were")} dropped, and went to no subscriber.`,
      ),
    verdicts.length
      ? h("ul", {}, verdicts.map(verdictRow))
      : search.subscribers
        ? empty("Nothing found", `No subscriber has “${search.subscribers}” in its endpoint.`)
        : empty("No subscriptions", "There was nobody to deliver it to."),
    omitted > 0 && footnote(`${plural(omitted, "more subscription")}. Search to see them.`),
    stale && footnote(`No longer updated. ${stale}`),
    h(
      "div",
      { key: "message", class: "opened" },
      payloadBlock(explained.body),
      facts([
        ["Message id", h("code", {}, explained.messageId)],
        ["Subject", explained.subject],
        ...attributeFacts(explained.attributes),
      ]),
    ),
  ];
}

function verdictRow({ subscriber, result, reason, failedAttempts, failures }) {
  const isHistoryNews = failedAttempts > 1 || (failedAttempts > 0 && result === "DELIVERED");
  const attempts = failures.map((failure) => h("div", {}, h("time", {}, time(failure.at)), " ", failure.detail));
  return h(
    "li",
    { key: subscriber.id },
    h("span", { class: "lead" }, badge(...RESULTS[result])),
    h(
      "div",
      {},
      h("b", {}, resourceLink(subscriber.endpoint)),
      h("span", { class: "muted" }, ` ${subscriber.protocol}`),
      h("p", {}, result === "FILTERED_OUT" ? h("code", {}, reason) : reason),
      isHistoryNews &&
        h("details", { class: "muted" }, h("summary", {}, plural(failedAttempts, "failed attempt")), attempts),
    ),
  );
}
