// Opens each page, the first resource of each list, and their tabs and forms. Returns a line about each.
// It runs in the page, because a thousand presses of Tab through the driver would take many seconds.

const CONTROLS = "a, button, input, select, textarea, summary";
const FIELDS = "input, select, textarea";

/** These act at once, with no form. */
const IMMEDIATE = /^(Disable|Receive)/;

const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const lines = [];

async function until(condition) {
  while (!condition()) {
    await new Promise((resolve) => setTimeout(resolve));
  }
}

/** A table's tab has no live part until the table has been described. */
const isDrawn = () => !all("main .live:empty, main [aria-busy], .panel > .toolbar:empty + div:empty").length;

function faultOf(control) {
  const name = control.matches(FIELDS) ? control.labels[0]?.textContent : control.textContent;
  if (!(control.ariaLabel || name?.trim() || control.title)) {
    return "has no name";
  }
  control.focus({ preventScroll: true });
  return control.matches(CONTROLS) && control.tabIndex === 0 && document.activeElement === control
    ? null
    : "is out of Tab's reach";
}

function check(place, root) {
  all("details", root).forEach((row) => (row.open = true));
  const faults = all("*", root)
    .filter((each) => (each.onclick || each.matches(CONTROLS)) && each.checkVisibility())
    .filter(faultOf)
    .map((control) => `${control.cloneNode().outerHTML} ${faultOf(control)}`);
  lines.push(`${place}: ${faults.join(", ") || "fine"}`);
}

async function follow(link, place) {
  if (link.hash !== location.hash) {
    await new Promise((resolve) => {
      addEventListener("hashchange", resolve, { once: true });
      link.click();
    });
  }
  await until(isDrawn);
  check(place, document.body);
  for (const tab of all(".tabs button")) {
    tab.click();
    await until(isDrawn);
    check(`${place}, ${tab.textContent}`, document.querySelector(".panel"));
  }
  for (const action of all("header .actions button").filter((each) => !IMMEDIATE.test(each.textContent))) {
    action.click();
    await until(() => document.querySelector("dialog"));
    check(`${place}, ${action.textContent}`, document.querySelector("dialog"));
    document.querySelector("dialog").close();
    await until(() => !document.querySelector("dialog"));
  }
}

for (const page of all("#sidebar nav a")) {
  await follow(page, page.textContent);
  const resource = document.querySelector("a.named");
  if (resource) {
    await follow(resource, page.textContent);
  }
}
return lines.join("\n");
