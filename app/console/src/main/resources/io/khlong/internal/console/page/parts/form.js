// The fields of a dialog: how they are drawn, read and checked.
//
// A field has a `name` and a `label`, and perhaps:
//   type         "text", "number", "checkbox", "textarea", or "json" for a textarea that must hold JSON
//   value, placeholder, hint, rows, required, half
//   choices      a list to choose from, each a text or a pair of a value and a label
//   suggestions  texts to offer while the user types
//   min, max     a number's range, and its `unit`
//   cleared      the value that an emptied field stands for
//   api          the API's name for it, or several, if that is not its `name`
//   heading      a title above it and the fields that follow
//   isSetting    false if it only shows or hides other fields
//   when         a function of all the values, which says whether the field applies

import { h } from "../lib/dom.js";
import { exact } from "../lib/format.js";

/** It repeats the value in the API's form, which the user has not seen. */
const SQS_PREAMBLE = /^Value .* for parameter (\w+) is invalid\. Reason: /s;

/** The other services' words for a value that breaks a rule. It matches the first rule, and the end of its path. */
const CONSTRAINT =
  /^\d+ validation errors? detected: .*?(\w+)' failed to satisfy constraint: Member (.*?)(?:; Value .*)?$/s;

/** A failure that one field is to blame for. */
export class FieldError extends Error {
  constructor(name, message) {
    super(message);
    this.field = name;
  }
}

export function fieldOf(field) {
  const parts = [h("span", {}, field.label, field.unit && ` (${field.unit})`), inputOf(field)];
  const look = field.type === "checkbox" ? "check" : field.half ? "half" : "";
  const hint = [rangeOf(field), field.hint].filter(Boolean).join(". ");
  const label = h(
    "label",
    { class: `field ${look}` },
    look === "check" ? parts.reverse() : parts,
    hint && h("small", {}, hint),
  );
  return field.heading ? h("div", { class: "field" }, h("h3", {}, field.heading), label) : label;
}

function inputOf({ name, type = "text", value, choices, suggestions, required, placeholder, cleared, ...more }) {
  const common = { name, required, placeholder: placeholder ?? cleared, spellcheck: "false", autocomplete: "off" };
  if (choices) {
    const option = ([own, label = own]) => h("option", { value: own, selected: own === value }, label);
    return h(
      "select",
      common,
      choices.map((choice) => option([choice].flat())),
    );
  }
  if (type === "checkbox") {
    return h("input", { ...common, type, checked: value });
  }
  if (type === "textarea" || type === "json") {
    return h("textarea", { ...common, rows: more.rows ?? 3 }, value);
  }
  const list = suggestions && `suggestions-${name}`;
  const options = suggestions?.map((text) => h("option", { value: text }));
  return [
    h("input", { ...common, type, value, list, min: more.min, max: more.max }),
    list && h("datalist", { id: list }, options),
  ];
}

function rangeOf({ min, max }) {
  return min != null && (max == null ? `${exact(min)} or more` : `${exact(min)} to ${exact(max)}`);
}

/** Every field's value, whether it applies or not. */
export function valuesOf(form, fields) {
  const entries = fields.map(({ name, type, cleared }) => {
    const input = form.elements.namedItem(name);
    if (type === "checkbox") {
      return [name, input.checked];
    }
    const text = type === "json" && !input.value.trim() ? "" : input.value;
    return [name, text === "" ? String(cleared ?? "") : text];
  });
  return Object.fromEntries(entries);
}

/** Throws if the field holds what cannot be sent. */
export function check(form, field) {
  const { value, validity } = form.elements.namedItem(field.name);
  const refuse = (why) => {
    throw new FieldError(field.name, `${field.label} ${why}`);
  };
  if (field.type === "number" && !validity.valid) {
    refuse(
      `must be a whole number${rangeOf(field) ? `, ${rangeOf(field)}${field.unit ? ` ${field.unit}` : ""}` : ""}.`,
    );
  }
  if (validity.valueMissing) {
    refuse("cannot be empty.");
  }
  if (field.type === "json" && value.trim()) {
    try {
      JSON.parse(value);
    } catch (error) {
      refuse(`is not JSON. ${error.message}`);
    }
  }
}

/** The server names a parameter as the API does. The user knows it by its label. */
export function blame(failure, fields, values) {
  if (failure instanceof FieldError) {
    return failure;
  }
  // A name such as "body" is also a plain word.
  const apiNames = (field) => [field.api ?? (/^[A-Z]/.test(field.name) ? field.name : [])].flat();
  // Two fields can have one name in the API. The last to enter the map wins: the first whose value is quoted, if any is.
  const isQuoted = ({ name }) => Boolean(values[name]) && failure.message.includes(`${values[name]}'`);
  const ranked = fields.toReversed().sort((a, b) => isQuoted(a) - isQuoted(b));
  const byName = new Map(ranked.flatMap((field) => apiNames(field).map((name) => [name, field])));
  const [, member, rule] = failure.message.match(CONSTRAINT) ?? [];
  const broken = byName.get([...byName.keys()].find((name) => name.toLowerCase() === member?.toLowerCase()));
  if (broken) {
    return new FieldError(
      broken.name,
      `${broken.label} ${rule.replace("satisfy regular expression pattern:", "match")}`,
    );
  }
  let first;
  const words = failure.message.replace(SQS_PREAMBLE, "$1: ").replace(/\w+/g, (word) => {
    first ??= byName.get(word);
    return byName.has(word) ? `“${byName.get(word).label}”` : word;
  });
  return first
    ? new FieldError(first.name, rangeOf(first) ? `${words} The range is ${rangeOf(first)}.` : words)
    : failure;
}
