import { jsonApi } from "../lib/aws.js";

export const dynamodb = jsonApi("DynamoDB_20120810", "1.0");
