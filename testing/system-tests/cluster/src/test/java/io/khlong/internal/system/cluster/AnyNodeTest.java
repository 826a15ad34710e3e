package io.khlong.internal.system.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.plugin.cli.Terminal;
import io.khlong.internal.plugin.config.StartException;
import io.khlong.internal.server.DatabaseOptions;
import io.khlong.internal.server.KhlongServer;
import io.khlong.internal.server.ServerOptions;
import io.khlong.internal.server.cli.ClientCommands;
import io.khlong.internal.store.postgres.LocalPostgres;
import io.khlong.internal.system.support.Await;
import io.khlong.internal.system.support.Clients;
import io.khlong.internal.system.support.RawAws;
import io.khlong.internal.system.support.RawHttp;
import io.khlong.internal.system.support.TestServer;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.kinesis.KinesisAsyncClient;
import software.amazon.awssdk.services.kinesis.KinesisClient;
import software.amazon.awssdk.services.kinesis.model.ShardIteratorType;
import software.amazon.awssdk.services.kinesis.model.SubscribeToShardResponseHandler;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;
import software.amazon.awssdk.services.sns.SnsClient;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.sqs.model.ListQueuesRequest;
import software.amazon.awssdk.services.sqs.model.ListQueuesResponse;
import software.amazon.awssdk.services.sqs.model.Message;
import software.amazon.awssdk.services.sqs.model.QueueAttributeName;
import software.amazon.awssdk.services.sqs.model.QueueDoesNotExistException;
import software.amazon.awssdk.services.sqs.model.ReceiveMessageResponse;
import tools.jackson.databind.JsonNode;

/** Calls that reach a node other than the owner. The nodes are in this JVM, but talk over sockets like any others. */
class AnyNodeTest {
    @TempDir
    private static Path folder;

    private static String databaseUrl;
    private static Ownership ownership;
    private static final List<KhlongServer> NODES = new ArrayList<>();

    private final List<AutoCloseable> clients = new ArrayList<>();

    @BeforeAll
    static void startThree() {
        LocalPostgres database = LocalPostgres.shared();
        ownership = new Ownership(database, database.newSchema());
        databaseUrl = database.urlOf(ownership.schema());
        for (int node = 0; node < 3; node++) {
            NODES.add(KhlongServer.start(options().build()));
        }
        ownership.awaitSpreadOver(3);
    }

    private static ServerOptions.Builder options() {
        return ServerOptions.builder()
                .port(0)
                .dataFolder(folder)
                .database(new DatabaseOptions(databaseUrl, null, null));
    }

    @AfterAll
    static void stopAll() {
        NODES.forEach(KhlongServer::close);
    }

    @AfterEach
    void closeClients() throws Exception {
        for (AutoCloseable client : clients) {
            client.close();
        }
    }

    @Test
    void aLongPollThroughOneNodeIsWokenThroughAnotherAndItsHandleWorksOnAll() {
        String name = TestServer.uniqueName();
        List<SqsClient> others = strangersTo("queue", name).stream()
                .map(node -> client(SqsClient.builder(), node))
                .toList();
        String url = others.get(0).createQueue(queue -> queue.queueName(name)).queueUrl();
        CompletableFuture<List<Message>> poll = CompletableFuture.supplyAsync(() -> others.get(0)
                .receiveMessage(receive -> receive.queueUrl(url).waitTimeSeconds(20))
                .messages());

        others.get(1).sendMessage(send -> send.queueUrl(url).messageBody("สวัสดี 🚤"));

        Message message = poll.join().get(0);
        assertThat(message.body()).isEqualTo("สวัสดี 🚤");
        others.get(1)
                .changeMessageVisibility(change -> change.queueUrl(url)
                        .receiptHandle(message.receiptHandle())
                        .visibilityTimeout(0));
        String again = others.get(1)
                .receiveMessage(receive -> receive.queueUrl(url))
                .messages()
                .get(0)
                .receiptHandle();
        others.get(0).deleteMessage(delete -> delete.queueUrl(url).receiptHandle(again));
        assertThat(others.get(1)
                        .getQueueAttributes(get -> get.queueUrl(url).attributeNames(QueueAttributeName.ALL))
                        .attributes())
                .containsEntry(QueueAttributeName.APPROXIMATE_NUMBER_OF_MESSAGES, "0")
                .containsEntry(QueueAttributeName.APPROXIMATE_NUMBER_OF_MESSAGES_NOT_VISIBLE, "0");
    }

