import { bytes, count, duration } from "../lib/format.js";
import { age, flow, level } from "../lib/kinds.js";
import { destroyFirehose, FORM } from "./actions.js";
import { firehoseView } from "./view.js";

/** The counters start afresh with the server, so they cannot tell that everything was delivered. */
function summary({ numbers, trouble }) {
  if (numbers.errors) {
    return `${count(numbers.errors)} to error output`;
  }
  if (numbers.buffered) {
    return `oldest ${duration(numbers.freshness)}`;
  }
  return trouble ? "in trouble" : numbers.delivered ? `${count(numbers.delivered)} delivered` : "nothing waiting";
}

export default {
  title: "Firehoses",
  noun: "Firehose",
  service: "firehose",
  depth: (numbers) => numbers.buffered,
  summary,
  columns: [
    ["Buffered", level("buffered")],
    ["Size", (node) => bytes(node.numbers.bytes)],
    ["Oldest", age("freshness")],
    ["Incoming", flow("incomingRecords")],
    ["Delivered", level("delivered")],
    ["To error output", level("errors")],
    ["Failed attempts", level("failed")],
  ],
  position: 4,
  icon: "M4 5h16l-6 8v5l-4 2v-7z",
  view: firehoseView,
  destroy: destroyFirehose,
  tiles: ({ sum }) => (sum("errors") ? [["To error output", count(sum("errors")), "records of Firehoses", "bad"]] : []),
  form: FORM,
};
