// What has left a Firehose, and the objects that hold it.

import { checked, objectSource } from "../bucket/api.js";
import { objectHref } from "../bucket/objects.js";
import { previewDialog } from "../bucket/preview.js";
import { ask, urlOf } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { bytes, count, plural, time } from "../lib/format.js";
import { scope } from "../lib/route.js";
import { clipped } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { excerpt } from "../parts/payload.js";
import { empty, footnote, live, table } from "../parts/table.js";
import { textOf } from "../stream/records.js";

export const LANES = { PROCESSING: "Processing", DESTINATION: "Destination", BACKUP: "Backup", ERRORS: "Error output" };

const KEPT = 100;
const MAX_EXPLAINED = 20;

const TIME = ["Time", (each) => h("time", {}, time(each.at))];
const RECORDS = ["Records", (each) => count(each.records), "number"];

export function deliveriesPanel(name, signal) {
  const columns = [
    TIME,
    ["To", (each) => LANES[each.lane]],
    [
      "Object",
      (each) => (each.object ? objectCell(name, each) : h("span", { class: "muted" }, "None: it was sent directly")),
    ],
    RECORDS,
    ["Size", (each) => each.object && bytes(each.object.bytes), "number"],
  ];
  const draw = ({ deliveries }) =>
    deliveries.length
      ? rowsOf(columns, deliveries)
      : empty("No deliveries to show", "Each batch that is delivered from now on is listed here, with its object.");
  return live(signal, () => ask("firehose/history", { name }), draw).element;
}

export function failuresPanel(name, signal) {
  // A key that may not see records may still see the failed attempts.
  const history = () => ask("firehose/history", { name }).catch((refusal) => ({ refusal }));
  const load = () => Promise.all([ask("firehose", { name }), ask("firehose/buffers", { name }), history()]);
  function draw([{ node, errorRecords }, { failures, buffers }, past]) {
    const waiting = buffers
      .filter(({ status }) => status.lane === "ERRORS")
      .reduce((sum, { status }) => sum + status.records, 0);
    const attempts = [
      TIME,
      ["Failed attempt of", (each) => LANES[each.lane]],
      ["Cause", (each) => causeOf(each.failure)],
    ];
    const parts = [
      errorRecords > 0 && errorOutput(name, errorRecords, waiting, past),
      failures.length > 0 && h("div", { class: errorRecords > 0 && "divided" }, table(attempts, failures)),
    ];
    if (parts.some(Boolean)) {
      return parts;
    }
    return node.trouble
      ? empty("No attempt is on record as failed", node.trouble)
      : empty(
          "No failures",
          "No record is known to have gone to the error output, and no attempt has failed since the Firehose was loaded.",
        );
  }
  return live(signal, load, draw).element;
}

function errorOutput(name, total, waiting, { errors, errorOutput: objects = [], refusal }) {
  const columns = [
    TIME,
    ["First cause", (each) => causeOf(each.cause)],
    ["Error object", (each) => objectCell(name, each)],
    RECORDS,
  ];
  const lead = h(
    "div",
    { class: "settings" },
    h("b", {}, `${plural(total, "record")} went to the error output`),
    errors &&
      h(
        "p",
        {},
        `The latest, at ${time(errors.lastAt)}: `,
        h("code", {}, errors.lastCause.code),
        " ",
        errors.lastCause.message,
      ),
    waiting > 0 && h("p", { class: "muted" }, `Still in a buffer, and not yet in an object: ${count(waiting)}.`),
    refusal && h("p", { class: "muted" }, `The causes and objects cannot be shown. ${refusal.message}`),
  );
  return [lead, objects.length > 0 && h("div", { class: "divided" }, rowsOf(columns, objects))];
}

function rowsOf(columns, deliveries) {
  return [
    table(columns, deliveries, (each) => each.object?.key),
    deliveries.length === KEPT && footnote(`The latest ${KEPT}.`),
  ];
}

function causeOf({ code, message }) {
  return h("div", { class: "cause" }, h("code", {}, code), h("div", {}, message));
}

function objectCell(name, delivery) {
  const { place, bucket, key } = delivery.object;
  const label = clipped(`${bucket}/${key}`);
  const open = h("button", { type: "button", class: "link", onclick: () => preview(name, delivery) }, label);
  return h(
    "div",
    { class: "object" },
    icon("file"),
    place === "OUTSIDE" ? [label, h("span", { class: "muted unbroken" }, "on another server")] : open,
  );
}

function preview(name, { at, records, cause, object: { place, bucket, key, bytes: size } }) {
  const isFile = place === "FOLDER";
  previewDialog({
    key,
    source: isFile ? fileSource(name, bucket, key) : objectSource(bucket, key),
    about: [
      isFile
        ? ["File", [h("code", {}, `buckets/${bucket}/${key}`), " in the data folder"]]
        : ["Object", h("code", {}, `s3://${bucket}/${key}`)],
      ["Written", `${time(at)}, with ${plural(records, "record")} in ${bytes(size)}`],
    ],
    actions: !isFile && h("a", { class: "button", href: objectHref(bucket, key) }, "Show in the bucket"),
    explain: cause && failedRecords,
  });
}

function fileSource(name, bucket, key) {
  const urlFor = (more) =>
    `${urlOf("console/api/firehose/file")}?${new URLSearchParams({ ...scope, name, bucket, key, ...more })}`;
  return { url: urlFor({}), read: (limit) => checked(fetch(urlFor({ limit }))) };
}

/** Each line of the error output has its record in base64. */
function failedRecords(text) {
  const lines = text.split("\n", MAX_EXPLAINED).flatMap((line) => {
    try {
      const error = JSON.parse(line);
      return { code: error.errorCode ?? error.lastErrorCode, record: textOf(error.rawData) };
    } catch {
      // The preview can end in the middle of a line.
      return [];
    }
  });
  const columns = [
    ["The first records", (line) => excerpt(line.record)],
    ["Cause", (line) => h("code", {}, line.code)],
  ];
  return lines.length > 0 && h("div", { class: "card" }, table(columns, lines));
}
