import { FIFO, NAME, ordered } from "../actions/fields.js";
import { plural } from "../lib/format.js";
import { flow, level } from "../lib/kinds.js";
import { destroy } from "./actions.js";
import { numbered, sns } from "./api.js";
import { outboxView } from "./outbox.js";
import { topicView } from "./view.js";

export default {
  title: "Topics",
  noun: "topic",
  service: "sns",
  summary: (node) => `${flow("published")(node)} · ${plural(node.numbers.confirmed, "subscriber")}`,
  columns: [
    ["Subscribers", level("confirmed")],
    ["Published", flow("published")],
    ["Delivered", flow("delivered")],
    ["Filtered out", level("filteredOut")],
    ["Failed", level("failed")],
  ],
  position: 2,
  icon: "M4 12h6M10 12l9-6M10 12h10M10 12l9 6",
  view: topicView,
  destroy,
  tiles: ({ total, rate }) => [["Published", rate("published"), plural(total, "topic")]],
  sections: { outbox: { title: "Outbox", icon: "mail", view: outboxView } },
  form: {
    about: "Sends each message to every subscriber that wants it",
    fields: [NAME, ...FIFO],
    nameOf: (values) => ordered(values, "FifoTopic").name,
    async create(values) {
      const { name, attributes } = ordered(values, "FifoTopic");
      await sns("CreateTopic", { Name: name, ...numbered("Attributes", attributes) });
      return name;
    },
  },
};
