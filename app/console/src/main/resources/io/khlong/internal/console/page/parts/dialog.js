import { h, patch } from "../lib/dom.js";
import { refreshAll } from "../lib/poll.js";
import { button, notify, warning } from "./controls.js";
import { blame, check, fieldOf, valuesOf } from "./form.js";

export function openDialog(title, ...content) {
  const dialog = h(
    "dialog",
    { "aria-label": title, onclose: () => dialog.remove() },
    h("h2", {}, title),
    content,
    h("div", { class: "notices", role: "status" }),
  );
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/** Shows something, above a button that closes it. */
export function viewDialog(title, content) {
  const close = button("Close", () => dialog.close());
  const dialog = openDialog(title, content, h("div", { class: "actions" }, close));
  return dialog;
}

/** What `submit` returns when it has done less than the user expects. */
export function caution(text) {
  return { text, tone: "warn" };
}

/**
 * Asks for the values of some fields (see form.js), and stays open to show the error if `submit` fails. What that
 * returns is shown as a notice. `warn` takes the same values and may give a warning, or a list of them: `submit` then
 * runs only when the user has seen them and insists. `cautions` are warnings that are known from the start. `submit`
 * also gets a signal that aborts if the dialog is closed.
 */
export function formDialog({ title, intro, cautions = [], fields: listed = [], action, danger = false, warn, submit }) {
  const fields = listed.filter(Boolean);
  const labels = fields.map(fieldOf);
  const alert = h("div", { role: "alert", class: "alerts" });
  const go = h("button", {});
  const closed = new AbortController();
  let hasWarned = false;
  let isBusy = false;

  function showWarnings(warnings) {
    hasWarned = warnings.length > 0;
    patch(alert, warnings.map(warning));
    go.className = `button ${danger || hasWarned ? "danger solid" : "primary"}`;
    go.textContent = hasWarned ? `${action} anyway` : action;
  }

  function applying() {
    const values = valuesOf(form, fields);
    return fields.filter((field) => field.when?.(values) ?? true);
  }

  function oninput() {
    const shown = applying();
    labels.forEach((label, index) => (label.hidden = !shown.includes(fields[index])));
    form.querySelector("[aria-invalid]")?.removeAttribute("aria-invalid");
    showWarnings([]);
  }

  async function run() {
    const shown = applying();
    shown.forEach((field) => check(form, field));
    const values = valuesOf(form, shown);
    const asked = JSON.stringify(valuesOf(form, fields));
    const warnings = hasWarned ? [] : [await warn?.(values)].flat().filter(Boolean);
    if (warnings.length) {
      // What is typed meanwhile must not pass under a warning about other values.
      showWarnings(asked === JSON.stringify(valuesOf(form, fields)) ? warnings : []);
    } else if (dialog.open) {
      const outcome = await submit(values, closed.signal);
      dialog.close();
      if (outcome) {
        notify(outcome.text ?? outcome, outcome.tone);
      }
    }
  }

  function showFailure({ message, field }) {
    if (!dialog.open) {
      notify(message, "bad");
    }
    showWarnings([]);
    patch(alert, warning(message));
    const input = field && form.elements.namedItem(field);
    input?.setAttribute("aria-invalid", "true");
    input?.focus();
  }

  async function onsubmit(event) {
    event.preventDefault();
    if (!isBusy) {
      // A button that is disabled outright loses the keyboard's focus.
      go.ariaDisabled = isBusy = true;
      await run().catch((failure) => showFailure(blame(failure, applying(), valuesOf(form, fields))));
      go.ariaDisabled = isBusy = false;
      refreshAll();
    }
  }

  const cancel = button("Cancel", () => dialog.close());
  const form = h(
    "form",
    { onsubmit, novalidate: true },
    intro && h("p", {}, intro),
    cautions.map(warning),
    h("div", { class: "fields" }, labels),
    h("footer", {}, alert, h("div", { class: "actions" }, cancel, go)),
  );
  form.addEventListener("input", oninput, { capture: true });
  oninput();
  const dialog = openDialog(title, form);
  dialog.addEventListener("close", () => closed.abort());
}

/**
 * Changes settings. `warn` and `save` get the values that the user has changed, and then all of them, so that what
 * someone else has changed meanwhile is not written back. An emptied field gives its `cleared` value, or else "". A
 * number that has no `cleared` cannot be emptied.
 */
export function editDialog({ title, intro, fields: listed, warn, save }) {
  const needsValue = (field) => field.type === "number" && field.cleared == null && (field.value ?? "") !== "";
  const fields = listed.filter(Boolean).map((field) => ({ required: needsValue(field), ...field }));
  // Read back from inputs, which tidy line ends and choose an option, so that only the user's changes differ.
  const before = valuesOf(h("form", {}, fields.map(fieldOf)), fields);
  const changesIn = (values) =>
    Object.fromEntries(Object.entries(values).filter(([name, value]) => value !== before[name]));

  async function submit(values) {
    const changes = changesIn(values);
    const changed = fields.filter(({ name, isSetting = true }) => isSetting && name in changes);
    if (!changed.length) {
      return { text: "Nothing was changed.", tone: "quiet" };
    }
    return (await save(changes, values)) ?? `Saved. ${changed.map((field) => told(field, values)).join(" ")}`;
  }
  formDialog({ title, intro, fields, action: "Save", warn: (values) => warn?.(changesIn(values), values), submit });
}

function told({ name, label, type, unit, choices }, values) {
  const value = values[name];
  if (type === "checkbox") {
    return `${label}: ${value ? "on" : "off"}.`;
  }
  if (choices) {
    const choice = choices.map((each) => [each].flat()).find(([own]) => String(own) === value);
    return `${label}: ${choice.at(-1)}.`;
  }
  const isLong = type === "json" || type === "textarea";
  return `${label}: ${value === "" ? "none" : isLong ? "changed" : unit ? `${value} ${unit}` : value}.`;
}

/** For what cannot be undone. `cautions` say what else will suffer. */
export function confirmDialog(action, subject, consequence, submit, cautions) {
  formDialog({ title: `${action} ${subject}?`, intro: consequence, cautions, action, danger: true, submit });
}
