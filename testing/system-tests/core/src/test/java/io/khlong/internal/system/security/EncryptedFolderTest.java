package io.khlong.internal.system.security;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.khlong.internal.firehose.FirehoseOptions;
import io.khlong.internal.server.KhlongServer;
import io.khlong.internal.server.OfflineStore;
import io.khlong.internal.server.ServerOptions;
import io.khlong.internal.server.StoreEncryption;
import io.khlong.internal.system.support.Await;
import io.khlong.internal.system.support.Clients;
import io.khlong.internal.system.support.RawHttp;
import io.khlong.internal.system.support.ServerProcess;
import io.khlong.internal.system.support.StandIn;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Logger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.services.firehose.FirehoseClient;
import software.amazon.awssdk.services.firehose.model.DeliveryStreamEncryptionConfigurationInput;
import software.amazon.awssdk.services.kinesis.KinesisClient;
import software.amazon.awssdk.services.sns.SnsClient;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.sqs.model.Message;
import software.amazon.awssdk.services.sqs.model.MessageAttributeValue;

/** Encryption at rest, through all four services. */
class EncryptedFolderTest {
    private static final String PAYLOAD = "the-secret-payload";
    private static final String OLD_KEY = "11".repeat(32);
    private static final String NEW_KEY = "22".repeat(32);

    private final StandIn s3 = new StandIn(request -> new StandIn.Reply(200, "<UploadId>1</UploadId>"));
    private final List<AutoCloseable> open = new ArrayList<>(List.of(s3));

    @TempDir
    private Path data;

    @TempDir
    private Path elsewhere;

    private KhlongServer server;
    private SqsClient sqs;
    private SnsClient sns;
    private KinesisClient kinesis;
    private FirehoseClient firehose;

    @AfterEach
    void stop() throws Exception {
        server.close();
        for (AutoCloseable each : open) {
            each.close();
        }
    }

    @Test
    void noPayloadIsInTheFolderEvenWhileAnObjectIsUploaded() throws Exception {
        start(keyFile(OLD_KEY));
        fill();
        sendWithThePayloadAsItsId();
        List<Path> staged = new CopyOnWriteArrayList<>();
        List<Path> revealing = new CopyOnWriteArrayList<>();
        s3.behave(request -> {
            staged.addAll(filesWith(data.resolve("staging"), ""));
            revealing.addAll(filesWith(data.resolve("staging"), PAYLOAD));
            return new StandIn.Reply(200, "<UploadId>1</UploadId>");
        });
        // More than one part of an upload.
        String record = PAYLOAD.repeat(50_000);
        for (int i = 0; i < 10; i++) {
            putToFirehose(record);
        }

        RawHttp.advanceClock(server.endpoint(), Duration.ofMinutes(1));
        Await.until(
                "the upload ends",
                () -> s3.requests.stream().anyMatch(request -> request.text().startsWith("<CompleteMultipartUpload>")));

        String uploaded = s3.requests.stream()
                .filter(request -> request.method().equals("PUT"))
                .map(StandIn.Request::text)
                .collect(Collectors.joining());
        assertThat(uploaded.equals(PAYLOAD + record.repeat(10)))
                .as("the object is whole")
                .isTrue();
        assertThat(staged).isNotEmpty();
        assertThat(revealing).isEmpty();
        server.close();
        assertThat(filesWith(data, PAYLOAD)).isEmpty();
        assertThatThrownBy(() -> start(null)).hasMessageStartingWith("The data is encrypted, but no key was given");
        assertThatThrownBy(() -> start(keyFile(NEW_KEY))).hasMessageContaining("wrong key file");
        start(keyFile(OLD_KEY));
        assertThatNothingIsLost();
        sendWithThePayloadAsItsId();
        assertThat(sqs.receiveMessage(call -> call.queueUrl("ids.fifo").maxNumberOfMessages(10))
                        .messages())
                .hasSize(1);
    }

