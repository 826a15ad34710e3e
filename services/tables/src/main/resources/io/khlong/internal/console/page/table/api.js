import { jsonApi } from "../lib/aws.js";

export const dynamodb = jsonApi("DynamoDB_20120810", "1.0");

export async function describe(name) {
  return (await dynamodb("DescribeTable", { TableName: name })).Table;
}
