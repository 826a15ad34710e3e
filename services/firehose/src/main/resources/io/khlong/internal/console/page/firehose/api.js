import { jsonApi } from "../lib/aws.js";

export const firehose = jsonApi("Firehose_20150804", "1.1");

export async function describe(name) {
  return (await firehose("DescribeDeliveryStream", { DeliveryStreamName: name })).DeliveryStreamDescription;
}
