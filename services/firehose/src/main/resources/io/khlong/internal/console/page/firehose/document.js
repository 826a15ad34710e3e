// Turns a destination's description into the values of a form, and those into the API's documents.

import { anyRole, arnOf } from "../lib/aws.js";
import { FieldError } from "../parts/form.js";
import { DESTINATIONS, FIELDS } from "./fields.js";

const CONVERSION = "DataFormatConversionConfiguration";

/** The processors that have a field of their own, with the parameter that it holds. */
const PROCESSORS = {
  lambda: ["Lambda", "LambdaArn"],
  query: ["MetadataExtraction", "MetadataExtractionQuery"],
  newline: ["AppendDelimiterToRecord"],
};

/** An update must repeat these members of a part that it changes. */
const COMPANIONS = {
  BufferingHints: ["SizeInMBs", "IntervalInSeconds"],
  EndpointConfiguration: ["Url"],
  CopyCommand: ["DataTableName"],
};

/** The kind of a Firehose's destination, and its document in the words of a creation. */
export function destinationOf({ Destinations: [all] }) {
  const kind = Object.keys(DESTINATIONS).find((each) => all[`${each}DestinationDescription`]);
  const { S3DestinationDescription, S3BackupDescription, ...own } = all[`${kind}DestinationDescription`];
  const document = { ...own, S3Configuration: S3DestinationDescription, S3BackupConfiguration: S3BackupDescription };
  return { kind, id: all.DestinationId, document };
}

export function valuesIn({ kind, document }) {
  const values = {};
  for (const { name, paths, type, read = (value) => value } of FIELDS) {
    const value = paths[kind] && paths[kind].split(".").reduce((part, member) => part?.[member], document);
    if (value != null && value !== "" && type !== "password") {
      values[name] = read(value);
    }
  }
  const processors = processorsIn(document);
  for (const [name, [type, parameter]] of Object.entries(PROCESSORS)) {
    const own = processors.find((each) => each.Type === type);
    values[name] = parameter
      ? own?.Parameters.find((each) => each.ParameterName === parameter)?.ParameterValue
      : Boolean(own);
  }
  const others = processors.filter((each) => !hasField(each));
  values.processors = others.length ? JSON.stringify(others) : "";
  if (document[CONVERSION]?.Enabled) {
    const { SchemaConfiguration: table, OutputFormatConfiguration: output } = document[CONVERSION];
    values.format = Object.keys(output.Serializer)[0];
    values.schema = `${table.DatabaseName}.${table.TableName}`;
  }
  return values;
}

/** The whole document of a destination that is new. */
export function wholeDocument(kind, values) {
  const document = changedDocument(kind, Object.fromEntries(Object.entries(values).filter(([, value]) => value)), {});
  for (const part of [document, document.S3Configuration].filter(Boolean)) {
    part.RoleARN = anyRole();
  }
  if (kind === "Splunk") {
    delete document.RoleARN;
  }
  if (/!\{partitionKeyFrom/.test(document.Prefix ?? "")) {
    document.DynamicPartitioningConfiguration = { Enabled: true };
  }
  return document;
}

/** What has changed, and no more than the API needs beside that, which is taken from the `present` document. */
export function changedDocument(kind, changes, present) {
  const document = {};
  for (const { name, paths, type, write = (value) => value } of FIELDS) {
    if (name in changes && paths[kind]) {
      put(
        document,
        present,
        paths[kind].split("."),
        type === "number" ? Number(changes[name]) : write(changes[name], kind),
      );
    }
  }
  if (changes.backupBucket === "") {
    throw new FieldError("backupBucket", "A backup cannot be turned off once it is on.");
  }
  if (changes.backupBucket) {
    document.S3BackupMode = "Enabled";
    document.S3BackupConfiguration.RoleARN = present.S3BackupConfiguration?.RoleARN ?? anyRole();
  }
  if (["processors", ...Object.keys(PROCESSORS)].some((name) => name in changes)) {
    const Processors = changedProcessors(changes, processorsIn(present));
    document.ProcessingConfiguration = { Enabled: Processors.length > 0, Processors };
  }
  if ("format" in changes || "schema" in changes) {
    document[CONVERSION] = changedConversion(changes, present[CONVERSION]);
  }
  return document;
}

export function asUpdate({ S3Configuration, S3BackupConfiguration, ...own }) {
  return { ...own, S3Update: S3Configuration, S3BackupUpdate: S3BackupConfiguration };
}

function put(document, present, [member, ...rest], value) {
  if (rest.length) {
    document[member] ??= Object.fromEntries(
      (COMPANIONS[member] ?? []).map((each) => [each, present?.[member]?.[each]]),
    );
    put(document[member], present?.[member], rest, value);
  } else {
    document[member] = value;
  }
}

function processorsIn({ ProcessingConfiguration: processing }) {
  return processing?.Enabled === false ? [] : (processing?.Processors ?? []);
}

function hasField(processor) {
  return Object.values(PROCESSORS).some(([type]) => type === processor.Type);
}

function changedProcessors(changes, present) {
  const others =
    "processors" in changes ? JSON.parse(changes.processors || "[]") : present.filter((each) => !hasField(each));
  if (!Array.isArray(others)) {
    throw new FieldError("processors", "The other processors must be a JSON array.");
  }
  const own = Object.entries(PROCESSORS).flatMap(([name, [Type, ParameterName]]) => {
    const before = present.find((each) => each.Type === Type);
    const value = changes[name];
    if (!value) {
      return name in changes ? [] : (before ?? []);
    }
    const ParameterValue =
      name === "lambda" && !value.startsWith("arn:") ? arnOf("lambda", `function:${value}`) : value;
    const kept = before?.Parameters?.filter((each) => each.ParameterName !== ParameterName) ?? [];
    return { Type, Parameters: ParameterName && [...kept, { ParameterName, ParameterValue }] };
  });
  return [...others, ...own];
}

function changedConversion({ format, schema }, present) {
  if (format === "") {
    return { Enabled: false };
  }
  const [, DatabaseName, TableName] = schema?.match(/^([^.]+)\.(.+)$/) ?? [];
  if (schema && !TableName) {
    throw new FieldError("schema", "Name the table with its database, as in shop.orders.");
  }
  return {
    Enabled: true,
    SchemaConfiguration: schema && { DatabaseName, TableName },
    InputFormatConfiguration: present?.InputFormatConfiguration ? undefined : { Deserializer: { OpenXJsonSerDe: {} } },
    OutputFormatConfiguration: format && { Serializer: { [format]: {} } },
  };
}
