import { deleteDialog } from "../actions/delete.js";
import { plural } from "../lib/format.js";
import { describe, dynamodb } from "./api.js";
import { isLeaseTable, leasesIn } from "./leases.js";

export function destroyTable(name) {
  return deleteDialog({
    kind: "table",
    name,
    consequence: "The table, its items and its indexes are deleted.",
    cautions: () => cautionsFor(name),
    remove: () => dynamodb("DeleteTable", { TableName: name }),
  });
}

async function cautionsFor(name) {
  const { leases } = isLeaseTable(await describe(name)) ? await leasesIn(name) : { leases: [] };
  const workers = new Set(leases.map((lease) => lease.owner).filter(Boolean));
  const held = `It holds ${plural(leases.length, "lease")} of a KCL application, with ${plural(workers.size, "worker")}.`;
  return leases.length ? [`${held} Without its checkpoints, the application reads records again or skips them.`] : [];
}
