package io.khlong.internal.system.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.khlong.internal.server.KhlongServer;
import io.khlong.internal.server.Reloader;
import io.khlong.internal.server.ServerOptions;
import io.khlong.internal.server.cli.CommandLineOptions;
import io.khlong.internal.server.limits.AccountLimit;
import io.khlong.internal.system.support.Await;
import io.khlong.internal.system.support.Clients;
import io.khlong.internal.system.support.RawAws;
import io.khlong.internal.system.support.RawHttp;
import io.khlong.internal.system.support.ServerProcess;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.services.sns.SnsClient;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.sqs.model.SqsException;

class AccountLimitsTest {
    private static final String OTHER = "222222222222";
    private static final String LARGE = "x".repeat(60_000);
    private static final String SEND = "{'QueueUrl': 'q', 'MessageBody': '%s'}";

    @TempDir
    private Path folder;

    private KhlongServer server;
    private RawAws aws;

    private void start(String config) throws IOException {
        List<String> flags = List.of(
                "--port=0", "--store=memory", "--test-controls", "--data=" + folder, "--config=" + configure(config));
        server = KhlongServer.start(
                CommandLineOptions.parse(flags), () -> new Reloader.Reread(CommandLineOptions.parse(flags), List.of()));
        aws = new RawAws(server.endpoint());
    }

    private Path configure(String text) throws IOException {
        return Files.writeString(folder.resolve("khlong.yaml"), text);
    }

    @AfterEach
    void stop() {
        if (server != null) {
            server.close();
        }
    }

    private boolean sends() {
        try {
            aws.sqs("SendMessage", SEND, "m");
            return true;
        } catch (RawAws.Failure e) {
            assertThat(e).hasMessageContainingAll("ThrottlingException", "--account-");
            return false;
        }
    }

    private HttpResponse<String> s3(String method, String target, String body) throws Exception {
        return HttpClient.newHttpClient()
                .send(
                        HttpRequest.newBuilder(server.endpoint().resolve(target))
                                .version(HttpClient.Version.HTTP_1_1)
                                .header(
                                        "Authorization",
                                        "AWS4-HMAC-SHA256 Credential=test/20300101/us-east-1/s3/aws4_request, SignedHeaders=host, Signature=0")
                                .method(method, HttpRequest.BodyPublishers.ofString(body))
                                .build(),
                        HttpResponse.BodyHandlers.ofString());
    }

    @Test
    void aFullAccountIsThrottledByEachServiceAndCanFreeItsSpace() throws Exception {
        start("""
                account-storage-limit: 100kB
                queues: [q]
                topics: [t]
                streams: [s]
                buckets: [files]
                firehoses: {f: {s3: {bucket: files}}}
                """);
        aws.tables(
                "CreateTable",
                "{'TableName': 'items', 'BillingMode': 'PAY_PER_REQUEST', 'KeySchema': [{'AttributeName': 'k', 'KeyType': 'HASH'}],"
                        + " 'AttributeDefinitions': [{'AttributeName': 'k', 'AttributeType': 'S'}]}");
        aws.sqs("SendMessage", SEND, LARGE + LARGE);
        Await.until("sends are refused", () -> !sends());

        assertThatThrownBy(() -> aws.sns("Publish", "TopicArn", RawAws.arn("sns", "t"), "Message", "m"))
                .hasMessageContaining("Throttled");
        assertThatThrownBy(() -> aws.kinesis("PutRecord", "{'StreamName': 's', 'PartitionKey': 'k', 'Data': 'eA=='}"))
                .hasMessageContaining("ProvisionedThroughputExceeded");
        assertThatThrownBy(() -> aws.firehose("PutRecord", "{'DeliveryStreamName': 'f', 'Record': {'Data': 'eA=='}}"))
                .hasMessageContaining("ServiceUnavailableException");
        String batch = "{'RequestItems': {'items': [{'%sRequest': {'%s': {'k': {'S': 'a'}}}}]}}";
        assertThatThrownBy(() -> aws.tables("BatchWriteItem", batch, "Put", "Item"))
                .hasMessageContaining("ProvisionedThroughputExceeded");
        aws.tables("BatchWriteItem", batch, "Delete", "Key");
        assertThat(s3("PUT", "/files/key", "x").body()).contains("SlowDown");
        assertThat(RawHttp.post(server.endpoint() + "/_khlong/api/v1/queue/load?name=q", "{\"body\":\"m\"}")
                        .statusCode())
                .isEqualTo(429);

        try (SqsClient other = Clients.connect(SqsClient.builder(), server.endpoint(), OTHER, Clients.REGION);
                SnsClient sns = Clients.connect(SnsClient.builder(), server.endpoint(), OTHER, Clients.REGION)) {
            String own = other.createQueue(call -> call.queueName("own")).queueUrl();
            other.sendMessage(call -> call.queueUrl(own).messageBody("m"));
            assertThatThrownBy(() ->
                            other.sendMessage(call -> call.queueUrl(server.endpoint() + "/" + Clients.ACCOUNT + "/q")
                                    .messageBody("m")))
                    .isInstanceOfSatisfying(
                            SqsException.class,
                            e -> assertThat(e.isThrottlingException()).isTrue());

            aws.sqs("CreateQueue", "{'QueueName': 'inbox'}");
            String topic = sns.createTopic(call -> call.name("t")).topicArn();
            aws.sns("Subscribe", "TopicArn", topic, "Protocol", "sqs", "Endpoint", RawAws.arn("sqs", "inbox"));
            sns.publish(call -> call.topicArn(topic).message("handed over"));
            assertThat(aws.sqs("ReceiveMessage", "{'QueueUrl': 'inbox', 'WaitTimeSeconds': 20}")
                            .toString())
                    .contains("handed over");
        }

        String handle = aws.sqs("ReceiveMessage", "{'QueueUrl': 'q'}")
                .findValuesAsString("ReceiptHandle")
                .get(0);
        aws.sqs("DeleteMessage", "{'QueueUrl': 'q', 'ReceiptHandle': '%s'}", handle);
        Await.until("sends are taken again", this::sends);
    }