    @Test
    void aPlainFolderIsEncryptedAndThenMovedToANewKey() throws Exception {
        start(null);
        fill();
        server.close();
        // This start copies small values from the journal into a table file.
        start(null);
        sqs.sendMessage(call -> call.queueUrl(
                        sqs.createQueue(queue -> queue.queueName("gone")).queueUrl())
                .messageBody(PAYLOAD));
        sqs.deleteQueue(call -> call.queueUrl("gone"));
        server.close();
        assertThat(filesWith(data, PAYLOAD)).hasSizeGreaterThan(1);
        assertThatThrownBy(() -> start(keyFile(OLD_KEY))).hasMessageContaining("run `khlong encrypt`");

        ServerProcess.Exit exit = ServerProcess.runToExit(
                Map.of(),
                "encrypt",
                "--data",
                data.toString(),
                "--encryption-key-file",
                keyFile(OLD_KEY).toString());

        assertThat(exit.output()).as("%s", exit).startsWith("Encrypted ");
        assertThat(filesWith(data, PAYLOAD)).isEmpty();
        start(keyFile(NEW_KEY, OLD_KEY));
        assertThatThrownBy(() -> StoreEncryption.encrypt(new OfflineStore(data, null), keyFile(NEW_KEY, OLD_KEY)))
                .hasMessageContaining("is locked");
        server.close();
        assertThatThrownBy(() -> start(keyFile(NEW_KEY))).hasMessageContaining("put it back");
        StoreEncryption.encrypt(new OfflineStore(data, null), keyFile(NEW_KEY, OLD_KEY));
        start(keyFile(NEW_KEY));
        // Its id was stored while the data was plain, so this is a duplicate.
        sqs.sendMessage(call -> call.queueUrl("queue.fifo")
                .messageBody("again")
                .messageGroupId(PAYLOAD)
                .messageDeduplicationId("1"));
        assertThatNothingIsLost();
    }

    @Test
    void askingForKmsIsWarnedOfOnlyWithoutAKey() throws Exception {
        List<String> warnings = new CopyOnWriteArrayList<>();
        Logger log = Logger.getLogger("io.khlong.internal.server.KmsGuard");
        log.setFilter(record -> !warnings.add(record.getMessage()));
        open.add(() -> log.setFilter(null));
        start(null);
        fill();
        assertThat(warnings).isEmpty();

        askForKms("plain");
        server.close();
        StoreEncryption.encrypt(new OfflineStore(data, null), keyFile(OLD_KEY));
        start(keyFile(OLD_KEY));
        askForKms("sealed");

        assertThat(warnings)
                .allMatch(warning -> warning.contains("NOT encrypted"))
                .map(warning -> warning.substring(0, warning.indexOf(' ')))
                .containsExactly(
                        "CreateQueue",
                        "SetQueueAttributes",
                        "CreateTopic",
                        "SetTopicAttributes",
                        "StartStreamEncryption",
                        "CreateDeliveryStream",
                        "StartDeliveryStreamEncryption");
    }

    private void sendWithThePayloadAsItsId() {
        sqs.createQueue(call -> call.queueName("ids.fifo").attributesWithStrings(Map.of("FifoQueue", "true")));
        sqs.sendMessage(call ->
                call.queueUrl("ids.fifo").messageBody("m").messageGroupId("g").messageDeduplicationId(PAYLOAD));
    }

    private void askForKms(String name) {
        Map<String, String> key = Map.of("KmsMasterKeyId", "alias/mine");
        sqs.createQueue(call -> call.queueName(name).attributesWithStrings(key));
        sqs.setQueueAttributes(call -> call.queueUrl(name).attributesWithStrings(key));
        String topic = sns.createTopic(call -> call.name(name).attributes(key)).topicArn();
        sns.setTopicAttributes(
                call -> call.topicArn(topic).attributeName("KmsMasterKeyId").attributeValue("alias/other"));
        kinesis.startStreamEncryption(
                call -> call.streamName("stream").encryptionType("KMS").keyId("alias/mine"));
        DeliveryStreamEncryptionConfigurationInput owned = DeliveryStreamEncryptionConfigurationInput.builder()
                .keyType("AWS_OWNED_CMK")
                .build();
        createDeliveryStream(name, owned);
        firehose.startDeliveryStreamEncryption(
                call -> call.deliveryStreamName(name).deliveryStreamEncryptionConfigurationInput(owned));
    }

    private void createDeliveryStream(String name, DeliveryStreamEncryptionConfigurationInput encryption) {
        firehose.createDeliveryStream(call -> call.deliveryStreamName(name)
                .deliveryStreamEncryptionConfigurationInput(encryption)
                .extendedS3DestinationConfiguration(to -> to.bucketARN("arn:aws:s3:::" + name)
                        .roleARN("arn:aws:iam::000000000000:role/any")
                        .bufferingHints(hints -> hints.sizeInMBs(64).intervalInSeconds(60))));
    }

    private void putToFirehose(String text) {
        firehose.putRecord(
                call -> call.deliveryStreamName("hose").record(record -> record.data(SdkBytes.fromUtf8String(text))));
    }

