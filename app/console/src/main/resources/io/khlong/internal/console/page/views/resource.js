// The frame of every resource's page.

import { ask } from "../lib/api.js";
import { h, patch } from "../lib/dom.js";
import { time } from "../lib/format.js";
import { KINDS } from "../lib/kinds.js";
import { poll } from "../lib/poll.js";
import { href } from "../lib/route.js";
import { levels, rates, record } from "../lib/samples.js";
import { copyButton, tabs, warning } from "../parts/controls.js";
import { emblem } from "../parts/icons.js";
import { indented } from "../parts/payload.js";
import { empty, facts, live } from "../parts/table.js";
import { mapIn } from "./overview.js";

const SETTINGS_INTERVAL_MS = 10_000;

/**
 * `summary` draws the server's detail, and `settings` loads an object of names and values. `actions` are
 * buttons, or a function that makes them from the detail.
 */
export function resourceView({ kind, name, signal, actions, summary, panels, settings }) {
  const heading = h("h1", {}, name);
  const arn = h("p", { class: "arn" });
  const top = h("div", { class: "live" });
  const buttons = h("div", { class: "actions" }, typeof actions === "function" ? null : actions);
  const body = tabs(signal, [
    ...panels.filter(Boolean),
    ["Connections", (tab) => connections(name, tab)],
    ["Settings", (tab) => live(tab, settings, drawSettings, SETTINGS_INTERVAL_MS).element],
  ]);
  const show = (visible) => [buttons, body].forEach((element) => (element.hidden = !visible));
  poll(
    signal,
    () => ask(kind, { name }),
    (detail) => {
      record(detail.node.id, detail.node.numbers);
      patch(heading, detail.node.title ?? name);
      patch(arn, h("span", {}, detail.node.id), copyButton(detail.node.id));
      patch(top, warning(detail.node.trouble), summary(detail));
      if (typeof actions === "function") {
        patch(buttons, actions(detail));
      }
      show(true);
    },
    (error) => {
      patch(top, h("section", { class: "card" }, empty(`This ${KINDS[kind].noun} cannot be shown`, error.message)));
      show(false);
    },
  );
  const back = h("a", { href: href(kind), title: KINDS[kind].title, "aria-label": KINDS[kind].title }, emblem(kind));
  return [h("header", {}, h("div", { class: "title" }, back, h("div", {}, heading, arn)), buttons), top, body];
}

export function levelSeries(node, key, label, tone) {
  return { label, tone, points: levels(node.id, key) };
}

export function rateSeries(node, key, label, tone) {
  return { label, tone, points: rates(node.id, key) };
}

export function charts(...figures) {
  return h("div", { class: "charts" }, figures);
}

function connections(name, signal) {
  const draw = (overview) =>
    overview.links.length
      ? mapIn(element, overview, { name })
      : empty("No connections", "No other resource here feeds this one, and it feeds none.");
  const { element } = live(signal, () => ask("map", { name }), draw);
  return element;
}

function drawSettings(settings) {
  const shown = (name, value) => {
    const text = typeof value === "string" ? value : JSON.stringify(value);
    return [
      h("pre", {}, indented(text)),
      name.endsWith("Timestamp") && h("span", { class: "muted" }, time(value * 1000)),
    ];
  };
  const sorted = Object.entries(settings).sort(([a], [b]) => a.localeCompare(b));
  return h("div", { class: "settings" }, facts(sorted.map(([name, value]) => [name, shown(name, value)])));
}