    @Test
    void anUnfinishedUploadCountsAndAReloadChangesTheLimit() throws Exception {
        start("queues: [q]\nbuckets: [files]");
        String upload = "/files/key?uploadId="
                + s3("POST", "/files/key?uploads", "").body().replaceAll("(?s).*<UploadId>(.*)</UploadId>.*", "$1");
        for (int repeat = 0; repeat < 2; repeat++) {
            assertThat(s3("PUT", upload + "&partNumber=1", LARGE).statusCode()).isEqualTo(200);
        }

        assertThat(sendsWith("account-storage-limit: 61kB")).isTrue();
        assertThat(sendsWith("account-storage-limit: [50kB, 000000000000=none]"))
                .isTrue();
        assertThat(sendsWith("account-storage-limit: 50kB")).isFalse();
        assertThat(sendsWith("")).isTrue();
        assertThat(s3("DELETE", upload, "").statusCode()).isEqualTo(204);
        assertThat(sendsWith("account-storage-limit: 50kB")).isTrue();
    }

    private long stored() {
        server.reload().join();
        return RawAws.JSON
                .readTree(RawHttp.get(server.endpoint() + "/_khlong/api/v1/status")
                        .body())
                .path("storage")
                .path("usedBytes")
                .asLong();
    }

    @Test
    void anUploadMustFitItsBucketsOwner() throws Exception {
        start("account-storage-limit: [100kB, 000000000000=none]\naccounts: [{account: '" + OTHER
                + "', buckets: [theirs]}]");

        assertThat(s3("PUT", "/theirs/large", LARGE + LARGE).body()).contains("SlowDown", OTHER, " of ");
        assertThat(s3("PUT", "/theirs/first", LARGE).statusCode()).isEqualTo(200);
        assertThat(s3("PUT", "/theirs/second", LARGE).statusCode()).isEqualTo(503);
        assertThat(RawHttp.get(server.endpoint() + "/_khlong/metrics").body())
                .contains("khlong_account_refusals_total{account=\"" + OTHER + "\",limit=\"storage\"} 2.0");
    }

    @Test
    void whatIsStoredBesideTheDataCounts() throws Exception {
        start("""
            account-storage-limit: 1GB
            buckets: [files]
            tables: {items: {partition-key: k, indexes: {copy: {partition-key: k}}}}
            firehoses: {f: {s3: {bucket: missing}}}
            """);
        s3("PUT", "/files/" + "k".repeat(1_000), "");
        assertThat(stored()).isBetween(1_000L, 1_200L);
        s3("DELETE", "/files/" + "k".repeat(1_000), "");
        assertThat(stored()).isZero();

        aws.tables("PutItem", "{'TableName': 'items', 'Item': {'k': {'S': 'a'}, 'v': {'S': '%s'}}}", LARGE);
        assertThat(stored()).isBetween(120_000L, 121_000L);

        aws.firehose("PutRecord", "{'DeliveryStreamName': 'f', 'Record': {'Data': '%s'}}", LARGE);
        RawHttp.post(server.endpoint() + "/_khlong/firehose/flush", "");
        assertThat(stored()).isBetween(165_000L, 167_000L);
        assertThat(folder.resolve("buckets")).doesNotExist();

        long before = stored();
        aws.sns("Publish", "PhoneNumber", "+15555550100", "Message", "m".repeat(1_000));
        Await.until("the unsent text counts", () -> stored() > before + 1_000);

        long withText = stored();
        RawHttp.post(
                server.endpoint().toString(),
                "{\"Namespace\": \"n\", \"MetricData\": [{\"MetricName\": \"m\", \"Value\": 1}]}",
                "X-Amz-Target",
                "GraniteServiceVersion20100801.PutMetricData",
                "Content-Type",
                "application/x-amz-json-1.0");
        assertThat(stored()).isGreaterThan(withText);
    }

