package io.khlong.internal.system.durability;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.khlong.internal.system.support.RawAws;
import io.khlong.internal.system.support.ServerProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** A kill leaves the page cache intact, so only the system calls can show that a reply waits for the disk. */
class SyncTest {
    private static final Pattern LOG_WRITE =
            Pattern.compile("\\d+ +p?write\\w*\\(\\d+<[^>]*/store/journal-\\d+\\.log>.*");
    private static final Pattern LOG_SYNC =
            Pattern.compile("(\\d+) +f(?:data)?sync\\(\\d+<[^>]*/store/journal-\\d+\\.log>.*");
    private static final Pattern SYNC_ENDS = Pattern.compile("(\\d+) .*f(?:data)?sync.*\\) += 0.*");

    @TempDir
    private Path folder;

    /** What each call so far must have written to the log: its own text, or for some calls anything. */
    private final List<String> evidence = new ArrayList<>();

    @BeforeAll
    static void needStrace() throws InterruptedException {
        Tools.assumeWorks("strace", "--seccomp-bpf", "-f", "-e", "inject=fdatasync:delay_enter=1", "true");
    }

    private ServerProcess serveTraced(String calls, String injection) throws IOException {
        List<String> strace = List.of(
                "strace",
                "--seccomp-bpf",
                "-f",
                "-y",
                "-s",
                "65536",
                "-e",
                "trace=" + calls,
                "-e",
                "inject=" + injection,
                "-o",
                folder.resolve("trace").toString());
        return ServerProcess.serveUnder(strace, folder.resolve("data"), folder.resolve("errors"));
    }

    @Test
    void eachChangeIsWrittenAndSyncedBeforeItsReply() throws IOException {
        // With slow syncs, a reply that did not wait would be sure to come first.
        try (ServerProcess server =
                serveTraced("write,writev,pwrite64,sendto,sendmsg,fsync,fdatasync", "fdatasync:delay_enter=30000")) {
            changeEveryService(new RawAws(server.endpoint()));
        }

        int replies = 0;
        boolean written = false;
        boolean synced = false;
        String syncingThread = null;
        for (String line : Files.readAllLines(folder.resolve("trace"), ISO_8859_1)) {
            if (line.contains("\"HTTP/1.1 200")) {
                assertThat(synced)
                        .as("call %d is durable before %s", replies, line)
                        .isTrue();
                replies++;
                written = false;
                synced = false;
                syncingThread = null;
            } else if (replies < evidence.size() && LOG_WRITE.matcher(line).matches()) {
                written |= line.contains(evidence.get(replies));
            } else {
                Matcher begins = LOG_SYNC.matcher(line);
                syncingThread = written && begins.matches() ? begins.group(1) : syncingThread;
                Matcher ends = SYNC_ENDS.matcher(line);
                synced |= ends.matches() && ends.group(1).equals(syncingThread);
            }
        }
        assertThat(replies).isEqualTo(evidence.size());
    }

    private void changeEveryService(RawAws aws) {
        aws.sqs("CreateQueue", "{'QueueName': 'a-queue', 'tags': {'%s': ''}}", expect("a-tag"));
        aws.sqs("SendMessage", "{'QueueUrl': 'a-queue', 'MessageBody': '%s'}", expect("a-message"));
        JsonNode handle = aws.sqs("ReceiveMessage", "{'QueueUrl': 'a-queue'}%s", expect(""))
                .at("/Messages/0/ReceiptHandle");
        aws.sqs(
                "ChangeMessageVisibility",
                "{'QueueUrl': 'a-queue', 'ReceiptHandle': %s, 'VisibilityTimeout': 99}%s",
                handle,
                expect(""));
        aws.sqs("DeleteMessage", "{'QueueUrl': 'a-queue', 'ReceiptHandle': %s}%s", handle, expect(""));

        String topic = aws.sns(
                        "CreateTopic",
                        "Name",
                        "a-topic",
                        "Tags.member.1.Key",
                        expect("b-tag"),
                        "Tags.member.1.Value",
                        "")
                .path("TopicArn")
                .asString();
        aws.sns("Subscribe", "TopicArn", topic, "Protocol", "sqs", "Endpoint", expect(RawAws.arn("sqs", "a-queue")));
        aws.sns("Publish", "TopicArn", topic, "Message", expect("a-notice"));

        aws.kinesis("CreateStream", "{'StreamName': 'a-stream', 'Tags': {'%s': ''}}", expect("c-tag"));
        aws.kinesis(
                "PutRecord",
                "{'StreamName': 'a-stream', 'PartitionKey': 'k', 'Data': '%s'}",
                RawAws.base64(expect("a-record")));

        aws.firehose("CreateDeliveryStream", """
                {'DeliveryStreamName': 'a-hose', 'ExtendedS3DestinationConfiguration':
                  {'BucketARN': 'arn:aws:s3:::%s', 'RoleARN': 'arn:aws:iam::000000000000:role/any'}}""", expect("a-bucket"));
        aws.firehose(
                "PutRecord",
                "{'DeliveryStreamName': 'a-hose', 'Record': {'Data': '%s'}}",
                RawAws.base64(expect("a-drop")));
    }

    private String expect(String text) {
        evidence.add(text);
        return text;
    }

    @Test
    void aFailedSyncIsNotAcknowledgedAndStopsTheServer() throws IOException {
        NumberedQueue queue;
        try (ServerProcess server = serveTraced("fdatasync", "fdatasync:error=EIO:when=25")) {
            queue = new NumberedQueue(server.endpoint(), 100);

            assertThat(queue.send(server.endpoint(), 25))
                    .extracting(RawAws.Failure::kind)
                    .isIn(RawAws.Failure.Kind.SERVER_ERROR, RawAws.Failure.Kind.UNANSWERED);
            assertThat(server.awaitExit()).isOne();
            assertThat(Files.readAllLines(folder.resolve("errors")))
                    .anyMatch(line ->
                            line.matches("khlong: .*Cannot commit.*/store/journal-\\d+\\.log: Input/output error.*"));
        }

        try (ServerProcess server = ServerProcess.serve(folder.resolve("data"))) {
            assertThat(queue.send(server.endpoint(), 1)).isNull();
            queue.assertHoldsExactlyWhatWasAcknowledged(server.endpoint());
        }
    }
}
