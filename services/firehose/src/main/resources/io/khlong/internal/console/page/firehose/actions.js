import { deleteDialog } from "../actions/delete.js";
import { NAME } from "../actions/fields.js";
import { anyRole, arnOf } from "../lib/aws.js";
import { plural } from "../lib/format.js";
import { editDialog, formDialog } from "../parts/dialog.js";
import { DATA_FIELDS, dataOf } from "../stream/records.js";
import { describe, firehose } from "./api.js";
import { asUpdate, changedDocument, destinationOf, valuesIn, wholeDocument } from "./document.js";
import { DESTINATIONS, FIELDS, SEARCH } from "./fields.js";

const DESTINATION = { name: "destination", label: "Destination", choices: Object.entries(DESTINATIONS) };

export const FORM = {
  about: "Gathers records into batches for a bucket or a service",
  fields: [
    NAME,
    {
      name: "source",
      label: "Source stream",
      placeholder: "none: records are put",
      half: true,
      api: "KinesisStreamARN",
    },
    { ...DESTINATION, half: true },
    ...FIELDS.filter((field) => !field.rare).map((field) => formField(field)),
    { name: "more", type: "checkbox", isSetting: false, label: "Show prefixes, formats, processing and backup" },
    ...FIELDS.filter((field) => field.rare).map((field) => formField(field, (values) => values.more)),
  ],
  async create({ name, source, destination, ...values }) {
    const KinesisStreamARN = source.startsWith("arn:") ? source : arnOf("kinesis", `stream/${source}`);
    await firehose("CreateDeliveryStream", {
      DeliveryStreamName: name,
      DeliveryStreamType: source ? "KinesisStreamAsSource" : "DirectPut",
      KinesisStreamSourceConfiguration: source && { KinesisStreamARN, RoleARN: anyRole() },
      [`${destination}DestinationConfiguration`]: wholeDocument(destination, values),
    });
    return name;
  },
};

function formField(field, isShown = () => true) {
  const api =
    field.api ?? [...new Set(Object.values(field.paths).map((path) => path.split(".").at(-1)))].filter(Boolean);
  const when = (values) => values.destination in field.paths && isShown(values) && (field.when?.(values) ?? true);
  return { ...field, value: field.usual, api, when };
}

export async function configure(name) {
  const before = destinationOf(await describe(name));
  const values = valuesIn(before);
  const isSearch = SEARCH.includes(before.kind);
  // The API changes neither a search destination's backup, nor the destination from or to such a one.
  const choices = DESTINATION.choices.filter(([kind]) => SEARCH.includes(kind) === isSearch);
  const fields = FIELDS.filter((field) => !isSearch || field.name !== "backup").map((field) => ({
    ...formField(field),
    value: values[field.name] ?? field.usual,
    placeholder: field.type === "password" ? "as it is" : field.placeholder,
  }));

  async function save(changes, all) {
    const description = await describe(name);
    const present = destinationOf(description);
    if (present.kind !== before.kind) {
      throw new Error(`Someone has changed the destination to ${DESTINATIONS[present.kind]}. Open this form again.`);
    }
    const kind = all.destination;
    const document = changes.destination ? wholeDocument(kind, all) : changedDocument(kind, changes, present.document);
    await firehose("UpdateDestination", {
      DeliveryStreamName: name,
      CurrentDeliveryStreamVersionId: description.VersionId,
      DestinationId: present.id,
      [`${kind}DestinationUpdate`]: asUpdate(document),
    });
    // The usual notice repeats each new value.
    return fields.some((field) => field.type === "password" && field.name in changes) ? "Saved." : undefined;
  }
  editDialog({
    title: `Configure ${name}`,
    intro: "Records that are waiting get the new settings too.",
    fields: [{ ...DESTINATION, choices, value: before.kind }, ...fields],
    warn: ({ destination }) => destination && "The old destination's settings are dropped, also those not shown here.",
    save,
  });
}

export function putToFirehose(name) {
  async function submit(values) {
    await firehose("PutRecord", { DeliveryStreamName: name, Record: { Data: await dataOf(values) } });
    return "The record is buffered.";
  }
  formDialog({ title: `Put to ${name}`, fields: DATA_FIELDS, action: "Put", submit });
}

export function destroyFirehose(name) {
  return deleteDialog({
    kind: "firehose",
    name,
    consequence: "The Firehose is deleted, and what it has buffered is not delivered.",
    cautions: ({ buffered }, { writers }) => [
      buffered > 0 && `It holds ${plural(buffered, "record")}, which will be lost.`,
      writers("topic") && `These topics deliver to it, and will fail to: ${writers("topic")}.`,
    ],
    remove: () => firehose("DeleteDeliveryStream", { DeliveryStreamName: name }),
  });
}
