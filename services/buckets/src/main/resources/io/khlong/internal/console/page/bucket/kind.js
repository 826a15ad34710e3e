import { NAME } from "../actions/fields.js";
import { bytes, plural } from "../lib/format.js";
import { flow, level } from "../lib/kinds.js";
import { createBucket, destroyBucket } from "./actions.js";
import { bucketView } from "./view.js";

export default {
  title: "Buckets",
  noun: "bucket",
  service: "s3",
  summary: (node) => plural(node.numbers.objects, "object"),
  columns: [
    ["Objects", level("objects")],
    ["Size", (node) => bytes(node.numbers.bytes)],
    ["Written", flow("written")],
    ["Events", flow("notified")],
  ],
  position: 5,
  icon: "M4 7q8-4 16 0-8 4-16 0zM4 7l2.5 12q5.5 2.5 11 0L20 7",
  view: bucketView,
  destroy: destroyBucket,
  form: {
    about: "Holds large payloads and what Firehoses deliver",
    fields: [{ ...NAME, hint: "3 to 63 lower-case letters, digits, dots and hyphens" }],
    create: createBucket,
  },
};