    @Test
    void anObjectThatIsPutThroughOneNodeIsReadThroughEach() {
        List<S3Client> nodes = NODES.stream()
                .map(node -> client(S3Client.builder(), node.endpoint()))
                .toList();
        String bucket = TestServer.uniqueName();
        nodes.get(0).createBucket(call -> call.bucket(bucket));
        for (int writer = 0; writer < nodes.size(); writer++) {
            String text = String.valueOf(writer).repeat(700_000);
            nodes.get(writer).putObject(call -> call.bucket(bucket).key("key"), RequestBody.fromString(text));

            for (S3Client reader : nodes) {
                assertThat(reader.getObjectAsBytes(call -> call.bucket(bucket).key("key"))
                                .asUtf8String()
                                .equals(text))
                        .isTrue();
                assertThatThrownBy(() -> reader.deleteObjectTagging(
                                call -> call.bucket(bucket).key("absent")))
                        .isInstanceOf(NoSuchKeyException.class);
            }
        }
    }

    @Test
    void aDeliveryStreamMakesItsBucketSoThatEveryNodeHasItsObjects() {
        String name = TestServer.uniqueName();
        RawAws aws = new RawAws(NODES.get(0).endpoint());
        aws.firehose("CreateDeliveryStream", """
                {'DeliveryStreamName': '%1$s', 'ExtendedS3DestinationConfiguration': {'BucketARN': 'arn:aws:s3:::%1$s',
                 'RoleARN': 'arn:aws:iam::000000000000:role/any', 'BufferingHints': {'SizeInMBs': 1, 'IntervalInSeconds': 0}}}""", name);
        aws.firehose("PutRecord", "{'DeliveryStreamName': '%s', 'Record': {'Data': 'aGVsbG8='}}", name);

        for (KhlongServer node : NODES) {
            S3Client s3 = client(S3Client.builder(), node.endpoint());
            Await.eventually(() -> assertThat(
                            s3.listObjectsV2(call -> call.bucket(name)).contents())
                    .map(object -> s3.getObjectAsBytes(call -> call.bucket(name).key(object.key()))
                            .asUtf8String())
                    .containsExactly("hello"));
        }
        assertThat(folder.resolve("buckets")).doesNotExist();
    }

    @Test
    void anOwnersRefusalKeepsItsCode() {
        SqsClient sqs =
                client(SqsClient.builder(), strangersTo("queue", "missing").get(0));
        assertThatThrownBy(() -> sqs.getQueueUrl(get -> get.queueName("missing")))
                .isInstanceOf(QueueDoesNotExistException.class);
    }

    @Test
    void aListingCoversAllNodesAndItsPagesCanComeFromAny() {
        List<SqsClient> all = NODES.stream()
                .map(node -> client(SqsClient.builder(), node.endpoint()))
                .toList();
        List<String> names =
                IntStream.range(10, 22).mapToObj(n -> "listed-" + n).toList();
        names.forEach(name -> all.get(0).createQueue(queue -> queue.queueName(name)));

        List<String> listed = new ArrayList<>();
        String token = null;
        for (SqsClient sqs : all) {
            ListQueuesResponse page = sqs.listQueues(ListQueuesRequest.builder()
                    .queueNamePrefix("listed-")
                    .maxResults(4)
                    .nextToken(token)
                    .build());
            page.queueUrls().forEach(url -> listed.add(url.substring(url.lastIndexOf('/') + 1)));
            token = page.nextToken();
        }
        assertThat(listed).isEqualTo(names);
    }

