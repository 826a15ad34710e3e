package io.khlong.internal.system.server;

import static org.assertj.core.api.Assertions.assertThat;

import io.khlong.internal.server.KhlongServer;
import io.khlong.internal.server.Reloader;
import io.khlong.internal.server.cli.CommandLineOptions;
import io.khlong.internal.system.support.RawAws;
import io.khlong.internal.system.support.RawHttp;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a reload does to resources that are in use. Its sign that the settings were applied is a storage limit. */
class ReloadedResourcesTest {
    private static final String LIMIT = "account-storage-limit: 1GB\n";

    @TempDir
    private Path folder;

    private KhlongServer server;
    private RawAws aws;

    private void start(String config) throws IOException {
        List<String> flags = List.of(
                "--port=0",
                "--test-controls",
                "--enforce-policies",
                "--data=" + folder,
                "--config=" + configure(config));
        server = KhlongServer.start(
                CommandLineOptions.parse(flags), () -> new Reloader.Reread(CommandLineOptions.parse(flags), List.of()));
        aws = new RawAws(server.endpoint());
    }

    private Path configure(String text) throws IOException {
        return Files.writeString(folder.resolve("khlong.yaml"), text);
    }

    private String reload(String config) throws IOException {
        configure(config);
        HttpResponse<String> reply = RawHttp.post(server.endpoint() + "/_khlong/reload", "");
        return reply.statusCode() + " " + reply.body();
    }

    private boolean hasLimit() {
        return RawHttp.get(server.endpoint() + "/_khlong/api/v1/status").body().contains("limitBytes");
    }

    private String attribute(String queue, String name) {
        return aws.sqs("GetQueueAttributes", "{'QueueUrl': '%s', 'AttributeNames': ['All']}", queue)
                .path("Attributes")
                .path(name)
                .asString();
    }

    @AfterEach
    void stop() {
        server.close();
    }

    @Test
    void aWrongReferenceChangesNothing() throws IOException {
        start("queues: [q]");
        aws.sqs("SendMessage", "{'QueueUrl': 'q', 'MessageBody': 'kept'}");
        RawHttp.advanceClock(server.endpoint(), Duration.ofMinutes(5));

        assertThat(reload(LIMIT
                        + "queues: {q: {message-retention-period: 60, delay-seconds: 9, dead-letter-queue: '%s', max-receive-count: 3}}"
                                .formatted(RawAws.arn("sqs", "typo"))))
                .startsWith("400");
        assertThat(reload(LIMIT + "queues: [q, closed]\nbuckets: {files: {notifications: [{queue: closed}]}}"))
                .startsWith("400");

        assertThat(attribute("q", "DelaySeconds")).isEqualTo("0");
        assertThat(attribute("q", "ApproximateNumberOfMessages")).isEqualTo("1");
        assertThat(aws.sqs("ListQueues", "{}").path("QueueUrls")).hasSize(1);
        assertThat(RawHttp.get(server.endpoint() + "/files").statusCode()).isEqualTo(404);
        assertThat(hasLimit()).isFalse();
    }

    @Test
    void whatWasSetThroughTheApiStaysAndCounts() throws IOException {
        String queue = "queues: {q: {message-retention-period: 60}}\n";
        start(queue);
        aws.sqs("SetQueueAttributes", "{'QueueUrl': 'q', 'Attributes': {'MessageRetentionPeriod': '9000'}}");
        aws.sqs(
                "AddPermission",
                "{'QueueUrl': 'q', 'Label': 'l', 'AWSAccountIds': ['222222222222'], 'Actions': ['*']}");

        assertThat(reload(queue + "topics: [Not A Name]")).startsWith("400");
        assertThat(reload("\n" + queue
                        + "accounts: [{account: '222222222222', triggers: {t: {queue: '%s', url: '%s', enabled: false}}}]"
                                .formatted(RawAws.arn("sqs", "q"), server.endpoint())))
                .startsWith("200");

        assertThat(attribute("q", "MessageRetentionPeriod")).isEqualTo("9000");
    }

