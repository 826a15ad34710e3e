import { go } from "../lib/route.js";
import { confirmDialog, formDialog } from "../parts/dialog.js";
import { lambda } from "./api.js";

export function switchTrigger(name, enabled) {
  const action = enabled ? "Enable" : "Disable";
  async function submit() {
    await lambda("UpdateEventSourceMapping", { UUID: name, Enabled: enabled });
    return enabled ? "The trigger is enabled." : "The trigger is disabled. Its source keeps what arrives.";
  }
  formDialog({ title: `${action} ${name}`, fields: [], action, submit });
}

export function destroyTrigger(name) {
  confirmDialog("Delete", name, "The trigger and its checkpoints are deleted. Its source is not.", async () => {
    await lambda("DeleteEventSourceMapping", { UUID: name });
    go("trigger");
  });
}
