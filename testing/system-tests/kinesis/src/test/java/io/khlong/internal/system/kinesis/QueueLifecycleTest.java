package io.khlong.internal.system.kinesis;

import static io.khlong.internal.system.kinesis.TestStreamQueue.bodies;
import static io.khlong.internal.system.kinesis.TestStreamQueue.deadAfter;
import static io.khlong.internal.system.kinesis.TestStreamQueue.onDemandStream;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.khlong.internal.server.KhlongServer;
import io.khlong.internal.server.cli.CommandLineOptions;
import io.khlong.internal.system.support.Clients;
import io.khlong.internal.system.support.RawHttp;
import io.khlong.internal.system.support.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.services.kinesis.KinesisClient;
import software.amazon.awssdk.services.kinesis.model.LimitExceededException;
import software.amazon.awssdk.services.kinesis.model.QueueAttributes;
import software.amazon.awssdk.services.kinesis.model.QueueDescription;
import software.amazon.awssdk.services.kinesis.model.QueueRecord;
import software.amazon.awssdk.services.kinesis.model.QueueStartingPositionType;
import software.amazon.awssdk.services.kinesis.model.QueueStatus;
import software.amazon.awssdk.services.kinesis.model.QueueStreamFilter;
import software.amazon.awssdk.services.kinesis.model.QueueSummary;
import software.amazon.awssdk.services.kinesis.model.ResourceInUseException;
import software.amazon.awssdk.services.kinesis.model.ResourceNotFoundException;
import software.amazon.awssdk.services.kinesis.model.StreamMode;
import software.amazon.awssdk.services.kinesis.model.Tag;
import software.amazon.awssdk.services.kinesis.model.TargetType;

class QueueLifecycleTest {
    @RegisterExtension
    static final TestServer SERVER = new TestServer();

    @RegisterExtension
    static final TestServer WITH_QUOTAS = new TestServer(options -> options.enforceQuotas(true));

    private final KinesisClient kinesis = SERVER.client(KinesisClient.builder());
    private final TestStream stream = onDemandStream(kinesis);

    @Test
    void aQueueIsDescribedUpdatedTaggedAndListed() {
        TestStreamQueue queue = TestStreamQueue.on(stream);
        TestStreamQueue second = TestStreamQueue.on(stream);
        TestStreamQueue.on(onDemandStream(kinesis));
        assertThat(queue.arn()).matches("arn:aws:kinesis:us-east-1:000000000000:queue/[a-z0-9]{17}");
        assertThat(queue.describe().queueAttributes())
                .isEqualTo(QueueAttributes.builder()
                        .visibilityTimeoutSeconds(30)
                        .applyMutation(deadAfter(6))
                        .build());
        kinesis.updateQueue(request ->
                request.queueARN(queue.arn()).queueAttributes(changes -> changes.visibilityTimeoutSeconds(5)));
        assertThat(queue.describe().queueAttributes())
                .isEqualTo(QueueAttributes.builder()
                        .visibilityTimeoutSeconds(5)
                        .applyMutation(deadAfter(6))
                        .build());
        kinesis.tagResource(request -> request.resourceARN(queue.arn()).tags(Map.of("team", "a")));
        assertThat(kinesis.listTagsForResource(request -> request.resourceARN(queue.arn()))
                        .tags())
                .containsExactly(Tag.builder().key("team").value("a").build());
        assertThat(stream.summary().queueCount()).isEqualTo(2);
        assertThat(stream.summary().consumerCount()).isZero();

        QueueStreamFilter filter =
                QueueStreamFilter.builder().streamARN(stream.arn()).build();
        var page = kinesis.listQueues(request -> request.streamFilter(filter).maxResults(1));
        var rest = kinesis.listQueues(
                request -> request.streamFilter(filter).maxResults(1).nextToken(page.nextToken()));
        assertThat(rest.nextToken()).isNull();
        assertThat(Stream.concat(page.queueSummaries().stream(), rest.queueSummaries().stream()))
                .extracting(QueueSummary::queueARN)
                .containsExactlyInAnyOrder(queue.arn(), second.arn());
        assertThat(kinesis.listQueues(request -> request.streamFilter(filter.toBuilder()
                                .streamCreationTimestamp(Instant.EPOCH)
                                .build()))
                        .queueSummaries())
                .isEmpty();
        assertThat(RawHttp.get(SERVER.endpoint() + "/_khlong/console/api/stream/queues?name=" + stream.name())
                        .body())
                .contains(queue.arn(), second.name());
    }

    @Test
    void aStreamWithAQueueCanBeNeitherDeletedNorProvisioned() {
        TestStreamQueue queue = TestStreamQueue.on(stream);
        Runnable delete = () -> kinesis.deleteStream(
                request -> request.streamName(stream.name()).enforceConsumerDeletion(true));
        assertThatThrownBy(delete::run).isInstanceOf(ResourceInUseException.class);
        assertThatThrownBy(() -> kinesis.updateStreamMode(request -> request.streamARN(stream.arn())
                        .streamModeDetails(mode -> mode.streamMode(StreamMode.PROVISIONED))))
                .isInstanceOf(ResourceInUseException.class);
        queue.delete();
        delete.run();
        assertThatThrownBy(queue::describe)
                .isInstanceOf(ResourceNotFoundException.class)
                .hasMessageStartingWith("Queue ");
    }

