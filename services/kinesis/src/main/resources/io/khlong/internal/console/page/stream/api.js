import { jsonApi } from "../lib/aws.js";

export const kinesis = jsonApi("Kinesis_20131202", "1.1");

export async function describe(name) {
  return (await kinesis("DescribeStreamSummary", { StreamName: name })).StreamDescriptionSummary;
}
