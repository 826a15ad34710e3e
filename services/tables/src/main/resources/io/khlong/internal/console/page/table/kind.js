import { NAME } from "../actions/fields.js";
import { bytes, plural } from "../lib/format.js";
import { flow, level } from "../lib/kinds.js";
import { destroyTable } from "./actions.js";
import { dynamodb } from "./api.js";
import { tableView } from "./view.js";

export default {
  title: "Tables",
  noun: "table",
  service: "dynamodb",
  summary: (node) => plural(node.numbers.items, "item"),
  columns: [
    ["Items", level("items")],
    ["Size", (node) => bytes(node.numbers.bytes)],
    ["Read", flow("read")],
    ["Written", flow("written")],
  ],
  position: 6,
  icon: "M4 5h16v14H4zM4 10h16M4 14.5h16M10 10v9",
  view: tableView,
  destroy: destroyTable,
  form: {
    about: "Keeps consumers' leases, checkpoints and locks",
    fields: [
      NAME,
      { name: "partitionKey", label: "Partition key (a string)", required: true },
      { name: "sortKey", label: "Sort key (a string)", placeholder: "none" },
    ],
    async create({ name, partitionKey, sortKey }) {
      const keys = [partitionKey, sortKey].filter(Boolean);
      await dynamodb("CreateTable", {
        TableName: name,
        BillingMode: "PAY_PER_REQUEST",
        KeySchema: keys.map((key, i) => ({ AttributeName: key, KeyType: i === 0 ? "HASH" : "RANGE" })),
        AttributeDefinitions: keys.map((key) => ({ AttributeName: key, AttributeType: "S" })),
      });
      return name;
    },
  },
};