    @Test
    void aFullAccountsTablesHaveHeadroomForCheckpoints() throws Exception {
        start("account-storage-limit: 50kB\nqueues: [q]\ntables: {leases: {partition-key: k}}");
        aws.sqs("SendMessage", SEND, LARGE);
        Await.until("sends are refused", () -> !sends());
        String put = "{'TableName': 'leases', 'Item': {'k': {'S': 'a'}, 'v': {'S': '%s'}}}";

        aws.tables("PutItem", put, "checkpoint");
        aws.tables("PutItem", put, LARGE.repeat(5));

        assertThat(stored()).isGreaterThan(360_000);
        assertThatThrownBy(() -> aws.tables("PutItem", put, LARGE.repeat(6)))
                .hasMessageContaining("ProvisionedThroughputExceeded");
    }

    @Test
    void oneAccountCannotUseUpTheMemoryForResources() throws Exception {
        String limit = "account-request-limit: 100000\n";
        List<String> arguments = List.of(
                "serve",
                "--port=0",
                "--store=memory",
                "--data=" + folder,
                "--config=" + configure(limit + "queues: [q]"));
        try (ServerProcess small = ServerProcess.launch(
                                List.of("env", "JAVA_TOOL_OPTIONS=-Xmx64m"), arguments, folder.resolve("log"))
                        .awaitReady();
                SqsClient other = Clients.connect(SqsClient.builder(), small.endpoint(), OTHER, Clients.REGION)) {
            RawAws greedy = new RawAws(small.endpoint());
            for (int shards : List.of(500, 20, 1)) {
                assertThatThrownBy(() -> IntStream.range(0, 1_000)
                                .forEach(n -> greedy.kinesis(
                                        "CreateStream",
                                        "{'StreamName': 's%s', 'ShardCount': %s}",
                                        shards + "-" + n,
                                        shards)))
                        .hasMessageContaining("account's share");
            }

            IntStream.range(0, 10).forEach(n -> other.createQueue(call -> call.queueName("q" + n)));
            assertThat(other.listQueues().queueUrls()).hasSize(10);

            // The trial has no shares, so this fails only when it is applied.
            configure(limit + "queues: {q: {message-retention-period: 60}}\nstreams: {late: {shard-count: 100}}");
            assertThat(RawHttp.post(small.endpoint() + "/_khlong/reload", "").body())
                    .contains("Partly reloaded", "Applied in full: none", "queue 'q', stream 'late'");
            assertThat(greedy.sqs("GetQueueAttributes", "{'QueueUrl': 'q', 'AttributeNames': ['All']}")
                            .toString())
                    .contains("345600");
        }
    }

    private boolean sendsWith(String config) throws IOException {
        configure(config);
        server.reload().join();
        return sends();
    }

    @Test
    void anAccountsSendsUseUpNeitherItsReceivesAndDeletesNorAnothersRate() {
        server = KhlongServer.start(ServerOptions.builder()
                .port(0)
                .store(ServerOptions.StoreKind.MEMORY)
                .dataFolder(folder)
                .testControls(true)
                .wallClock(InstantSource.fixed(Instant.now()))
                .accountLimits(AccountLimit.NONE, new AccountLimit(4, Map.of()))
                .build());
        aws = new RawAws(server.endpoint());
        aws.sqs("CreateQueue", "{'QueueName': 'q'}");

        assertThat(Stream.generate(this::sends).limit(4)).containsExactly(true, true, true, false);
        assertThat(aws.sqs("ReceiveMessage", "{'QueueUrl': 'q'}").findValuesAsString("Body"))
                .containsExactly("m");
        aws.sqs("PurgeQueue", "{'QueueUrl': 'q'}");
        assertThatThrownBy(() -> aws.sqs(
                        "ChangeMessageVisibility", "{'QueueUrl': 'q', 'ReceiptHandle': 'x', 'VisibilityTimeout': 1}"))
                .hasMessageContaining("ReceiptHandleIsInvalid");
        assertThatThrownBy(() -> aws.kinesis(
                        "GetShardIterator", "{'StreamName': 's', 'ShardId': '0', 'ShardIteratorType': 'LATEST'}"))
                .hasMessageContaining("ResourceNotFound");
        assertThatThrownBy(() -> aws.tables("UpdateItem", "{'TableName': 'leases', 'Key': {'k': {'S': 'a'}}}"))
                .hasMessageContaining("ResourceNotFound");
        try (SqsClient other = Clients.connect(SqsClient.builder(), server.endpoint(), OTHER, Clients.REGION)) {
            assertThat(other.listQueues().queueUrls()).isEmpty();
        }

        RawHttp.advanceClock(server.endpoint(), Duration.ofMillis(500));
        assertThat(Stream.generate(this::sends).limit(3)).containsExactly(true, true, false);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            account-storage-limit: lots         | not a size
            account-storage-limit: 12=1GB       | 12 digits
            account-storage-limit: [1GB, 2GB]   | given twice
            account-request-limit: 0            | above zero
            account-request-limit: 1.5          | requests a second
            """)
    void aBadLimitIsNamed(String config, String cause) {
        assertThatThrownBy(() -> start(config)).hasMessageContainingAll("account-", cause);
    }
}
