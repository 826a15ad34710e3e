import { unchecked } from "../actions/in-use.js";
import { plural } from "../lib/format.js";
import { go } from "../lib/route.js";
import { confirmDialog } from "../parts/dialog.js";
import { describe, dynamodb } from "./api.js";
import { isLeaseTable, leasesIn } from "./leases.js";

export async function destroyTable(name) {
  async function submit() {
    await dynamodb("DeleteTable", { TableName: name });
    go("table");
  }
  const cautions = await cautionsFor(name).catch(unchecked);
  confirmDialog("Delete", name, "The table, its items and its indexes are deleted.", submit, cautions);
}

async function cautionsFor(name) {
  const { leases } = isLeaseTable(await describe(name)) ? await leasesIn(name) : { leases: [] };
  const workers = new Set(leases.map((lease) => lease.owner).filter(Boolean));
  const held = `It holds ${plural(leases.length, "lease")} of a KCL application, with ${plural(workers.size, "worker")}.`;
  return leases.length ? [`${held} Without its checkpoints, the application reads records again or skips them.`] : [];
}
