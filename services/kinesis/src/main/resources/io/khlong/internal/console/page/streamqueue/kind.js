import { count, plural } from "../lib/format.js";
import { flow, level } from "../lib/kinds.js";
import { FORM } from "./actions.js";
import { queueView } from "./view.js";

export default {
  title: "Kinesis queues",
  noun: "Kinesis queue",
  depth: (numbers) => numbers.visible,
  summary: ({ numbers }) =>
    numbers.deadLetters
      ? plural(numbers.deadLetters, "dead letter")
      : numbers.inFlight
        ? `${count(numbers.inFlight)} in flight`
        : "Kinesis queue",
  columns: [
    ["Visible", level("visible")],
    ["In flight", level("inFlight")],
    ["Dead letters", level("deadLetters")],
    ["Acknowledged", flow("acknowledged")],
    ["Expired", level("expired")],
  ],
  position: 3.5,
  icon: "M3 8q2-2.5 4 0t4 0M3 16q2-2.5 4 0t4 0M14 7h6v10h-6z",
  view: queueView,
  form: FORM,
};
