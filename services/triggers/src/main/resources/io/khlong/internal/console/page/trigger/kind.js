import { duration } from "../lib/format.js";
import { age, flow, level } from "../lib/kinds.js";
import { destroyTrigger } from "./actions.js";
import { stateOf, triggerView } from "./view.js";

export default {
  title: "Triggers",
  noun: "trigger",
  service: "lambda",
  arnPrefix: "event-source-mapping",
  summary: ({ numbers }) => (!numbers.enabled ? "disabled" : numbers.lag ? `${duration(numbers.lagAge)} behind` : "up to date"),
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
};
