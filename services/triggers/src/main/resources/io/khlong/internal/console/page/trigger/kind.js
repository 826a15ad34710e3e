import { count, duration } from "../lib/format.js";
import { age, flow, level } from "../lib/kinds.js";
import { destroyTrigger, FORM } from "./actions.js";
import { stateOf, triggerView } from "./view.js";

function summary({ numbers }) {
  if (!numbers.enabled || numbers.failing) {
    return stateOf(numbers).toLowerCase();
  }
  if (numbers.lag) {
    return `${duration(numbers.lagAge)} behind`;
  }
  return numbers.skipped ? `${count(numbers.skipped)} skipped` : "up to date";
}

export default {
  title: "Triggers",
  noun: "trigger",
  service: "lambda",
  arnPrefix: "event-source-mapping",
  summary,
  columns: [
    ["State", ({ numbers }) => stateOf(numbers)],
    ["Behind", level("lag")],
    ["Oldest", age("lagAge")],
    ["Delivered", flow("delivered")],
    ["Failed calls", level("failedCalls")],
  ],
  position: 7,
  icon: "M13 3 5 14h6l-1 7 8-11h-6z",
  view: triggerView,
  destroy: destroyTrigger,
  form: FORM,
};
