package io.khlong.internal.system.security;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.khlong.internal.plugin.cli.ProgressBar;
import io.khlong.internal.server.KhlongServer;
import io.khlong.internal.server.OfflineStore;
import io.khlong.internal.server.Transfers;
import io.khlong.internal.server.cli.CommandLineOptions;
import io.khlong.internal.system.support.Clients;
import io.khlong.internal.system.support.Folders;
import io.khlong.internal.system.support.RawAws;
import io.khlong.internal.system.support.RawHttp;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.services.firehose.FirehoseClient;
import software.amazon.awssdk.services.kinesis.KinesisClient;
import software.amazon.awssdk.services.sns.SnsClient;
import software.amazon.awssdk.services.sqs.SqsClient;

class SafeDefaultsTest {
    private static final String KEYS = "--access-keys=test:secret:" + Clients.ACCOUNT;
    private static final Map<String, String> KMS = Map.of("KmsMasterKeyId", "alias/mine");

    @TempDir
    private Path folder;

    private KhlongServer start(String... flags) {
        return KhlongServer.start(CommandLineOptions.parse(Stream.concat(
                        Stream.of("--port=0", "--test-controls", "--data=" + folder.resolve("data")), Stream.of(flags))
                .toList()));
    }

    private String permissionsOf(String path) throws IOException {
        return PosixFilePermissions.toString(Files.getPosixFilePermissions(folder.resolve(path)));
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void theStoreStagingAndAnExportAreTheOwnersAloneEvenIfTheyWereNot() throws IOException {
        Files.createFile(folder.resolve("usual-file"));
        Files.createDirectory(folder.resolve("usual-folder"));
        for (int start = 0; start < 2; start++) {
            try (KhlongServer server = start()) {
                RawAws aws = new RawAws(server.endpoint());
                if (start == 0) {
                    aws.firehose(
                            "CreateDeliveryStream",
                            "{'DeliveryStreamName': 'f', 'S3DestinationConfiguration':"
                                    + " {'BucketARN': 'arn:aws:s3:::out', 'RoleARN': 'arn:aws:iam::000000000000:role/any'}}");
                    aws.firehose("PutRecord", "{'DeliveryStreamName': 'f', 'Record': {'Data': 'eA=='}}");
                    RawHttp.post(server.endpoint() + "/_khlong/firehose/flush", "");
                }
            }
            for (String closed : List.of("data/store", "data/staging")) {
                assertThat(permissionsOf(closed)).isEqualTo("rwx------");
                Files.setPosixFilePermissions(folder.resolve(closed), PosixFilePermissions.fromString("rwxr-xr-x"));
            }
        }
        Transfers.export(
                new OfflineStore(folder.resolve("data"), null),
                Files.copy(folder.resolve("usual-file"), folder.resolve("backup")),
                ProgressBar.hidden());

        assertThat(permissionsOf("backup")).isEqualTo("rw-------");
        assertThat(List.of(permissionsOf("data"), permissionsOf("data/buckets/out")))
                .containsOnly(permissionsOf("usual-folder"));
        assertThat(permissionsOf(Folders.filesUnder(folder.resolve("data/buckets"))
                        .get(0)
                        .toString()))
                .isEqualTo(permissionsOf("usual-file"));
    }

    @Test
    void withKeysAndNoKeyFileKmsIsRefusedButWhatHadItGoesOnWorking() throws IOException {
        Path config = Files.writeString(
                folder.resolve("khlong.yaml"),
                "queues: {old: {kms-master-key-id: alias/mine}}\ntopics: {old: {kms-master-key-id: alias/mine}}");
        start("--config=" + config).close();

        try (KhlongServer server = start(KEYS, "--config=" + config);
                SqsClient sqs = Clients.connect(SqsClient.builder(), server.endpoint());
                SnsClient sns = Clients.connect(SnsClient.builder(), server.endpoint());
                KinesisClient kinesis = Clients.connect(KinesisClient.builder(), server.endpoint());
                FirehoseClient firehose = Clients.connect(FirehoseClient.builder(), server.endpoint())) {
            sqs.setQueueAttributes(call -> call.queueUrl("old").attributesWithStrings(KMS));
            sqs.sendMessage(call -> call.queueUrl("old").messageBody("works"));
            sqs.createQueue(call -> call.queueName("plain"));
            String topic = sns.createTopic(call -> call.name("plain")).topicArn();
            kinesis.createStream(call -> call.streamName("plain").shardCount(1));

            assertThat(List.<ThrowingCallable>of(
                            () -> sqs.createQueue(call -> call.queueName("new").attributesWithStrings(KMS)),
                            () -> sqs.setQueueAttributes(
                                    call -> call.queueUrl("plain").attributesWithStrings(KMS)),
                            () -> sns.createTopic(call -> call.name("new").attributes(KMS)),
                            () -> sns.setTopicAttributes(call -> call.topicArn(topic)
                                    .attributeName("KmsMasterKeyId")
                                    .attributeValue("k")),
                            () -> kinesis.startStreamEncryption(call -> call.streamName("plain")
                                    .encryptionType("KMS")
                                    .keyId("k")),
                            () -> firehose.startDeliveryStreamEncryption(call -> call.deliveryStreamName("any"))))
                    .allSatisfy(
                            call -> assertThatThrownBy(call).hasMessageContainingAll("--encryption-key-file", "400"));
        }
        Files.writeString(
                config,
                "firehoses: {f: {s3: {bucket: b, encryption-configuration: {kms-encryption-config: {awskms-key-arn: 'arn:aws:kms:us-east-1:000000000000:key/k'}}}}}");
        assertThatThrownBy(() -> start(KEYS, "--config=" + config)).hasMessageContaining("--s3-endpoint");
        Files.writeString(config, "queues: {new: {kms-master-key-id: alias/mine}}");
        assertThatThrownBy(() -> start(KEYS, "--config=" + config)).hasMessageContaining("--encryption-key-file");
        start(KEYS, "--config=" + config, "--store=memory").close();
    }
}
