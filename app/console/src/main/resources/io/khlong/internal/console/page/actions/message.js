// What the forms that send to a queue and publish to a topic have in common.

import { caution } from "../parts/dialog.js";
import { FieldError } from "../parts/form.js";

export const BODY = { name: "body", api: "MessageBody", type: "textarea", label: "Body", rows: 7, required: true };

export const ATTRIBUTES = {
  name: "attributes",
  type: "textarea",
  label: "Attributes",
  rows: 2,
  placeholder: "kind=order\ntotal:Number=42",
  hint: "One to a line: name=text, or name:Type=value.",
};

export function orderFields(name) {
  const isFifo = name.endsWith(".fifo");
  return [
    { name: "group", label: "Group", api: "MessageGroupId", half: true, required: isFifo },
    isFifo && { name: "deduplicationId", label: "Deduplication id", api: "MessageDeduplicationId", half: true },
  ];
}

export function duplicateNotice(noun, originalId, { deduplicationId }) {
  const same = deduplicationId ? "deduplication id" : "body";
  return caution(
    `Dropped as a duplicate. The ${noun} had ${originalId}, with the same ${same}, in the last five minutes.`,
  );
}

/** Pairs of a name and a value in the APIs' form. */
export function parseAttributes(text) {
  const lines = text.split("\n").filter((line) => line.trim());
  return lines.map((line) => {
    const [, name, DataType = "String", value] = line.match(/^\s*([^:=]+?)(?::([^=]+))?=(.*)$/) ?? [];
    if (!name) {
      throw new FieldError("attributes", `The attribute "${line}" is not name=text or name:Type=value.`);
    }
    return [name, { DataType, [DataType.startsWith("Binary") ? "BinaryValue" : "StringValue"]: value }];
  });
}
