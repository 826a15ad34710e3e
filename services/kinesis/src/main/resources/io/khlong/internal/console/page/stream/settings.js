// Changes a stream's settings, each of which has an operation of its own.

import { saveInTurn, tagChanges, tagsField } from "../actions/settings.js";
import { editDialog } from "../parts/dialog.js";
import { describe, kinesis } from "./api.js";

/** How each field is saved, given its value and the stream as it is now. */
const SAVES = {
  mode: (StreamMode, { StreamARN }) => kinesis("UpdateStreamMode", { StreamARN, StreamModeDetails: { StreamMode } }),
  hours: (hours, { StreamARN, RetentionPeriodHours }) =>
    kinesis(`${hours < RetentionPeriodHours ? "Decrease" : "Increase"}StreamRetentionPeriod`, {
      StreamARN,
      RetentionPeriodHours: Number(hours),
    }),
  size: (size, { StreamARN }) => kinesis("UpdateMaxRecordSize", { StreamARN, MaxRecordSizeInKiB: Number(size) }),
  spread: (RecordDistributionStrategy, { StreamARN }) =>
    kinesis("UpdateStreamRecordDistributionStrategy", { StreamARN, RecordDistributionStrategy }),
  warm: (warm, { StreamARN }) =>
    kinesis("UpdateStreamWarmThroughput", { StreamARN, WarmThroughputMiBps: Number(warm) }),
  key: (key, { StreamARN, KeyId }) =>
    kinesis(`${key ? "Start" : "Stop"}StreamEncryption`, { StreamARN, EncryptionType: "KMS", KeyId: key || KeyId }),
  policy: (Policy, { StreamARN }) =>
    kinesis(`${Policy ? "Put" : "Delete"}ResourcePolicy`, { ResourceARN: StreamARN, Policy }),
  async tags({ set, removed }, { StreamARN }) {
    if (removed.length) {
      await kinesis("RemoveTagsFromStream", { StreamARN, TagKeys: removed });
    }
    if (set.length) {
      await kinesis("AddTagsToStream", { StreamARN, Tags: Object.fromEntries(set) });
    }
  },
};

export async function configure(name) {
  const stream = await describe(name);
  // A key that may not read the policy or the tags can still change the rest.
  const policy = await kinesis("GetResourcePolicy", { ResourceARN: stream.StreamARN }).catch(() => null);
  const tags = await kinesis("ListTagsForResource", { ResourceARN: stream.StreamARN }).then(
    ({ Tags }) => Object.fromEntries(Tags.map(({ Key, Value = "" }) => [Key, Value])),
    () => null,
  );
  const fields = [...fieldsOf(stream, policy), tagsField(tags)].filter(Boolean);

  async function warn({ hours, spread }) {
    const present = hours && (await describe(name)).RetentionPeriodHours;
    return [
      hours &&
        hours < present &&
        `Retention falls from ${present} to ${hours} hours. Older records are deleted for good.`,
      spread === "AUTO" && "Records with one partition key will no longer keep their order.",
    ];
  }
  async function save(changes) {
    const present = await describe(name);
    const changed = fields.filter((field) => field.name in changes);
    const tagged = "tags" in changes && tagChanges(tags, changes.tags);
    const step = ({ name: setting, label }) => [
      label,
      () => SAVES[setting](setting === "tags" ? tagged : changes[setting], present),
    ];
    await saveInTurn(changed.map(step));
  }
  editDialog({ title: `Configure ${name}`, fields, warn, save });
}

function fieldsOf(stream, policy) {
  const number = (name, label, unit, min, max, value) => ({
    name,
    type: "number",
    label,
    unit,
    min,
    max,
    value,
    half: true,
  });
  const choice = (name, label, value, choices) => ({ name, label, value, choices, half: true });
  return [
    choice("mode", "Capacity", stream.StreamModeDetails.StreamMode, [
      ["PROVISIONED", "Provisioned"],
      ["ON_DEMAND", "On demand"],
    ]),
    number("hours", "Keep records for", "hours", 24, 8760, stream.RetentionPeriodHours),
    number("size", "Largest record", "KiB", 1024, 10_240, stream.MaxRecordSizeInKiB),
    choice("spread", "Records go to shards", stream.RecordDistributionStrategy ?? "USER_PARTITION_KEY", [
      ["USER_PARTITION_KEY", "By partition key"],
      ["AUTO", "In turn"],
    ]),
    {
      ...number("warm", "Warm throughput", "MiB/s", 0, null, stream.WarmThroughput?.TargetMiBps ?? 0),
      when: ({ mode }) => mode === "ON_DEMAND",
    },
    {
      name: "key",
      label: "KMS key",
      value: stream.KeyId,
      placeholder: "none",
      hint: "Only the server's key file encrypts anything.",
      half: true,
    },
    policy && {
      name: "policy",
      type: "json",
      label: "Policy",
      value: policy.Policy === "{}" ? "" : policy.Policy,
      placeholder: "none",
    },
  ];
}
