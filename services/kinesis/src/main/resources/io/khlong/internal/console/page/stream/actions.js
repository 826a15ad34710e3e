import { deleteDialog } from "../actions/delete.js";
import { plural } from "../lib/format.js";
import { caution, formDialog } from "../parts/dialog.js";
import { FieldError } from "../parts/form.js";
import { describe, kinesis } from "./api.js";
import { DATA_FIELDS, dataOf } from "./records.js";

export async function putToStream(name) {
  const isByKey = (await describe(name)).RecordDistributionStrategy !== "AUTO";
  async function submit(values) {
    const { ShardId } = await kinesis("PutRecord", {
      StreamName: name,
      Data: await dataOf(values),
      PartitionKey: values.key,
    });
    return `Put to ${ShardId}.`;
  }
  const key = { name: "key", label: "Partition key", required: isByKey, api: "PartitionKey" };
  formDialog({ title: `Put to ${name}`, fields: [...DATA_FIELDS, key], action: "Put", submit });
}

export function reshard(name, open) {
  async function submit({ shards }) {
    const { CurrentShardCount, TargetShardCount } = await kinesis("UpdateShardCount", {
      StreamName: name,
      TargetShardCount: Number(shards),
      ScalingType: "UNIFORM_SCALING",
    });
    return CurrentShardCount === TargetShardCount
      ? caution(`It already had ${plural(TargetShardCount, "open shard")}.`)
      : outcome(name);
  }
  const shards = {
    name: "shards",
    type: "number",
    label: "Open shards",
    value: open,
    min: 1,
    required: true,
    api: "TargetShardCount",
  };
  const intro = "The hash keys are shared out evenly. To choose the shards, split or merge them in the list.";
  formDialog({ title: `Reshard ${name}`, intro, fields: [shards], action: "Reshard", submit });
}

export function split(name, shard) {
  const [first, last] = [BigInt(shard.firstKey), BigInt(shard.lastKey)];
  async function submit({ key }) {
    if (!/^\d+$/.test(key) || BigInt(key) <= first || BigInt(key) > last) {
      throw new FieldError("key", `The hash key must be a whole number from ${first + 1n} to ${last}.`);
    }
    await kinesis("SplitShard", { StreamName: name, ShardToSplit: shard.id, NewStartingHashKey: String(BigInt(key)) });
    return outcome(name);
  }
  const label = "First hash key of the upper shard";
  const hint = "As given, it is the middle of the shard.";
  formDialog({
    title: `Split ${shard.id}`,
    intro: "It closes and keeps its records. Two new shards take its hash keys.",
    fields: [
      { name: "key", label, hint, value: String((first + last + 1n) / 2n), required: true, api: "NewStartingHashKey" },
    ],
    action: "Split",
    submit,
  });
}

/** Only open shards whose hash keys adjoin can merge. */
export function neighboursOf(shard, open) {
  const adjoins = (lower, upper) => BigInt(lower.lastKey) + 1n === BigInt(upper.firstKey);
  return open.filter((other) => adjoins(shard, other) || adjoins(other, shard));
}

export function merge(name, shard, neighbours) {
  async function submit({ other }) {
    await kinesis("MergeShards", { StreamName: name, ShardToMerge: shard.id, AdjacentShardToMerge: other });
    return outcome(name);
  }
  formDialog({
    title: `Merge ${shard.id}`,
    intro: "Both close and keep their records. One new shard takes their hash keys.",
    fields: [{ name: "other", label: "With its neighbour", choices: neighbours.map((each) => each.id) }],
    action: "Merge",
    submit,
  });
}

async function outcome(name) {
  const { StreamStatus, OpenShardCount } = await describe(name);
  return StreamStatus === "ACTIVE"
    ? `The stream now has ${plural(OpenShardCount, "open shard")}.`
    : "The stream is being updated.";
}

export function destroyStream(name) {
  return deleteDialog({
    kind: "stream",
    name,
    consequence: "The stream, its records and its consumers are deleted.",
    cautions: ({ iteratorAge }, { readers }) => [
      readers("streamqueue") && `Its queues must be deleted first: ${readers("streamqueue")}.`,
      readers("firehose") && `These Firehoses read it, and will get nothing more: ${readers("firehose")}.`,
      readers("trigger") && `These triggers read it, and will fail: ${readers("trigger")}.`,
      readers("table") && `These KCL applications have checkpoints in it: ${readers("table")}.`,
      readers("consumer:") && `These consumers are deleted with it: ${readers("consumer:")}.`,
      iteratorAge != null && "A client has been reading it lately.",
    ],
    remove: () => kinesis("DeleteStream", { StreamName: name, EnforceConsumerDeletion: true }),
  });
}
