# Prometheus's alert rules for Khlong. The first expects the scrape job to be named khlong.
groups:
  - name: khlong
    rules:
      - alert: KhlongDown
        expr: up{job="khlong"} == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} does not answer scrapes"
      - alert: KhlongNotReady
        expr: khlong_ready == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} fails its health check"
      - alert: KhlongServerErrors
        expr: sum without (operation, status) (rate(khlong_requests_total{status=~"5.."}[5m])) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} keeps answering {{ $labels.service }} calls with server errors"
      - alert: KhlongSlowCommits
        expr: histogram_quantile(0.99, rate(khlong_commit_duration_seconds_bucket[5m])) > 0.1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "One in a hundred commits on {{ $labels.instance }} takes over 100 ms"
      - alert: KhlongDiskLow
        expr: khlong_disk_free_bytes < 2 * khlong_disk_reserve_bytes
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} is near its disk reserve"
      - alert: KhlongDiskFull
        expr: increase(khlong_disk_refusals_total[5m]) > 0
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} refuses new data for lack of disk"
      - alert: KhlongResourceMemoryLow
        expr: khlong_memory_used_bytes{use="resources"} > 0.9 * khlong_memory_limit_bytes
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} will soon refuse new resources, unless it gets a larger heap"
      - alert: KhlongResourceSetAside
        expr: khlong_resource_set_aside > 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "The {{ $labels.kind }} {{ $labels.name }} cannot be loaded, and answers 503"
      - alert: KhlongQueueBehind
        expr: khlong_sqs_approximate_age_of_oldest_message_seconds > 600
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The queue {{ $labels.queue }} has a message that is over 10 minutes old"
      - alert: KhlongMessagesDeadLettered
        expr: increase(khlong_sqs_number_of_messages_dead_lettered_total[10m]) > 0
        labels: {severity: warning}
        annotations:
          summary: "The queue {{ $labels.queue }} has moved messages to its dead-letter queue"
      - alert: KhlongMessagesExpired
        expr: increase(khlong_sqs_number_of_messages_expired_total[10m]) > 0
        labels: {severity: critical}
        annotations:
          summary: "Messages in the queue {{ $labels.queue }} have expired before anyone deleted them"
      - alert: KhlongNotificationsUndelivered
        expr: increase(khlong_sns_number_of_notifications_dropped_total[10m]) > 0
        labels: {severity: warning}
        annotations:
          summary: "The topic {{ $labels.topic }} has given up on notifications, which are kept as undelivered"
      - alert: KhlongAccountNearlyFull
        expr: khlong_account_stored_bytes > 0.9 * khlong_account_storage_limit_bytes
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The account {{ $labels.account }} has used over 90% of its storage limit"
      - alert: KhlongStreamReaderBehind
        expr: khlong_kinesis_get_records_iterator_age_seconds > 3600
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "A reader of the stream {{ $labels.stream }} is over an hour behind"
      - alert: KhlongStreamQueueDeadLetters
        expr: khlong_kinesis_queue_visible_dead_letters > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "A stream's queue has dead letters"
      - alert: KhlongBucketEventsUndelivered
        expr: khlong_s3_notifications_undelivered > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "A destination has refused events of the bucket {{ $labels.bucket }}"
      - alert: KhlongFirehoseBehind
        expr: khlong_firehose_delivery_data_freshness_seconds > 1800
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "A record has waited over 30 minutes in {{ $labels.delivery_stream }}"
      - alert: KhlongFirehoseSourceExpired
        expr: increase(khlong_firehose_source_expired_records_total[10m]) > 0
        labels: {severity: critical}
        annotations:
          summary: "Records have expired in the source of {{ $labels.delivery_stream }} before it read them"
