import { exists } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { KINDS } from "../lib/kinds.js";
import { go } from "../lib/route.js";
import { button } from "../parts/controls.js";
import { formDialog, openDialog } from "../parts/dialog.js";
import { FieldError } from "../parts/form.js";
import { emblem, icon } from "../parts/icons.js";

export function createDialog(kind) {
  const { noun, form } = KINDS[kind];
  async function submit(values) {
    // SQS and SNS answer a second creation as they do the first.
    const name = form.nameOf?.(values) ?? values.name;
    if (name && (await exists(kind, name))) {
      throw new FieldError("name", `There is already a ${noun} named ${name}.`);
    }
    go(kind, await form.create(values));
  }
  formDialog({ title: `New ${noun}`, fields: form.fields, action: "Create", warn: form.warn, submit });
}

export function createButtons() {
  return creatable().map(([kind, { noun }]) => button([icon(kind), `New ${noun}`], () => createDialog(kind)));
}

export function createMenu() {
  function open() {
    const choice = ([kind, { noun }]) => {
      const onclick = () => {
        dialog.close();
        createDialog(kind);
      };
      const words = h("span", { class: "words" }, h("b", {}, `New ${noun}`), h("small", {}, KINDS[kind].form.about));
      return h("button", { type: "button", class: "node", onclick }, emblem(kind), words);
    };
    const cancel = h(
      "div",
      { class: "actions" },
      button("Cancel", () => dialog.close()),
    );
    const dialog = openDialog("Create", h("div", { class: "choices" }, creatable().map(choice)), cancel);
  }
  return button([icon("plus"), "Create"], open, "primary");
}

function creatable() {
  return Object.entries(KINDS).filter(([, kind]) => kind.form);
}
