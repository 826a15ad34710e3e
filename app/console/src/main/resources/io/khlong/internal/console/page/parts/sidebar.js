import { ask } from "../lib/api.js";
import { h, patch } from "../lib/dom.js";
import { KINDS, sections } from "../lib/kinds.js";
import { poll } from "../lib/poll.js";
import { go, href, route, scope, signIn } from "../lib/route.js";
import { clipped } from "./controls.js";
import { formDialog } from "./dialog.js";
import { FieldError } from "./form.js";
import { icon } from "./icons.js";

const THEME_KEY = "khlong-theme";
const SCOPES_INTERVAL_MS = 15_000;

const root = document.documentElement;
const nameOf = ({ account, region }) => `${account} ${region}`;
let known = [];

root.dataset.theme = localStorage.getItem(THEME_KEY) ?? "";

export function refreshSidebar(signal) {
  const adopt = ({ scopes }) => {
    known = scopes;
    drawSidebar();
  };
  // The view says so if the server is away, and the list stays as it was.
  poll(signal, () => ask("scopes"), adopt, drawSidebar, SCOPES_INTERVAL_MS);
}

export function drawSidebar() {
  const { section } = route();
  const pages = [
    ["", "Map", "map"],
    ...Object.entries(KINDS).map(([kind, { title }]) => [kind, title, kind]),
    ...Object.entries(sections()).map(([name, page]) => [name, page.title, page.icon]),
  ];
  const link = ([target, label, picture]) =>
    h("a", { href: href(target), "aria-current": target === section && "page" }, icon(picture), label);
  patch(
    document.getElementById("sidebar"),
    h("a", { class: "brand", href: href() }, h("img", { src: "console/icon.svg", alt: "" }), "Khlong"),
    h("nav", {}, pages.map(link)),
    h(
      "footer",
      {},
      signIn.key && h("p", { class: "scope signed-in" }, "Signed in with the key", h("b", {}, clipped(signIn.key))),
      scopePicker(),
      h("button", { type: "button", onclick: chooseScope }, icon("web"), "Another region"),
      h("a", { href: "metrics" }, icon("chart"), "Metrics"),
      h("button", { type: "button", onclick: switchTheme }, icon("theme"), "Light or dark"),
    ),
  );
  document.querySelector("#sidebar select").value = nameOf(scope);
}

function scopePicker() {
  const names = [...new Set([...known.map(nameOf), nameOf(scope)])].sort();
  const onchange = (event) => {
    const [account, region] = event.target.value.split(" ");
    go(route().section, "", { account, region });
  };
  const options = names.map((name) => h("option", { key: name, value: name }, name));
  return h("label", { class: "scope" }, "Account and region", h("select", { onchange }, options));
}

/** The list has only the places that have resources. */
function chooseScope() {
  function submit({ account = scope.account, region }) {
    if (!/^\d{12}$/.test(account)) {
      throw new FieldError("account", "Account must be 12 digits.");
    }
    if (!/^[\w-]{1,64}$/.test(region)) {
      throw new FieldError("region", "Region must be up to 64 letters, digits, hyphens and underscores.");
    }
    go(route().section, "", { account, region });
  }
  formDialog({
    title: "Go to another region",
    intro: "A region needs no setting up, and can have any name.",
    fields: [
      { name: "region", label: "Region", required: true, placeholder: "eu-west-1", half: !signIn.key },
      !signIn.key && { name: "account", label: "Account", required: true, value: scope.account, half: true },
    ],
    action: "Go",
    submit,
  });
}

function switchTheme() {
  const wasDark = root.dataset.theme
    ? root.dataset.theme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = wasDark ? "light" : "dark";
  localStorage.setItem(THEME_KEY, root.dataset.theme);
}
