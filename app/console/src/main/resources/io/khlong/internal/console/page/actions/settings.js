// What the forms that change a queue, a topic or a subscription share.

import { FieldError } from "../parts/form.js";
import { indented } from "../parts/payload.js";

/** Gives fields that are named after attributes the values of those. */
export function filled(fields, attributes) {
  return fields.filter(Boolean).map((field) => {
    const text = attributes[field.name];
    if (text === undefined) {
      return field;
    }
    return {
      ...field,
      value: field.type === "checkbox" ? text === "true" : field.type === "json" ? indented(text) : text,
    };
  });
}

/** The changes that are attributes, as the APIs take them. The page's own fields have names in lower case. */
export function attributesAmong(changes) {
  const pairs = Object.entries(changes).filter(([name]) => /^[A-Z]/.test(name));
  return Object.fromEntries(pairs.map(([name, value]) => [name, String(value)]));
}

/** Runs pairs of a label and a call, in turn. If one fails, the error says which have taken effect. */
export async function saveInTurn(steps) {
  const saved = [];
  for (const [label, call] of steps.filter(Boolean)) {
    try {
      await call();
    } catch (error) {
      error.message += saved.length ? ` Saved before that: ${saved.join(", ")}.` : "";
      throw error;
    }
    saved.push(label);
  }
}

/** There is no field if the tags could not be read. */
export function tagsField(tags) {
  const value = tags && Object.keys(tags).length ? JSON.stringify(tags, null, 2) : "";
  return tags && { name: "tags", type: "json", label: "Tags", rows: 2, value, placeholder: '{"team": "billing"}' };
}

/** The tags to set and the keys to remove, to get from one set of tags to what the field holds. */
export function tagChanges(before, text) {
  const after = JSON.parse(text || "{}");
  if (
    after === null ||
    Object.getPrototypeOf(after) !== Object.prototype ||
    Object.values(after).some((value) => typeof value !== "string")
  ) {
    throw new FieldError("tags", "Tags must be a JSON object whose values are strings.");
  }
  return {
    set: Object.entries(after).filter(([key, value]) => before[key] !== value),
    removed: Object.keys(before).filter((key) => !Object.hasOwn(after, key)),
  };
}
