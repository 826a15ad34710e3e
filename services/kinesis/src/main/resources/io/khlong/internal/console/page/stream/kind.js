import { NAME } from "../actions/fields.js";
import { bytes, plural } from "../lib/format.js";
import { age, flow, level } from "../lib/kinds.js";
import { destroyStream } from "./actions.js";
import { kinesis } from "./api.js";
import { streamView } from "./view.js";

export default {
  title: "Streams",
  noun: "stream",
  service: "kinesis",
  summary: (node) => `${flow("incomingRecords")(node)} · ${plural(node.numbers.openShards, "shard")}`,
  columns: [
    ["Shards", level("openShards")],
    ["Stored", (node) => bytes(node.numbers.bytes)],
    ["Put", flow("incomingRecords")],
    ["Read", flow("outgoingRecords")],
    ["Iterator age", age("iteratorAge")],
  ],
  position: 3,
  icon: "M3 7q2.25-2.5 4.5 0T12 7t4.5 0T21 7M3 12q2.25-2.5 4.5 0T12 12t4.5 0 4.5 0M3 17q2.25-2.5 4.5 0T12 17t4.5 0 4.5 0",
  view: streamView,
  destroy: destroyStream,
  tiles: ({ total, rate }) => [["Put to streams", rate("incomingRecords"), plural(total, "stream")]],
  form: {
    about: "Keeps records in order, for any number of readers",
    fields: [
      NAME,
      { name: "shards", type: "number", label: "Shards", min: 1, api: "ShardCount", placeholder: "on demand" },
    ],
    async create({ name, shards }) {
      const size = shards ? { ShardCount: Number(shards) } : { StreamModeDetails: { StreamMode: "ON_DEMAND" } };
      await kinesis("CreateStream", { StreamName: name, ...size });
      return name;
    },
  },
};
