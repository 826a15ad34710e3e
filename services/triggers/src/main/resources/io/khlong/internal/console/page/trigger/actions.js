import { deleteDialog } from "../actions/delete.js";
import { arnOf } from "../lib/aws.js";
import { plural } from "../lib/format.js";
import { editDialog, formDialog } from "../parts/dialog.js";
import { FieldError } from "../parts/form.js";
import { lambda } from "./api.js";

const ofStreams = ({ kind }) => kind === "stream";
const number = (name, label, min, max, more) => ({
  name,
  type: "number",
  label,
  min,
  max,
  half: true,
  required: false,
  ...more,
});
const orNoLimit = (text) => Number(text || -1);
const ifLimited = (value) => (value >= 0 ? value : "");

/** Each is named as in the API. `write` makes the API's value of the field's, and `read` does the reverse. */
const SETTINGS = [
  number("BatchSize", "Batch of up to", 1, 10_000, { placeholder: "10, or 100 for a stream" }),
  number("MaximumBatchingWindowInSeconds", "Wait for a full batch", 0, 300, { unit: "seconds", cleared: 0 }),
  number("ScalingConfig", "Most calls at once", 2, 1000, {
    placeholder: "the usual",
    api: "MaximumConcurrency",
    when: ({ kind }) => kind === "queue",
    read: (config) => config.MaximumConcurrency,
    write: (most) => (most ? { MaximumConcurrency: Number(most) } : {}),
  }),
  ...[
    number("ParallelizationFactor", "Calls at once for each shard", 1, 10, { cleared: 1 }),
    number("MaximumRetryAttempts", "Skip after", 0, 10_000, {
      unit: "retries",
      placeholder: "never",
      read: ifLimited,
      write: orNoLimit,
    }),
    number("MaximumRecordAgeInSeconds", "Skip when older than", 60, 604_800, {
      unit: "seconds",
      placeholder: "never",
      read: ifLimited,
      write: orNoLimit,
    }),
    {
      name: "DestinationConfig",
      label: "Report what is skipped to",
      placeholder: "the ARN of a queue, topic or bucket",
      api: "OnFailure",
      read: (config) => config.OnFailure?.Destination,
      write: (Destination) => ({ OnFailure: Destination ? { Destination } : {} }),
    },
    { name: "BisectBatchOnFunctionError", type: "checkbox", label: "Halve a batch that fails" },
  ].map((field) => ({ ...field, when: ofStreams })),
  {
    name: "FunctionResponseTypes",
    type: "checkbox",
    label: "The function reports which records failed",
    read: (types) => types.length > 0,
    write: (reports) => (reports ? ["ReportBatchItemFailures"] : []),
  },
  {
    name: "FilterCriteria",
    type: "textarea",
    label: "Filters",
    rows: 2,
    placeholder: '{"body": {"kind": ["paid"]}}',
    hint: "One JSON pattern to a line. A record passes if any matches.",
    read: ({ Filters = [] }) => Filters.map(({ Pattern }) => Pattern.replace(/\s*\n\s*/g, " ")).join("\n"),
    write: (text) => ({
      Filters: text
        .split("\n")
        .filter((line) => line.trim())
        .map((Pattern) => ({ Pattern })),
    }),
  },
];

const FUNCTION = {
  name: "FunctionName",
  label: "Function",
  hint: "The server's --lambda-endpoint or --lambda-function says where it is.",
};

function membersOf(values) {
  const given = SETTINGS.filter(({ name }) => name in values);
  const plain = (value) => (typeof value === "string" ? value && Number(value) : value);
  return {
    FunctionName: values.FunctionName,
    ...Object.fromEntries(given.map(({ name, write = plain }) => [name, write(values[name])])),
  };
}

function filterWarning({ FilterCriteria }, { kind }) {
  return FilterCriteria?.trim() && kind === "queue" && "A message that matches no filter is deleted from the queue.";
}

export const FORM = {
  about: "Pushes a queue or a stream to a function",
  fields: [
    {
      name: "kind",
      label: "Read from",
      choices: [
        ["queue", "A queue"],
        ["stream", "A stream"],
      ],
      half: true,
    },
    { name: "source", label: "Its name or ARN", required: true, half: true, api: "EventSourceArn" },
    { ...FUNCTION, required: true },
    {
      name: "StartingPosition",
      label: "Start at",
      choices: [
        ["LATEST", "Records put from now on"],
        ["TRIM_HORIZON", "The oldest record"],
      ],
      half: true,
      when: ofStreams,
    },
    ...SETTINGS,
  ],
  warn: (values) => filterWarning(values, values),
  async create({ kind, source, StartingPosition, ...values }) {
    const byName = kind === "queue" ? arnOf("sqs", source) : arnOf("kinesis", `stream/${source}`);
    const EventSourceArn = source.startsWith("arn:") ? source : byName;
    return (await lambda("CreateEventSourceMapping", { EventSourceArn, StartingPosition, ...membersOf(values) })).UUID;
  },
};

export async function configure(name, title) {
  const trigger = await lambda("GetEventSourceMapping", { UUID: name });
  const source = { kind: trigger.StartingPosition ? "stream" : "queue" };
  const fields = SETTINGS.filter((field) => field.when?.(source) ?? true).map(
    ({ when, read = (value) => value, ...field }) => ({
      ...field,
      required: field.name === "BatchSize",
      value: trigger[field.name] == null ? undefined : read(trigger[field.name]),
    }),
  );
  async function save(changes) {
    if (changes.FunctionName === "") {
      throw new FieldError("FunctionName", "Function cannot be empty.");
    }
    await lambda("UpdateEventSourceMapping", { UUID: name, ...membersOf(changes) });
  }
  const target = {
    ...FUNCTION,
    value: trigger.FunctionArn?.replace(arnOf("lambda", "function:"), ""),
    placeholder: "none: it calls a URL",
  };
  editDialog({
    title: `Configure ${title}`,
    fields: [target, ...fields],
    warn: (changes) => filterWarning(changes, source),
    save,
  });
}

export function switchTrigger(name, title, enabled) {
  const action = enabled ? "Enable" : "Disable";
  async function submit() {
    await lambda("UpdateEventSourceMapping", { UUID: name, Enabled: enabled });
    return enabled ? "The trigger is enabled." : "The trigger is disabled. Its source keeps what arrives.";
  }
  formDialog({ title: `${action} ${title}?`, action, submit });
}

export function destroyTrigger(name, title) {
  return deleteDialog({
    kind: "trigger",
    name,
    title,
    consequence: "The trigger and its checkpoints are deleted. Its source is not.",
    cautions: ({ lag }) => [lag > 0 && `It has yet to deliver ${plural(lag, "record")}.`],
    remove: () => lambda("DeleteEventSourceMapping", { UUID: name }),
  });
}