    @Test
    void ofCreationsThatRaceForANameExactlyOneWins() {
        List<TestStream> streams = List.of(stream, onDemandStream(kinesis), onDemandStream(kinesis));
        for (int round = 0; round < 5; round++) {
            List<CompletableFuture<Throwable>> attempts = IntStream.range(0, 9)
                    .mapToObj(racer -> CompletableFuture.supplyAsync(
                            () -> catchThrowable(() ->
                                    TestStreamQueue.named("contested", streams.get(racer % 3), null, attributes -> {})),
                            task -> new Thread(task).start()))
                    .toList();
            assertThat(attempts.stream().map(CompletableFuture::join).filter(Objects::nonNull))
                    .hasSize(8)
                    .hasOnlyElementsOfType(ResourceInUseException.class);
            List<QueueSummary> winners = kinesis.listQueues(request -> {}).queueSummaries().stream()
                    .filter(queue -> queue.queueName().equals("contested"))
                    .toList();
            assertThat(winners).hasSize(1);
            kinesis.deleteQueue(request -> request.queueARN(winners.get(0).queueARN()));
        }
    }

    @Test
    void leasesAndDeadLettersOutlastARestartButNotAReset() {
        TestStreamQueue before = TestStreamQueue.on(stream, null, deadAfter(1));
        Stream.of("dead", "in flight").forEach(body -> stream.put("key", body));
        before.receive(1, 0);
        List<QueueRecord> inFlight = before.receive();
        stream.put("key", "unread");

        SERVER.restart();
        KinesisClient client = SERVER.client(KinesisClient.builder());
        TestStreamQueue queue = new TestStreamQueue(client, before.name(), before.arn());
        assertThat(bodies(queue.receive())).containsExactly("unread");
        assertThat(bodies(queue.receiveDeadLetters())).containsExactly("dead");
        queue.acknowledge(inFlight);
        assertThat(queue.metrics(SERVER.endpoint())).containsEntry("acknowledged_records_total", 1L);
        assertThatThrownBy(() -> TestStreamQueue.named(queue.name(), onDemandStream(client), null, attributes -> {}))
                .isInstanceOf(ResourceInUseException.class);

        RawHttp.post(SERVER.endpoint() + "/_khlong/reset", "");
        assertThat(client.listQueues(request -> {}).queueSummaries()).isEmpty();
        assertThatThrownBy(queue::receive).isInstanceOf(ResourceNotFoundException.class);
        assertThat(TestStreamQueue.named(queue.name(), onDemandStream(client), null, attributes -> {})
                        .arn())
                .isNotEqualTo(queue.arn());
    }

    @Test
    void withQuotasAQueuePassesThroughItsStatesAndCountsAsAConsumer() {
        TestStream limited = onDemandStream(WITH_QUOTAS.client(KinesisClient.builder()));
        WITH_QUOTAS.advance(Duration.ofSeconds(1));
        TestStreamQueue queue = TestStreamQueue.on(limited);
        assertThat(queue.describe().queueStatus()).isEqualTo(QueueStatus.CREATING);
        assertThatThrownBy(queue::receive).isInstanceOf(ResourceNotFoundException.class);
        IntStream.range(0, 19).forEach(number -> limited.registerConsumer("c" + number));
        assertThatThrownBy(() -> TestStreamQueue.on(limited)).isInstanceOf(LimitExceededException.class);
        assertThatThrownBy(() -> limited.registerConsumer("more")).isInstanceOf(LimitExceededException.class);

        WITH_QUOTAS.advance(Duration.ofSeconds(1));
        assertThat(queue.describe().queueStatus()).isEqualTo(QueueStatus.ACTIVE);
        queue.delete();
        assertThat(queue.describe().queueStatus()).isEqualTo(QueueStatus.DELETING);
        WITH_QUOTAS.advance(Duration.ofSeconds(1));
        assertThatThrownBy(queue::describe).isInstanceOf(ResourceNotFoundException.class);
    }

    @Test
    void theConfigFileCreatesAQueueAndLaterUpdatesIt(@TempDir Path folder) throws IOException {
        QueueDescription created = declared(folder, "{starting-position: TRIM_HORIZON, max-receive-count: 3}");
        assertThat(created.streamConfigurationList().get(0).startingPosition().type())
                .isEqualTo(QueueStartingPositionType.TRIM_HORIZON);
        assertThat(created.queueAttributes().deadLetterConfiguration().maxReceiveCount())
                .isEqualTo(3);

        QueueDescription updated = declared(folder, "{visibility-timeout-seconds: 7, max-receive-count: none}");
        assertThat(updated.queueARN()).isEqualTo(created.queueARN());
        assertThat(updated.queueAttributes().visibilityTimeoutSeconds()).isEqualTo(7);
        assertThat(updated.queueAttributes().deadLetterConfiguration().targetType())
                .isEqualTo(TargetType.NONE);
        assertThatThrownBy(() -> declared(folder, "{starting-position: soon}"))
                .hasMessageContaining("khlong.yaml")
                .hasMessageContaining("must be LATEST");
    }

    private static QueueDescription declared(Path folder, String settings) throws IOException {
        Path file = Files.writeString(
                folder.resolve("khlong.yaml"), "streams: {clicks: {queues: {workers: " + settings + "}}}");
        try (KhlongServer server = KhlongServer.start(CommandLineOptions.parse(
                        List.of("--port=0", "--data=" + folder.resolve("data"), "--config=" + file)));
                KinesisClient client = Clients.connect(KinesisClient.builder(), server.endpoint())) {
            return new TestStreamQueue(
                            client,
                            "workers",
                            client.listQueues(request -> {})
                                    .queueSummaries()
                                    .get(0)
                                    .queueARN())
                    .describe();
        }
    }
}
