package io.khlong.internal.system.console;

import static org.assertj.core.api.Assertions.assertThat;

import io.khlong.internal.system.support.Await;
import io.khlong.internal.system.support.TestServer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;

/** Who is consuming, how far they are behind, and how much each resource stores. */
class ConsumersTest {
    @RegisterExtension
    static final TestServer SERVER = new TestServer();

    private final Aws aws = new Aws(SERVER);
    private final Shell shell = Shell.as(SERVER, aws.account);

    private JsonNode consumersOf(String queue) {
        return shell.run("queue consumers --json " + queue).json().get(0);
    }

    private long bytesOf(String kind) {
        return shell.run("status --json")
                .json()
                .get(0)
                .path("totals")
                .path(kind)
                .path("bytes")
                .asLong();
    }

    private void receiveAs(String agent, String url) {
        aws.sqs.receiveMessage(
                call -> call.queueUrl(url).overrideConfiguration(own -> own.putHeader("User-Agent", agent)));
    }

    @Test
    void aQueueShowsItsWaitingPollsAndItsClients() {
        String url = aws.queue("q");
        assertThat(shell.run("queue consumers q").expect(0)).contains("0 polls", "No client");
        CompletableFuture<?> poll = CompletableFuture.runAsync(
                () -> aws.sqs.receiveMessage(call -> call.queueUrl(url).waitTimeSeconds(20)),
                task -> new Thread(task).start());
        Await.until(
                "the poll waits", () -> consumersOf("q").path("waitingPolls").asInt() == 1);

        aws.send(url, "m");
        poll.join();

        JsonNode client = consumersOf("q").path("clients").get(0);
        assertThat(consumersOf("q").path("waitingPolls").asInt()).isZero();
        assertThat(client.path("address").asString()).isEqualTo("127.0.0.1");
        assertThat(client.path("userAgent").asString()).startsWith("aws-sdk-java");
        assertThat(client.path("receives").asInt()).isOne();
        assertThat(client.path("messages").asInt()).isOne();
        assertThat(shell.run("queue consumers q").expect(0)).contains("0s ago", "127.0.0.1", "aws-sdk-java");
        shell.run("queue consumers missing").expect(3);
    }

    @Test
    void onlyTheLatestClientsAndTheStartsOfTheirAgentsAreKept() {
        String url = aws.queue("q");
        IntStream.rangeClosed(0, 100).forEach(n -> receiveAs("agent-" + n + "-" + "x".repeat(5_000), url));

        assertThat(consumersOf("q").findValuesAsString("userAgent"))
                .hasSize(100)
                .allMatch(agent -> agent.length() == 400)
                .noneMatch(agent -> agent.startsWith("agent-0-"))
                .first()
                .asString()
                .startsWith("agent-100-");
    }

    @Test
    void aStreamShowsHowFarAPollerHasFallenBehind() {
        aws.stream("s", 1);
        List.of("a", "b", "c").forEach(data -> aws.putRecord("s", "key", data));
        String iterator = aws.kinesis
                .getShardIterator(call ->
                        call.streamName("s").shardId("shardId-000000000000").shardIteratorType("TRIM_HORIZON"))
                .shardIterator();
        aws.kinesis.getRecords(call -> call.shardIterator(iterator).limit(1));
        SERVER.advance(Duration.ofMinutes(2));
        aws.putRecord("s", "key", "d");

        JsonNode reader = shell.run("stream consumers s --json").json().get(0);
        assertThat(reader.path("records").asInt()).isEqualTo(3);
        assertThat(reader.path("age").asInt()).isEqualTo(120_000);
        assertThat(shell.run("stream consumers s").expect(0)).contains("2m0s ago", "polling", "127.0.0.1");

        SERVER.advance(Duration.ofHours(1));
        assertThat(shell.run("stream consumers s").expect(0)).contains("Nobody");
    }

    @Test
    void sizesRiseAndFallWithWhatIsStored() {
        String data = "x".repeat(100_000);
        String url = aws.queue("q");
        aws.stream("s", 1);
        aws.firehose("f");
        String topic = aws.sns
                .createTopic(call -> call.name("t.fifo")
                        .attributes(Map.of("FifoTopic", "true", "ArchivePolicy", "{\"MessageRetentionPeriod\":1}")))
                .topicArn();
        for (int round = 0; round < 2; round++) {
            SERVER.advance(Duration.ofHours(12));
            for (int i = 0; i < 4; i++) {
                aws.send(url, data);
                aws.putRecord("s", "key", data);
                aws.putToFirehose("f", data);
                aws.sns.publish(call -> call.topicArn(topic)
                        .message(data)
                        .messageGroupId("g")
                        .messageDeduplicationId(TestServer.uniqueName()));
            }
        }
        List<String> kinds = List.of("queue", "stream", "topic");
        assertThat(kinds).allSatisfy(kind -> assertThat(bytesOf(kind)).isBetween(800_000L, 805_000L));
        Await.until("the first batch has gone", () -> bytesOf("firehose") == 400_000);

        aws.receive(url, 4)
                .forEach(message ->
                        aws.sqs.deleteMessage(call -> call.queueUrl(url).receiptHandle(message.receiptHandle())));
        SERVER.advance(Duration.ofHours(14));
        assertThat(kinds).allSatisfy(kind -> assertThat(bytesOf(kind)).isBetween(400_000L, 402_500L));

        SERVER.advance(Duration.ofDays(4));
        assertThat(kinds).allSatisfy(kind -> assertThat(bytesOf(kind)).isZero());
        Await.until("the second batch has gone", () -> bytesOf("firehose") == 0);
    }
}
