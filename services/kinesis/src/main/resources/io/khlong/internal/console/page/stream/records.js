// A record's data, in the forms that put it and the views that show it.

import { base64 } from "../lib/aws.js";
import { FieldError } from "../parts/form.js";

const MAX_FILE_BYTES = 10 << 20;

export const DATA_FIELDS = [
  {
    name: "form",
    label: "Give the data as",
    choices: [
      ["text", "Text"],
      ["base64", "Base64"],
      ["hex", "Hex"],
      ["file", "A file"],
    ],
  },
  { name: "body", type: "textarea", label: "Data", rows: 7, required: true, when: ({ form }) => form !== "file" },
  { name: "file", type: "file", label: "File", required: true, when: ({ form }) => form === "file" },
];

/** In base64, as the APIs take it. */
export async function dataOf({ form, body }) {
  if (form === "text") {
    return base64(new TextEncoder().encode(body));
  }
  if (form === "file") {
    const [file] = document.querySelector("dialog [name=file]").files;
    if (!file.size || file.size > MAX_FILE_BYTES) {
      throw new FieldError("file", "A record must have from 1 byte to 10 MiB.");
    }
    return base64(new Uint8Array(await file.arrayBuffer()));
  }
  const digits = body.replace(/\s/g, "");
  if (form === "hex") {
    if (digits.length % 2 || !/^[\da-f]+$/i.test(digits)) {
      throw new FieldError("body", "Data in hex must be pairs of the digits 0 to 9 and a to f.");
    }
    return btoa(digits.replace(/../g, (pair) => String.fromCharCode(parseInt(pair, 16))));
  }
  try {
    return btoa(atob(digits));
  } catch {
    throw new FieldError("body", "Data is not base64.");
  }
}

/** Data that is not text stays in base64, and says so. */
export function textOf(data) {
  const stored = Uint8Array.from(atob(data), (byte) => byte.charCodeAt(0));
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(stored);
  } catch {
    return `Binary, in base64: ${data}`;
  }
}
