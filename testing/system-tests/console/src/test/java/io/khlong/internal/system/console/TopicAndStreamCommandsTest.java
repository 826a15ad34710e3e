package io.khlong.internal.system.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.khlong.internal.kit.JsonDocuments;
import io.khlong.internal.plugin.cli.Terminal;
import io.khlong.internal.system.support.TestServer;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class TopicAndStreamCommandsTest {
    @RegisterExtension
    static final TestServer SERVER = new TestServer();

    private final Aws aws = new Aws(SERVER);
    private final Shell shell = Shell.as(SERVER, aws.account);

    @Test
    void whatWasUndeliveredIsListedAndSentAgain() throws Exception {
        String topic = aws.topic("t");
        aws.subscribe(topic, "sqs", aws.arn("sqs", "late"), Map.of("RawMessageDelivery", "true"));
        String first = aws.publish(topic, "one", "k");
        aws.publish(topic, "two", "k");
        SERVER.advance(Duration.ZERO);

        assertThat(shell.run("topic undelivered t --json").each("message")).containsExactly("one", "two");
        assertThat(shell.run("topic undelivered --limit 1").expect(0))
                .contains(first)
                .doesNotContain("two");
        assertThat(shell.run("status").expect(6)).contains("2 undelivered messages", "TROUBLE");
        SERVER.advance(Duration.ofMinutes(2));
        assertThat(shell.run("status").expect(6)).contains("last delivery failed");
        aws.queue("late");
        shell.run("topic resend").expect(2);
        assertThat(shell.run("topic resend t --dry-run").expect(0)).isEqualTo("Would resend 2 messages.\n");
        assertThat(shell.run("topic resend --id " + first).expect(0)).startsWith("Resent 1 message.\n");
        shell.run("topic resend --id " + first).expect(3);
        assertThat(shell.run("topic resend --json", topic).each("sent")).containsExactly("1");
        SERVER.advance(Duration.ZERO);

        assertThat(shell.run("queue dump late").each("body")).containsExactly("one", "two");
        assertThat(shell.run("topic undelivered --json").json()).isEmpty();
    }

    @Test
    void undeliveredMessagesNeedAttentionAfterTheirTopicHasGone() {
        String topic = aws.topic("t");
        aws.subscribe(topic, "sqs", aws.arn("sqs", "gone"), Map.of("RawMessageDelivery", "true"));
        aws.publish(topic, "one", "k");
        SERVER.advance(Duration.ZERO);
        aws.sns.deleteTopic(call -> call.topicArn(topic));

        assertThat(shell.run("status").expect(6)).contains("has undelivered messages");
    }

    @Test
    void aResendOfSeveralPagesEndsAlthoughItsMessagesFailAgain() {
        String topic = aws.topic("t");
        IntStream.range(0, 60)
                .forEach(n ->
                        aws.subscribe(topic, "sqs", aws.arn("sqs", "gone" + n), Map.of("RawMessageDelivery", "true")));
        IntStream.range(0, 90).forEach(n -> aws.publish(topic, "m" + n, "k"));
        SERVER.advance(Duration.ZERO);

        assertThat(shell.run("topic resend t").expect(0)).startsWith("Resent 5,400 messages.\n");
        SERVER.advance(Duration.ZERO);
        assertThat(shell.run("topic undelivered t --json").json()).hasSize(5_400);
    }

    private void reshard(int shards) {
        aws.kinesis.updateShardCount(
                update -> update.streamName("s").targetShardCount(shards).scalingType("UNIFORM_SCALING"));
    }

    private static List<String> dataIn(String lines) {
        return lines.lines()
                .map(line -> JsonDocuments.parseObject(line)
                        .path("data")
                        .path("text")
                        .asString())
                .toList();
    }

    @Test
    void aTailFromATimeIsInOrderAcrossShardsAndReshards() {
        aws.stream("s", 2);
        aws.putRecord("s", "k", "too early");
        SERVER.advance(Duration.ofHours(1));
        List<String> sent = new ArrayList<>();
        for (int shards : List.of(4, 2, 3)) {
            for (int key = 0; key < 8; key++) {
                sent.add("record " + sent.size());
                aws.putRecord("s", "key" + key, sent.get(sent.size() - 1));
                SERVER.advance(Duration.ofMillis(1));
            }
            reshard(shards);
        }

        assertThat(dataIn(shell.run("stream tail s --since 30m --no-follow --json")
                        .expect(0)))
                .isEqualTo(sent);
        assertThat(shell.run("stream tail s --since 2020-01-01T00:00Z --limit 1")
                        .expect(0))
                .contains("ARRIVED", "too early");
        shell.run("stream tail absent").expect(3);
    }

    @Test
    void aTailFromTheEndFollowsAKeyThroughASplitAndAMerge() throws Exception {
        aws.stream("s", 1);
        aws.putRecord("s", "k", "before");
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        CompletableFuture<Boolean> waiting = new CompletableFuture<>();
        OutputStream notes = new OutputStream() {
            @Override
            public void write(int next) {
                waiting.complete(true);
            }
        };
        CompletableFuture<Integer> tail = CompletableFuture.supplyAsync(() ->
                shell.run(new Terminal(InputStream.nullInputStream(), out, notes), "stream tail s --json --limit 3"));
        waiting.get(30, TimeUnit.SECONDS);

        aws.putRecord("s", "k", "parent");
        reshard(2);
        aws.putRecord("s", "k", "child");
        reshard(1);
        aws.putRecord("s", "k", "grandchild");

        assertThat(tail.get(30, TimeUnit.SECONDS)).isZero();
        assertThat(dataIn(out.toString(UTF_8))).containsExactly("parent", "child", "grandchild");
    }
}