    @Test
    void aTenantCannotHoldUpTheSettings() throws IOException {
        String table = "tables: {items: {partition-key: id}}\n";
        start(table);
        assertThat(reload(LIMIT + "tables: {items: {partition-key: mistake}}")).startsWith("400");
        aws.tables("DeleteTable", "{'TableName': 'items'}");
        aws.tables(
                "CreateTable",
                "{'TableName': 'items', 'BillingMode': 'PAY_PER_REQUEST', 'KeySchema': [{'AttributeName': 'k', 'KeyType': 'HASH'}],"
                        + " 'AttributeDefinitions': [{'AttributeName': 'k', 'AttributeType': 'S'}]}");

        assertThat(reload(table)).startsWith("200");
        assertThat(hasLimit()).isFalse();
        assertThat(reload(LIMIT + "queues: [q]\ntables: {items: {partition-key: id, time-to-live: at}}"))
                .startsWith("409")
                .contains("another key", "no declared resource was changed");
        assertThat(hasLimit()).isTrue();
        assertThat(aws.sqs("ListQueues", "{}").path("QueueUrls")).isEmpty();
    }

    @Test
    void everyKindCanBeAddedAndThenChangedWhileItHoldsData() throws IOException {
        String file = """
                queues:
                  q: {message-retention-period: %1$d00, policy: {Statement: [{Effect: Allow, Principal: '*', Action: 'sqs:*', Resource: '*'}]}}
                topics:
                  t: {display-name: n%1$d, subscriptions: [{queue: q, filter-policy: {n: [v%1$d]}}]}
                  t.fifo: {archive-policy: {MessageRetentionPeriod: %1$d}}
                streams:
                  s: {shard-count: %1$d00, retention-period-hours: %1$d00, consumers: [c%1$d]}
                  d: {stream-mode: ON_DEMAND, queues: {sq: {visibility-timeout-seconds: %1$d}}}
                buckets:
                  files: {notifications: [{queue: q, prefix: p%1$d}], lifecycle: [{expire-after-days: %1$d}]}
                firehoses:
                  f: {source-stream: s, s3: {bucket: files, prefix: p%1$d}}
                tables:
                  items: {partition-key: id, time-to-live: at%1$d, indexes: {one%1$d: {partition-key: a}, two%1$d: {partition-key: b}}}
                triggers:
                  g: {stream: s, url: '%2$s', enabled: false, batch-size: %1$d}
                """;
        start("");
        assertThat(reload(file.formatted(1, server.endpoint()))).startsWith("200");
        aws.sqs("SendMessage", "{'QueueUrl': 'q', 'MessageBody': 'm'}");
        aws.kinesis("PutRecord", "{'StreamName': 's', 'PartitionKey': 'k', 'Data': 'eA=='}");
        aws.tables("PutItem", "{'TableName': 'items', 'Item': {'id': {'S': 'x'}, 'a': {'S': 'y'}}}");

        AtomicBoolean busy = new AtomicBoolean(true);
        CompletableFuture<Void> traffic = CompletableFuture.runAsync(
                () -> {
                    while (busy.get()) {
                        aws.sns("Publish", "TopicArn", RawAws.arn("sns", "t"), "Message", "m");
                        aws.sqs("SendMessage", "{'QueueUrl': 'q', 'MessageBody': 'm'}");
                        aws.sqs("ReceiveMessage", "{'QueueUrl': 'q'}");
                    }
                },
                task -> new Thread(task).start());
        try {
            assertThat(reload(file.formatted(3, server.endpoint()))).startsWith("200");
        } finally {
            busy.set(false);
        }
        traffic.join();

        assertThat(attribute("q", "MessageRetentionPeriod")).isEqualTo("300");
        assertThat(aws.kinesis("DescribeStreamSummary", "{'StreamName': 's'}").toString())
                .contains("\"OpenShardCount\":300", "\"RetentionPeriodHours\":300");
    }

    @Test
    void anAttributeIsJudgedWithThoseThatTheQueueHas() throws IOException {
        start("queues: {q.fifo: {deduplication-scope: messageGroup}}");

        assertThat(reload("queues: {q.fifo: {fifo-throughput-limit: perMessageGroupId}}"))
                .startsWith("200");

        assertThat(attribute("q.fifo", "FifoThroughputLimit")).isEqualTo("perMessageGroupId");
    }
}
