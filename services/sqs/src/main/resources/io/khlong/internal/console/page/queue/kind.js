import { FIFO, NAME, ordered } from "../actions/fields.js";
import { attributesAmong } from "../actions/settings.js";
import { given } from "../lib/aws.js";
import { bytes, count, duration, plural } from "../lib/format.js";
import { age, flow, level } from "../lib/kinds.js";
import { destroy } from "./actions.js";
import { sqs } from "./api.js";
import { FIRST_FIELDS, redrivePolicy } from "./settings.js";
import { queueView } from "./view.js";

export default {
  title: "Queues",
  noun: "queue",
  service: "sqs",
  depth: (numbers) => numbers.ready + numbers.delayed,
  summary: ({ numbers }) =>
    numbers.inFlight
      ? `${count(numbers.inFlight)} in flight`
      : numbers.ready + numbers.delayed
        ? `oldest ${duration(numbers.oldestAge)}`
        : "empty",
  columns: [
    ["Ready", level("ready")],
    ["In flight", level("inFlight")],
    ["Delayed", level("delayed")],
    ["Oldest", age("oldestAge")],
    ["Stored", (node) => bytes(node.numbers.bytes)],
    ["Clients", level("clients")],
    ["Sent", flow("sent")],
    ["Deleted", flow("deleted")],
  ],
  position: 1,
  icon: "M4 7v10M9 7v10M14 7h6v10h-6z",
  view: queueView,
  destroy,
  tiles: ({ total, sum, rate }) => [
    ["Waiting in queues", count(sum("ready")), `${plural(total, "queue")} · oldest ${duration(sum("oldestAge"))}`],
    ["Consumed", rate("deleted"), `${count(sum("inFlight"))} in flight`],
  ],
  form: {
    about: "Holds messages until a receiver deletes them",
    fields: [NAME, ...FIFO, ...FIRST_FIELDS],
    nameOf: (values) => ordered(values, "FifoQueue").name,
    async create(values) {
      const { name, attributes } = ordered(values, "FifoQueue");
      const RedrivePolicy = await redrivePolicy(values.deadLetters, values.receives);
      await sqs("CreateQueue", {
        QueueName: name,
        Attributes: given({ ...attributes, ...attributesAmong(values), RedrivePolicy }),
      });
      return name;
    },
  },
};
