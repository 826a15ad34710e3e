// A topic's subscriptions, each with its last failure.

import { h } from "../lib/dom.js";
import { count, time } from "../lib/format.js";
import { recall } from "../lib/route.js";
import { badge, button, resourceLink, searchBox } from "../parts/controls.js";
import { empty, footnote, live, table } from "../parts/table.js";
import { subscribersOf } from "./api.js";
import { askAgain, editSubscription, removePending, unsubscribe } from "./subscribing.js";

const MAX_LISTED = 100;

export function subscriptionsPanel(name, signal) {
  let search = recall("search");
  const actionsOf = (subscriber) =>
    h(
      "div",
      { class: "actions" },
      subscriber.pending && button("Resend request", () => askAgain(name, subscriber), "small"),
      button("Edit", () => editSubscription(name, subscriber), "small"),
      subscriber.pending
        ? button("Remove", () => removePending(name, subscriber), "small danger")
        : button("Unsubscribe", () => unsubscribe(name, subscriber), "small danger"),
    );
  const columns = [
    ["Subscriber", describe, "roomy"],
    ["Filter", filterOf],
    ["Matched", (subscriber) => count(subscriber.matched), "number"],
    ["", actionsOf, "number"],
  ];
  function draw(subscribers) {
    if (!subscribers.length) {
      return search
        ? empty("Nothing found", `No subscriber has “${search}” in its endpoint or dead-letter queue.`)
        : empty("No subscriptions", "What is published goes only to subscribers, and is not kept for later ones.");
    }
    return [
      table(columns, subscribers, (each) => each.id),
      subscribers.length === MAX_LISTED && footnote("The failing come first. Search for any others."),
    ];
  }
  const { element, refresh } = live(signal, () => subscribersOf(name, search), draw);
  const onSearch = (text) => {
    search = text;
    refresh();
  };
  return [h("div", { class: "toolbar" }, searchBox("Find a subscriber", onSearch)), element];
}

function describe({ protocol, endpoint, pending, raw, deadLetterQueue, lastFailure }) {
  const notes = [protocol, raw && "raw", deadLetterQueue && `dead letters to ${deadLetterQueue.resource}`];
  const isFailing = lastFailure?.recovered === false;
  return [
    resourceLink(endpoint),
    " ",
    pending && [badge("pending", "warn"), " "],
    isFailing && badge("failing", "bad"),
    h("div", { class: "muted" }, notes.filter(Boolean).join(" · ")),
    lastFailure &&
      h(
        "div",
        { class: isFailing ? "failure" : "muted" },
        `Last failed ${time(lastFailure.at)}${isFailing ? "" : ", and has worked since"}: ${lastFailure.detail}`,
      ),
  ];
}

function filterOf({ filterPolicy, filtersBody }) {
  const scope = filterPolicy ? `on the ${filtersBody ? "body" : "attributes"}` : "none";
  return [filterPolicy && h("code", {}, filterPolicy), h("div", { class: "muted" }, scope)];
}