    @Test
    void aTopicReachesQueuesOnAllNodesAndEachNodeHasItsCertificate() {
        SnsClient sns = client(SnsClient.builder(), NODES.get(0).endpoint());
        SqsClient sqs = client(SqsClient.builder(), NODES.get(1).endpoint());
        String topic =
                sns.createTopic(create -> create.name(TestServer.uniqueName())).topicArn();
        List<String> queues =
                NODES.stream().map(node -> queueHeldBy(node.endpoint())).toList();
        for (String queue : queues) {
            sqs.createQueue(create -> create.queueName(queue));
            sns.subscribe(subscribe -> subscribe.topicArn(topic).protocol("sqs").endpoint(RawAws.arn("sqs", queue)));
        }

        sns.publish(publish -> publish.topicArn(topic).message("to all"));

        Set<String> certificates = new HashSet<>();
        for (String queue : queues) {
            JsonNode envelope = RawAws.JSON.readTree(
                    sqs.receiveMessage(receive -> receive.queueUrl(queue).waitTimeSeconds(20))
                            .messages()
                            .get(0)
                            .body());
            assertThat(envelope.path("Message").asString()).isEqualTo("to all");
            String path = URI.create(envelope.path("SigningCertURL").asString()).getPath();
            NODES.forEach(
                    node -> certificates.add(RawHttp.get(node.endpoint() + path).body()));
        }
        assertThat(certificates).singleElement().asString().startsWith("-----BEGIN CERTIFICATE-----");
    }

    @Test
    void iteratorsAndSubscriptionsWorkThroughOtherNodes() throws InterruptedException {
        String name = TestServer.uniqueName();
        List<URI> others = strangersTo("stream", name);
        KinesisClient first = client(KinesisClient.builder(), others.get(0));
        KinesisClient second = client(KinesisClient.builder(), others.get(1));
        first.createStream(create -> create.streamName(name).shardCount(1));
        String shard =
                second.listShards(list -> list.streamName(name)).shards().get(0).shardId();
        String iterator = first.getShardIterator(
                        get -> get.streamName(name).shardId(shard).shardIteratorType(ShardIteratorType.LATEST))
                .shardIterator();
        String consumer = first.registerStreamConsumer(
                        register -> register.streamARN(RawAws.arn("kinesis", "stream/" + name))
                                .consumerName("c"))
                .consumer()
                .consumerARN();
        BlockingQueue<String> pushed = new LinkedBlockingQueue<>();
        CompletableFuture<Void> subscription = client(KinesisAsyncClient.builder(), others.get(0))
                .subscribeToShard(
                        subscribe -> subscribe
                                .consumerARN(consumer)
                                .shardId(shard)
                                .startingPosition(at -> at.type(ShardIteratorType.TRIM_HORIZON)),
                        SubscribeToShardResponseHandler.builder()
                                .subscriber(SubscribeToShardResponseHandler.Visitor.builder()
                                        .onSubscribeToShardEvent(event -> event.records()
                                                .forEach(record ->
                                                        pushed.add(record.data().asUtf8String())))
                                        .build())
                                .build());

        for (String data : List.of("one", "two")) {
            second.putRecord(put -> put.streamName(name).partitionKey("k").data(SdkBytes.fromUtf8String(data)));
            assertThat(pushed.poll(60, TimeUnit.SECONDS)).isEqualTo(data);
        }
        assertThat(second.getRecords(get -> get.shardIterator(iterator)).records())
                .extracting(record -> record.data().asUtf8String())
                .containsExactly("one", "two");
        subscription.cancel(true);
    }

    @Test
    void aNodeThatStopsAnswersTheLongPollThatItHadForwarded() {
        KhlongServer extra = KhlongServer.start(options().build());
        try {
            ownership.awaitSpreadOver(4);
            String queue = queueHeldBy(NODES.get(0).endpoint());
            SqsClient sqs = client(SqsClient.builder(), extra.endpoint());
            String dead =
                    sqs.createQueue(create -> create.queueName(queue + "-dead")).queueUrl();
            String policy = "{\"deadLetterTargetArn\": \"%s\", \"maxReceiveCount\": 1}"
                    .formatted(RawAws.arn("sqs", queue + "-dead"));
            sqs.createQueue(create -> create.queueName(queue).attributesWithStrings(Map.of("RedrivePolicy", policy)));
            sqs.sendMessage(send -> send.queueUrl(queue).messageBody("used up"));
            sqs.receiveMessage(receive -> receive.queueUrl(queue).visibilityTimeout(0));
            CompletableFuture<ReceiveMessageResponse> poll = CompletableFuture.supplyAsync(
                    () -> sqs.receiveMessage(receive -> receive.queueUrl(queue).waitTimeSeconds(20)));
            assertThat(sqs.receiveMessage(receive -> receive.queueUrl(dead).waitTimeSeconds(20))
                            .messages())
                    .as("the dead letter that shows that the poll has reached its queue")
                    .hasSize(1);

            extra.close();

            assertThat(poll.join().messages()).isEmpty();
        } finally {
            extra.close();
        }
        ownership.awaitSpreadOver(3);
    }

