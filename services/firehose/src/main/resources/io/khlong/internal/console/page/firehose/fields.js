// The settings of a Firehose's destination, as the fields of a form.

export const DESTINATIONS = {
  ExtendedS3: "Bucket",
  HttpEndpoint: "HTTP endpoint",
  Amazonopensearchservice: "OpenSearch",
  AmazonOpenSearchServerless: "OpenSearch Serverless",
  Elasticsearch: "Elasticsearch",
  Splunk: "Splunk",
  Redshift: "Redshift",
};

const ALL = Object.keys(DESTINATIONS);
const [S3, HTTP, OPENSEARCH, SERVERLESS, ELASTICSEARCH, SPLUNK, REDSHIFT] = ALL;
export const SEARCH = [OPENSEARCH, SERVERLESS, ELASTICSEARCH];

const of = (destinations, path) => Object.fromEntries([destinations].flat().map((each) => [each, path]));
const ofBucket = (path) => ({ ...of(ALL, `S3Configuration.${path}`), [S3]: path });
const ofBuffer = (path) => ({
  ...of(ALL, `BufferingHints.${path}`),
  [REDSHIFT]: `S3Configuration.BufferingHints.${path}`,
});
const text = (name, label, paths, more) => ({ name, label, paths, half: true, ...more });
const needed = (name, label, paths, more) => text(name, label, paths, { required: true, ...more });
const number = (name, label, unit, min, max, paths, more) =>
  needed(name, label, paths, { type: "number", unit, min, max, ...more });
const secret = (name, label, paths, more) => text(name, label, paths, { type: "password", ...more });

/**
 * A field's `paths` say where it goes in the document of each destination that has it. `usual` is its value in a new
 * Firehose, and one that is `rare` is shown there only on request.
 */
export const FIELDS = [
  needed(
    "url",
    "URL",
    {
      [HTTP]: "EndpointConfiguration.Url",
      ...of([OPENSEARCH, ELASTICSEARCH], "ClusterEndpoint"),
      [SERVERLESS]: "CollectionEndpoint",
      [SPLUNK]: "HECEndpoint",
      [REDSHIFT]: "ClusterJDBCURL",
    },
    { half: false },
  ),
  secret("accessKey", "Access key", of(HTTP, "EndpointConfiguration.AccessKey")),
  text("encoding", "Request encoding", of(HTTP, "RequestConfiguration.ContentEncoding"), {
    choices: [["NONE", "None"], "GZIP"],
  }),
  needed("index", "Index", of(SEARCH, "IndexName")),
  text("rotation", "New index", of([OPENSEARCH, ELASTICSEARCH], "IndexRotationPeriod"), {
    usual: "OneDay",
    choices: [
      ["NoRotation", "Never"],
      ["OneHour", "Hourly"],
      ["OneDay", "Daily"],
      ["OneWeek", "Weekly"],
      ["OneMonth", "Monthly"],
    ],
  }),
  secret("token", "Token", of(SPLUNK, "HECToken")),
  text("collector", "Collector takes", of(SPLUNK, "HECEndpointType"), {
    choices: [
      ["Raw", "Raw data"],
      ["Event", "Events"],
    ],
  }),
  needed("user", "User", of(REDSHIFT, "Username")),
  secret("password", "Password", of(REDSHIFT, "Password")),
  needed("copyTable", "Table", of(REDSHIFT, "CopyCommand.DataTableName")),
  text("copyOptions", "Options of COPY", of(REDSHIFT, "CopyCommand.CopyOptions")),
  needed("bucket", "Bucket", ofBucket("BucketARN"), {
    half: false,
    hint: "It also takes the error output. If there is no such bucket, a single server writes files instead.",
    read: (arn) => arn.split(":").at(-1),
    write: bucketArn,
  }),
  number("seconds", "Buffer for", "seconds", 0, 900, ofBuffer("IntervalInSeconds"), { usual: 60 }),
  number("mebibytes", "Buffer up to", "MiB", 1, 128, ofBuffer("SizeInMBs"), { usual: 5 }),
  ...[
    text("prefix", "Prefix", ofBucket("Prefix")),
    text("errorPrefix", "Prefix of the error output", ofBucket("ErrorOutputPrefix")),
    text("compression", "Compression", ofBucket("CompressionFormat"), {
      choices: [["UNCOMPRESSED", "None"], "GZIP", "ZIP", "Snappy", ["HADOOP_SNAPPY", "Hadoop's Snappy"]],
    }),
    text("extension", "File extension", of(S3, "FileExtension"), { placeholder: "the usual one" }),
    text("zone", "Time zone of keys", of(S3, "CustomTimeZone"), { placeholder: "UTC" }),
    number("retry", "Retry for", "seconds", 0, 7200, of(ALL.slice(1), "RetryOptions.DurationInSeconds"), {
      usual: 300,
    }),
    text("backupBucket", "Back up every record to", of([S3, REDSHIFT], "S3BackupConfiguration.BucketARN"), {
      placeholder: "no bucket",
      read: (arn) => arn.split(":").at(-1),
      write: bucketArn,
    }),
    text("backup", "Back up every record to the bucket", of([HTTP, SPLUNK, ...SEARCH], "S3BackupMode"), {
      type: "checkbox",
      read: (mode) => mode.startsWith("All"),
      write: (isOn, destination) => {
        const what = { [HTTP]: "Data", [SPLUNK]: "Events" }[destination] ?? "Documents";
        return isOn ? `All${what}` : `Failed${what}Only`;
      },
    }),
    ...[
      {
        name: "format",
        label: "Convert to",
        half: true,
        paths: of(S3, ""),
        choices: [
          ["", "No other format"],
          ["ParquetSerDe", "Parquet"],
          ["OrcSerDe", "ORC"],
        ],
      },
      needed("schema", "With the columns of", of(S3, ""), {
        placeholder: "database.table",
        when: (values) => values.format !== "",
      }),
      text("lambda", "Transform with the function", of(ALL, ""), { placeholder: "none", api: "LambdaArn" }),
      text("query", "Partition keys, in jq", of(S3, ""), {
        placeholder: "{customer: .customer}",
        api: "MetadataExtractionQuery",
      }),
      text("newline", "Add a newline after each record", of(ALL, ""), { type: "checkbox" }),
      text("processors", "Other processors, as in the API", of(ALL, ""), {
        type: "json",
        half: false,
        rows: 2,
        placeholder: '[{"Type": "Decompression"}]',
      }),
    ],
  ].map((field) => ({ ...field, rare: true })),
];

function bucketArn(name) {
  return `arn:aws:s3:::${name}`;
}
