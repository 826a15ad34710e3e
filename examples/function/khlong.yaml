# One function is fed by a queue, a stream and a topic, and transforms a Firehose's records.
# README.md beside this file walks through it.

lambda-function:
  demo: http://127.0.0.1:9000

queues: [jobs]
streams: [clicks]
buckets: [shouts]

triggers:
  run-jobs:
    queue: jobs
    function: demo
  count-clicks:
    stream: clicks
    url: http://127.0.0.1:9000/clicks # Any web service can be a consumer.

topics:
  news:
    subscriptions:
      - lambda: arn:aws:lambda:us-east-1:000000000000:function:demo

firehoses:
  loud:
    s3:
      bucket: shouts
      processing-configuration:
        enabled: true
        processors:
          - type: Lambda
            parameters:
              - parameter-name: LambdaArn
                parameter-value: arn:aws:lambda:us-east-1:000000000000:function:demo
