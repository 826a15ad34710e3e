import { h, patch } from "../lib/dom.js";
import { resourceOf } from "../lib/kinds.js";
import { enterTab, recall, remember } from "../lib/route.js";
import { icon } from "./icons.js";

const NOTICE_MS = 5000;
const BAD_NEWS_MS = 15_000;
const TAIL_LENGTH = 12;
const MAX_TAIL_LENGTH = 24;
const TYPING_PAUSE_MS = 200;

export function button(label, action, look = "") {
  // Otherwise, when a button appears before it, the one that has the focus would become another.
  const key = typeof label === "string" ? label : null;
  return h("button", { key, type: "button", class: `button ${look}`, onclick: () => attempt(action) }, label);
}

async function attempt(action) {
  try {
    await action();
  } catch (error) {
    notify(error.message, "bad");
  }
}

/** An open dialog covers the page, so it shows the notice itself. */
export function notify(text, tone = "good") {
  const notice = h("div", { class: `notice ${tone}` }, text);
  const holder = [...document.querySelectorAll("dialog[open] > .notices")].at(-1);
  (holder ?? document.getElementById("notices")).append(notice);
  setTimeout(() => notice.remove(), tone === "bad" || tone === "warn" ? BAD_NEWS_MS : NOTICE_MS);
}

/** Browsers keep the clipboard from pages on plain HTTP, but for loopback. */
export function copyButton(text) {
  const copy = () => navigator.clipboard.writeText(text).then(() => notify("Copied."));
  return (
    navigator.clipboard &&
    h("button", { type: "button", class: "plain", title: "Copy", onclick: () => attempt(copy) }, icon("copy"))
  );
}

export function badge(text, tone = "quiet") {
  return h("span", { class: `badge ${tone}` }, text);
}

export function warning(text) {
  return text && h("p", { class: "warning" }, icon("warning"), text);
}

/** A link if the text is the ARN of a resource, and otherwise just text. */
export function resourceLink(text) {
  const resource = resourceOf(text);
  return resource ? h("a", { href: resource.href, title: text }, resource.name) : text;
}

/** A name on one line. If it does not fit it loses its middle, since similar names tend to differ at the end. */
export function clipped(name) {
  const letters = [...name];
  // Mail addresses share their domain, so the tail begins a little before it.
  const domain = name.includes("@") ? letters.length - letters.lastIndexOf("@") : 0;
  const tail = letters.splice(-Math.min(MAX_TAIL_LENGTH, TAIL_LENGTH + domain)).join("");
  return h("span", { class: "clipped", title: name }, h("span", {}, letters.join("")), h("span", {}, tail));
}

/** The address keeps the text under `key`. If it has one already, `onSearch` hears of it once the view is made. */
export function searchBox(placeholder, onSearch, key = "search") {
  let timer;
  const oninput = (event) => {
    const text = event.target.value.trim();
    remember(key, text);
    clearTimeout(timer);
    timer = setTimeout(() => onSearch(text), TYPING_PAUSE_MS);
  };
  const value = recall(key);
  if (value) {
    queueMicrotask(() => onSearch(value));
  }
  const input = h("input", { type: "search", maxlength: 256, value, placeholder, "aria-label": placeholder, oninput });
  return h("label", { class: "search" }, icon("search"), input);
}

/** A row of buttons, one of which is chosen. The choices are pairs of a value and a label. */
export function chooser(look, choices, onChoose, first = choices[0][0]) {
  const bar = h("div", { class: look });
  function draw(chosen) {
    patch(
      bar,
      choices.map(([value, label]) => {
        const onclick = () => {
          draw(value);
          onChoose(value);
        };
        return h("button", { type: "button", "aria-pressed": String(value === chosen), onclick }, label);
      }),
    );
  }
  draw(first);
  return bar;
}

/** Each tab is a label and a function that makes its content, given a signal that aborts when the tab is left. */
export function tabs(signal, list) {
  const panel = h("div", { class: "panel" });
  let visit = new AbortController();
  const names = list.map(([label]) => label.toLowerCase().replaceAll(" ", "-"));
  const first = Math.max(0, names.indexOf(recall("tab")));
  function open(index) {
    visit.abort();
    visit = new AbortController();
    panel.replaceChildren(...[list[index][1](visit.signal)].flat());
  }
  signal.addEventListener("abort", () => visit.abort());
  open(first);
  const onChoose = (index) => {
    enterTab(names[index]);
    open(index);
  };
  const choices = list.map(([label], index) => [index, label]);
  return h("section", { class: "card" }, chooser("tabs", choices, onChoose, first), panel);
}
