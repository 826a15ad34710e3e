// Shows the start of an object, only ever as text.

import { h, patch } from "../lib/dom.js";
import { bytes } from "../lib/format.js";
import { warning } from "../parts/controls.js";
import { viewDialog } from "../parts/dialog.js";
import { textBlock } from "../parts/payload.js";
import { facts } from "../parts/table.js";
import { startsWith, unpacked } from "./unpack.js";

const MAX_READ_BYTES = 128 << 10;
const MAX_TEXT_BYTES = 64 << 10;
const MAX_BINARY_BYTES = 512;
const CONTROLS = /[\x00-\x08\x0e-\x1b]/;

export function baseName(key) {
  return key.slice(key.lastIndexOf("/") + 1);
}

export function downloadLink(key, source, look = "") {
  return h("a", { class: `button ${look}`, href: source.url, download: baseName(key) }, "Download");
}

/**
 * A `source` has a `url`, and `read` for a response with its first bytes. `about` are facts, `actions` go beside
 * Download, and `explain` can draw more from the text.
 */
export function previewDialog({ key, source, about, actions, explain }) {
  const content = h("div", { class: "preview" }, h("p", { class: "muted" }, "Reading…"));
  viewDialog(baseName(key) || key, h("div", { class: "preview" }, facts(about), content));
  startOf(key, source).then(
    (start) =>
      content.replaceChildren(
        ...[start.isText && explain?.(start.text), textBlock(start.text, start.caption)].flat().filter(Boolean),
        h("div", { class: "actions" }, downloadLink(key, source), actions),
      ),
    (error) => patch(content, warning(`It cannot be read. ${error.message}`)),
  );
}

async function startOf(key, source) {
  const stored = new Uint8Array(await (await source.read(MAX_READ_BYTES + 1)).arrayBuffer());
  const { format, data = stored, broke } = (await unpacked(key, stored, MAX_TEXT_BYTES)) ?? {};
  const text = textOf(data.subarray(0, MAX_TEXT_BYTES));
  const shown = Math.min(data.length, text === null ? MAX_BINARY_BYTES : MAX_TEXT_BYTES);
  const isPart = broke || shown < data.length || stored.length > MAX_READ_BYTES;
  const columnar = startsWith(data, "PAR1") ? "Parquet" : startsWith(data, "ORC") ? "ORC" : "binary data";
  const caption = [
    isPart ? `The first ${bytes(shown)}` : `All ${bytes(shown)}`,
    format && `unpacked from ${format}`,
    text === null && `${columnar}, in hex`,
  ];
  return {
    isText: text !== null,
    text: text ?? hex(data.subarray(0, shown)),
    caption: caption.filter(Boolean).join(", "),
  };
}

/** Null unless it is text. A character that the limit has cut in two is left out. */
function textOf(data) {
  try {
    const text = new TextDecoder("utf-8", { fatal: true }).decode(data, { stream: data.length === MAX_TEXT_BYTES });
    return CONTROLS.test(text) ? null : text;
  } catch {
    return null;
  }
}

function hex(data) {
  return Array.from(data, (byte) => byte.toString(16).padStart(2, "0")).join(" ");
}
