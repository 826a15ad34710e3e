import { go } from "../lib/route.js";
import { confirmDialog } from "../parts/dialog.js";
import { dynamodb } from "./api.js";

export function destroyTable(name) {
  confirmDialog("Delete", name, "The table, its items and its indexes are deleted.", async () => {
    await dynamodb("DeleteTable", { TableName: name });
    go("table");
  });
}
