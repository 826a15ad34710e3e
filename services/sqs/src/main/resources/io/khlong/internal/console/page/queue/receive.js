// A real receive: the messages are hidden from others, and it counts towards the dead-letter queue.

import { h } from "../lib/dom.js";
import { plural } from "../lib/format.js";
import { refreshAll } from "../lib/poll.js";
import { badge, button } from "../parts/controls.js";
import { caution, formDialog, viewDialog } from "../parts/dialog.js";
import { textBlock } from "../parts/payload.js";
import { queueUrl, sqs } from "./api.js";

const HOLD_SECONDS = 30;

export function receive(name) {
  async function submit({ most, seconds }) {
    const { Messages: messages = [] } = await sqs("ReceiveMessage", {
      QueueUrl: queueUrl(name),
      MaxNumberOfMessages: Number(most),
      VisibilityTimeout: seconds && Number(seconds),
      WaitTimeSeconds: 0,
    });
    return messages.length ? show(name, messages) : caution("Nothing was received.");
  }
  formDialog({
    title: `Receive from ${name}`,
    intro: "Unlike looking, this hides the messages from other receivers, and counts as a receive of each.",
    fields: [
      { name: "most", type: "number", label: "At most", value: 1, min: 1, max: 10, required: true, half: true },
      {
        name: "seconds",
        type: "number",
        label: "Hide for",
        unit: "seconds",
        min: 0,
        max: 43_200,
        placeholder: "the queue's timeout",
        half: true,
      },
    ],
    action: "Receive",
    submit,
  });
}

function show(name, messages) {
  viewDialog(
    `Received ${plural(messages.length, "message")}`,
    messages.map((message) => received(name, message)),
  );
}

function received(name, { MessageId, Body, ReceiptHandle }) {
  const call = (operation, input) => sqs(operation, { QueueUrl: queueUrl(name), ReceiptHandle, ...input });
  const hide = (VisibilityTimeout) => call("ChangeMessageVisibility", { VisibilityTimeout });

  /** SQS answers the deletion of a message that has gone with success, but refuses to hide one. */
  async function remove() {
    const isHeld = await hide(HOLD_SECONDS).then(
      () => true,
      (error) => (error.status === 403 ? false : Promise.reject(error)),
    );
    await call("DeleteMessage");
    return isHeld ? "Deleted" : "Deleted, if it was still here";
  }

  const settle = (action, undone) => async () => {
    try {
      tell(badge(await action()));
    } catch (error) {
      if (!/does not exist or is not available|has expired/.test(error.message)) {
        throw error;
      }
      tell(
        badge(undone, "warn"),
        h("span", { class: "muted" }, "Its time ran out, or it has been dead-lettered, moved or deleted."),
      );
    }
  };
  function tell(...outcome) {
    actions.replaceChildren(...outcome);
    actions.focus();
    refreshAll();
  }
  const actions = h(
    "div",
    { class: "actions", role: "status", tabindex: -1 },
    button(
      "Put back",
      settle(() => hide(0).then(() => "Put back"), "Not put back"),
      "small",
    ),
    button("Delete", settle(remove, "Not deleted"), "small danger"),
  );
  return h(
    "div",
    { class: "received" },
    h("div", { class: "between" }, h("code", {}, MessageId), actions),
    textBlock(Body),
  );
}
