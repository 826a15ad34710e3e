apiVersion: v2
name: khlong
description: Amazon SQS, SNS, Kinesis and Firehose in one server, as one node with a volume or a cluster on PostgreSQL
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.25.0-0"
