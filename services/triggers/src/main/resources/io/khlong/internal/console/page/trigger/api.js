import { jsonApi } from "../lib/aws.js";

export const lambda = jsonApi("lambda", "1.0");
