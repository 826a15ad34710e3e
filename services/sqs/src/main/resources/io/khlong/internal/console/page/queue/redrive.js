// SQS's move tasks, which empty a dead-letter queue in the background.

import { arnOf, queueArn } from "../lib/aws.js";
import { count, plural, time } from "../lib/format.js";
import { refreshAll, watch } from "../lib/poll.js";
import { badge, button, resourceLink } from "../parts/controls.js";
import { caution, formDialog } from "../parts/dialog.js";
import { empty, live, table } from "../parts/table.js";
import { peersOf, sqs } from "./api.js";

const REASONS = {
  CouldNotDetermineMessageSource: "A message is no dead letter, so it has no queue to go back to. Name a queue.",
  "AWS.SimpleQueueService.NonExistentQueue": "The queue that a message was to go to does not exist.",
};

const reasonOf = ({ FailureReason }) => REASONS[FailureReason] ?? FailureReason;
const movedBy = (task) => task.ApproximateNumberOfMessagesMoved ?? 0;
const progressOf = (task) => `${count(movedBy(task))} of ${count(task.ApproximateNumberOfMessagesToMove ?? 0)}`;

async function tasksOf(name) {
  return (await sqs("ListMessageMoveTasks", { SourceArn: arnOf("sqs", name), MaxResults: 10 })).Results ?? [];
}

export async function redrive(name) {
  async function submit({ destination, rate }) {
    await sqs("StartMessageMoveTask", {
      SourceArn: arnOf("sqs", name),
      DestinationArn: destination && queueArn(destination),
      MaxNumberOfMessagesPerSecond: rate && Number(rate),
    });
    const [task] = await watch(
      () => tasksOf(name),
      ([newest]) => newest.Status !== "RUNNING",
    ).catch(() => []);
    switch (task?.Status) {
      case undefined:
        return caution("The redrive was accepted, but how it is going cannot be seen.");
      case "FAILED":
        throw new Error(`The redrive failed after ${progressOf(task)} messages. ${reasonOf(task)}`);
      case "COMPLETED":
        return movedBy(task)
          ? `Redrove ${plural(movedBy(task), "message")}.`
          : caution("No message was ready, so none was moved.");
      default:
        return {
          text: `The redrive is ${task.Status.toLowerCase()}, and has moved ${progressOf(task)}. See Redrives.`,
          tone: "info",
        };
    }
  }
  formDialog({
    title: `Redrive ${name}`,
    intro: "Moves the ready messages out of this dead-letter queue, to be tried again.",
    fields: [
      {
        name: "destination",
        label: "To the queue",
        placeholder: "that each came from",
        suggestions: await peersOf(name),
        api: "DestinationArn",
        half: true,
      },
      {
        name: "rate",
        type: "number",
        label: "Messages a second",
        min: 1,
        max: 500,
        placeholder: "the most",
        half: true,
      },
    ],
    action: "Redrive",
    submit,
  });
}

export function redrivesPanel(name, signal) {
  const cancel = (task) => () => sqs("CancelMessageMoveTask", { TaskHandle: task.TaskHandle }).then(refreshAll);
  const columns = [
    [
      "Status",
      (task) => [badge(task.Status.toLowerCase(), task.FailureReason ? "bad" : "quiet"), " ", reasonOf(task)],
      "roomy",
    ],
    ["Started", (task) => time(task.StartedTimestamp)],
    ["To", (task) => (task.DestinationArn ? resourceLink(task.DestinationArn) : "each message's source"), "roomy"],
    ["Moved", progressOf, "unbroken"],
    ["", (task) => task.TaskHandle && button("Cancel", cancel(task), "small"), "number"],
  ];
  const draw = (tasks) =>
    tasks.length
      ? table(columns, tasks)
      : empty("No redrives", "A redrive moves dead letters back to the queue that they came from.");
  return live(signal, () => tasksOf(name), draw).element;
}
