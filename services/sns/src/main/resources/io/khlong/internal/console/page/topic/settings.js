// A topic's settings, as fields of a form.

import { attributesAmong, filled, saveInTurn, tagChanges, tagsField } from "../actions/settings.js";
import { arnOf } from "../lib/aws.js";
import { plural } from "../lib/format.js";
import { editDialog } from "../parts/dialog.js";
import { settingsOf, sns } from "./api.js";

const GENERAL = [
  { name: "DisplayName", label: "Display name", placeholder: "none", hint: "The sender of its mails", half: true },
  {
    name: "MaximumMessageSize",
    label: "Largest message",
    type: "number",
    unit: "bytes",
    min: 1024,
    max: 1_048_576,
    cleared: 262_144,
    half: true,
  },
  {
    name: "SignatureVersion",
    label: "Signatures",
    choices: [
      ["1", "SHA-1 (version 1)"],
      ["2", "SHA-256 (version 2)"],
    ],
    half: true,
  },
  { name: "TracingConfig", label: "Tracing", choices: ["PassThrough", "Active"], half: true },
];

const FIFO = [
  {
    heading: "Duplicates and archive",
    name: "ContentBasedDeduplication",
    type: "checkbox",
    label: "Know duplicates by their content",
  },
  {
    name: "FifoThroughputScope",
    label: "Look for duplicates",
    choices: [
      ["Topic", "in the whole topic"],
      ["MessageGroup", "in each group"],
    ],
    half: true,
  },
  // An empty field is no archive, which a number of days cannot say.
  {
    name: "archiveDays",
    label: "Keep an archive for",
    type: "number",
    unit: "days",
    min: 1,
    max: 365,
    cleared: "",
    placeholder: "no archive",
    api: "ArchivePolicy",
    half: true,
  },
];

const DELIVERY = {
  name: "DeliveryPolicy",
  type: "json",
  label: "Delivery policy for HTTP",
  rows: 2,
  placeholder: '{"http": {"defaultHealthyRetryPolicy": {"numRetries": 5}}}',
};

const ACCESS = [
  { heading: "Access", name: "Policy", type: "json", label: "Access policy", rows: 5, required: true },
  { name: "KmsMasterKeyId", label: "KMS key", placeholder: "none" },
];

const DATA_PROTECTION = {
  name: "DataProtectionPolicy",
  type: "json",
  label: "Data protection policy",
  rows: 2,
  placeholder: "none",
};

const SHOW_LOGGING = {
  name: "logging",
  type: "checkbox",
  label: "Show the settings for delivery status logging",
  isSetting: false,
};

const LOGGING = ["HTTP", "SQS", "Lambda", "Firehose", "Application"]
  .flatMap((kind) => [
    { name: `${kind}SuccessFeedbackRoleArn`, label: `${kind}: role for successes`, half: true },
    { name: `${kind}FailureFeedbackRoleArn`, label: `${kind}: role for failures`, half: true },
    {
      name: `${kind}SuccessFeedbackSampleRate`,
      label: `${kind}: successes to sample`,
      type: "number",
      unit: "per cent",
      min: 0,
      max: 100,
      cleared: "",
    },
  ])
  .map((field) => ({ ...field, when: (values) => values.logging }));

export async function configure(name) {
  const arn = arnOf("sns", name);
  const isFifo = name.endsWith(".fifo");
  // What the key may not read is left out of the form.
  const [settings, protection, tags] = await Promise.all([
    settingsOf(name),
    !isFifo &&
      sns("GetDataProtectionPolicy", { ResourceArn: arn }).then(
        (reply) => reply ?? {},
        () => null,
      ),
    sns("ListTagsForResource", { ResourceArn: arn }).then(
      ({ Tags }) => Object.fromEntries((Tags ?? []).map(({ Key, Value }) => [Key, Value])),
      () => null,
    ),
  ]);
  const fields = filled(
    [
      ...GENERAL,
      ...(isFifo ? FIFO : [DELIVERY]),
      ...ACCESS,
      protection && DATA_PROTECTION,
      tagsField(tags),
      SHOW_LOGGING,
      ...LOGGING,
    ],
    { ...settings, ...protection, archiveDays: archiveDaysIn(settings) },
  );

  function save(changes) {
    const labelOf = (field) => fields.find((each) => each.name === field).label;
    const setAttribute = (AttributeName, AttributeValue) => () =>
      sns("SetTopicAttributes", { TopicArn: arn, AttributeName, AttributeValue });
    const { DataProtectionPolicy, ...attributes } = attributesAmong(changes);
    const archive = JSON.stringify({ MessageRetentionPeriod: changes.archiveDays || undefined });
    const { set = [], removed = [] } = "tags" in changes ? tagChanges(tags, changes.tags) : {};
    const members = (prefix, items) =>
      Object.fromEntries(
        items.flatMap((parts, index) =>
          Object.entries(parts).map(([suffix, value]) => [`${prefix}.member.${index + 1}${suffix}`, value]),
        ),
      );
    return saveInTurn([
      ...Object.entries(attributes).map(([attribute, value]) => [labelOf(attribute), setAttribute(attribute, value)]),
      "archiveDays" in changes && ["the archive", setAttribute("ArchivePolicy", archive)],
      DataProtectionPolicy !== undefined && [
        DATA_PROTECTION.label,
        () => sns("PutDataProtectionPolicy", { ResourceArn: arn }, { DataProtectionPolicy }),
      ],
      removed.length && [
        "the removal of tags",
        () =>
          sns(
            "UntagResource",
            { ResourceArn: arn },
            members(
              "TagKeys",
              removed.map((key) => ({ "": key })),
            ),
          ),
      ],
      set.length && [
        "tags",
        () =>
          sns(
            "TagResource",
            { ResourceArn: arn },
            members(
              "Tags",
              set.map(([key, value]) => ({ ".Key": key, ".Value": value })),
            ),
          ),
      ],
    ]);
  }

  const warn = async (changes) => [
    "archiveDays" in changes &&
      archiveWarning(Number(archiveDaysIn(await settingsOf(name)) ?? 0), Number(changes.archiveDays)),
    changes.FifoThroughputScope === "MessageGroup" && "A topic that looks for duplicates in each group cannot go back.",
  ];
  editDialog({ title: `Configure ${name}`, fields, warn, save });
}

function archiveDaysIn(settings) {
  return JSON.parse(settings.ArchivePolicy ?? "{}").MessageRetentionPeriod;
}

function archiveWarning(days, newDays) {
  const doomed = newDays ? `archived message older than ${plural(newDays, "day")}` : "message in the archive";
  return newDays < days && `This deletes every ${doomed}, at once and for good.`;
}