    /** Puts the payload wherever a service takes a user's text, but for names. */
    private void fill() {
        String queue = sqs.createQueue(call -> call.queueName("queue.fifo")
                        .tags(Map.of(PAYLOAD, PAYLOAD))
                        .attributesWithStrings(Map.of("FifoQueue", "true")))
                .queueUrl();
        sqs.sendMessage(call -> call.queueUrl(queue)
                .messageBody(PAYLOAD)
                .messageGroupId(PAYLOAD)
                .messageDeduplicationId("1")
                .messageAttributes(Map.of(
                        PAYLOAD,
                        MessageAttributeValue.builder()
                                .dataType("String")
                                .stringValue(PAYLOAD)
                                .build())));
        String topic = sns.createTopic(call -> call.name("topic.fifo")
                        .attributes(Map.of("FifoTopic", "true", "ArchivePolicy", "{\"MessageRetentionPeriod\":\"1\"}")))
                .topicArn();
        sns.subscribe(call -> call.topicArn(topic)
                .protocol("sqs")
                .endpoint("arn:aws:sqs:us-east-1:000000000000:queue.fifo")
                .attributes(Map.of("RawMessageDelivery", "true")));
        sns.publish(call -> call.topicArn(topic)
                .message(PAYLOAD)
                .subject(PAYLOAD)
                .messageGroupId(PAYLOAD)
                .messageDeduplicationId("2"));
        sns.subscribe(
                call -> call.topicArn(sns.createTopic(mail -> mail.name("mail")).topicArn())
                        .protocol("email")
                        .endpoint(PAYLOAD + "@example.com"));
        sns.publish(call -> call.phoneNumber("+15550100").message(PAYLOAD));
        kinesis.createStream(call -> call.streamName("stream").shardCount(1));
        kinesis.putRecord(
                call -> call.streamName("stream").partitionKey(PAYLOAD).data(SdkBytes.fromUtf8String(PAYLOAD)));
        createDeliveryStream("hose", null);
        putToFirehose(PAYLOAD);
    }

    private void assertThatNothingIsLost() {
        List<Message> messages = new ArrayList<>();
        Await.until("both messages arrive", () -> {
            for (Message message :
                    sqs.receiveMessage(call -> call.queueUrl("queue.fifo")).messages()) {
                messages.add(message);
                sqs.deleteMessage(call -> call.queueUrl("queue.fifo").receiptHandle(message.receiptHandle()));
            }
            return messages.size() == 2;
        });
        assertThat(messages).map(Message::body).containsOnly(PAYLOAD);
        assertThat(sqs.receiveMessage(call -> call.queueUrl("queue.fifo")).messages())
                .isEmpty();
        String iterator = kinesis.getShardIterator(call -> call.streamName("stream")
                        .shardId("shardId-000000000000")
                        .shardIteratorType("TRIM_HORIZON"))
                .shardIterator();
        assertThat(kinesis.getRecords(call -> call.shardIterator(iterator)).records())
                .map(record -> record.data().asUtf8String())
                .containsExactly(PAYLOAD);
    }

    private void start(Path keyFile) {
        server = KhlongServer.start(ServerOptions.builder()
                .port(0)
                .dataFolder(data)
                .testControls(true)
                .wallClock(InstantSource.fixed(Instant.now()))
                .service(FirehoseOptions.DEFAULTS.withS3Endpoint(s3.url()))
                .encryptionKeyFile(keyFile)
                .build());
        sqs = Clients.connect(SqsClient.builder(), server.endpoint());
        sns = Clients.connect(SnsClient.builder(), server.endpoint());
        kinesis = Clients.connect(KinesisClient.builder(), server.endpoint());
        firehose = Clients.connect(FirehoseClient.builder(), server.endpoint());
        open.addAll(List.of(sqs, sns, kinesis, firehose));
    }

    private Path keyFile(String... keys) throws IOException {
        return Files.write(elsewhere.resolve("keys"), List.of(keys));
    }

    /** Also those that have it as a store key does, with one added to each byte. */
    private static List<Path> filesWith(Path folder, String text) {
        String inAKey =
                text.chars().mapToObj(next -> String.valueOf((char) (next + 1))).collect(Collectors.joining());
        List<Path> found = new ArrayList<>();
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                String content = Files.readString(file, ISO_8859_1);
                if (content.contains(text) || content.contains(inAKey)) {
                    found.add(file);
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return found;
    }
}