    @Test
    void aNodeWithTestControlsIsRefused() {
        assertThatThrownBy(() -> KhlongServer.start(options().testControls(true).build()))
                .isInstanceOf(StartException.class)
                .hasMessageContaining("--test-controls cannot be part of a cluster");
    }

    @Test
    void theCommandLineWorksThroughANodeThatHoldsNeitherResource() {
        String from = TestServer.uniqueName();
        String to = TestServer.uniqueName();
        URI stranger = strangersTo("queue", from).get(0);
        SqsClient sqs = client(SqsClient.builder(), stranger);
        sqs.createQueue(queue -> queue.queueName(from));
        sqs.createQueue(queue -> queue.queueName(to));
        String lines = "{'body':'go','attributes':{'a':'1'},'deadLetterSource':'" + to + "'} {'body':'drop'}";

        assertThat(command(stranger, lines.replace('\'', '"'), "queue load " + from + " -"))
                .contains("Loaded 2");
        assertThat(command(stranger, "", "queue move " + from + " --attribute a=1"))
                .contains("Moved 1");
        assertThat(command(stranger, "", "queue release " + from)).contains("Released 0");
        assertThat(command(stranger, "", "queue delete " + from + " --text drop"))
                .contains("Deleted 1");
        assertThat(command(strangersTo("queue", to).get(0), "", "queue dump " + to))
                .hasLineCount(1)
                .contains("\"go\"");

        URI other = strangersTo("stream", from).get(0);
        KinesisClient kinesis = client(KinesisClient.builder(), other);
        kinesis.createStream(stream -> stream.streamName(from).shardCount(1));
        kinesis.putRecord(put -> put.streamName(from).partitionKey("k").data(SdkBytes.fromUtf8String("far")));
        assertThat(command(other, "", "stream tail " + from + " --since 1h --no-follow"))
                .contains("far");
        assertThat(command(other, "", "status")).contains("on 3 nodes");
    }

    private static String command(URI node, String input, String words) {
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        Terminal terminal = new Terminal(new ByteArrayInputStream(input.getBytes(UTF_8)), output, System.err);
        ClientCommands.run(List.of(words.split(" ")), Map.of("KHLONG_ENDPOINT", node.toString()), terminal);
        return output.toString(UTF_8);
    }

    @Test
    void theConsoleSeesEveryQueueButOnlyItsOwnerReportsItsMetrics() {
        String name = TestServer.uniqueName();
        URI stranger = strangersTo("queue", name).get(0);
        SqsClient sqs = client(SqsClient.builder(), stranger);
        String url = sqs.createQueue(queue -> queue.queueName(name)).queueUrl();
        sqs.sendMessage(message -> message.queueUrl(url).messageBody("seen from afar"));

        assertThat(RawHttp.get(stranger + "/_khlong/console/api/overview?name=" + name)
                        .body())
                .contains("\"ready\":1");
        assertThat(RawHttp.get(stranger + "/_khlong/api/v1/queue/messages?name=" + name)
                        .body())
                .contains("seen from afar");
        assertThat(RawHttp.get(stranger + "/_khlong/metrics").body())
                .contains("khlong_ready")
                .doesNotContain('"' + name + '"');
        assertThat(RawHttp.get(ownerOf("queue", name) + "/_khlong/metrics").body())
                .contains('"' + name + '"');
    }

    private static URI ownerOf(String kind, String name) {
        return ownership.ownerOf(new Address(kind, Clients.ACCOUNT, Clients.REGION, name));
    }

    private static List<URI> strangersTo(String kind, String name) {
        URI owner = ownerOf(kind, name);
        List<URI> others = NODES.stream()
                .map(KhlongServer::endpoint)
                .filter(node -> !node.equals(owner))
                .toList();
        assertThat(others).hasSize(2);
        return others;
    }

    private static String queueHeldBy(URI node) {
        return Stream.generate(TestServer::uniqueName)
                .filter(name -> node.equals(ownerOf("queue", name)))
                .findFirst()
                .orElseThrow();
    }

    private <B extends AwsClientBuilder<B, C>, C extends AutoCloseable> C client(B builder, URI node) {
        C client = Clients.connect(builder, node);
        clients.add(client);
        return client;
    }
}
