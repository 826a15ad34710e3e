package io.khlong.internal.system.console;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.khlong.internal.system.support.RawAws;
import io.khlong.internal.system.support.RawHttp;
import io.khlong.internal.system.support.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.services.sqs.model.Message;
import software.amazon.awssdk.services.sqs.model.MessageAttributeValue;

class QueueCommandsTest {
    @RegisterExtension
    static final TestServer SERVER = new TestServer();

    @TempDir
    Path folder;

    private final Aws aws = new Aws(SERVER);
    private final Shell shell = Shell.as(SERVER, aws.account);

    private List<String> bodiesIn(String queue) {
        return shell.run("queue dump " + queue).each("body");
    }

    private void load(String queue, Stream<String> lines) {
        shell.feed(
                        lines.collect(Collectors.joining("\n"))
                                .replace('\'', '"')
                                .getBytes(UTF_8),
                        "queue load " + queue + " -")
                .expect(0);
    }

    @Test
    void selectsByEachConditionAndHidesNothing() {
        String url = aws.queue("q");
        String first = aws.send(url, "old");
        SERVER.advance(Duration.ofHours(2));
        load(
                "q",
                Stream.of(
                        "{'body':'red','groupId':'g','attributes':{'colour':'red','size':'1'}}",
                        "{'body':'blue','deadLetterSource':'s','attributes':{'colour':'blue'}}"));

        Map.of(
                        "--id " + first,
                        List.of("old"),
                        "--text lu",
                        List.of("blue"),
                        "--attribute colour",
                        List.of("red", "blue"),
                        "--attribute colour=red --attribute size=1",
                        List.of("red"),
                        "--attribute colour=blue --attribute size",
                        List.of(),
                        "--group g",
                        List.of("red"),
                        "--source s",
                        List.of("blue"),
                        "--older-than 1h30m",
                        List.of("old"),
                        "--newer-than 1h --limit 1",
                        List.of("red"),
                        "--state inFlight",
                        List.of())
                .forEach((flags, bodies) -> assertThat(
                                shell.run("queue peek q --json " + flags).each("body"))
                        .as(flags)
                        .isEqualTo(bodies));
        assertThat(shell.run("queue peek --json", url).each("receiveCount")).containsExactly("0", "0", "0");
        assertThat(aws.receive(url, 10)).hasSize(3);
    }

    @Test
    void aDumpedDeadLetterIsLoadedWholeAndCanStillBeRedriven() throws IOException {
        aws.queue("dead.fifo");
        String source = aws.queue(
                "orders.fifo",
                Map.of(
                        "FifoQueue",
                        "true",
                        "VisibilityTimeout",
                        "0",
                        "RedrivePolicy",
                        "{\"maxReceiveCount\":1,\"deadLetterTargetArn\":\"" + aws.arn("sqs", "dead.fifo") + "\"}"));
        String body = "line\r\n\"é\" 😀 \u009b";
        Map<String, MessageAttributeValue> attributes = Map.of(
                "blob",
                        MessageAttributeValue.builder()
                                .dataType("Binary.gif")
                                .binaryValue(SdkBytes.fromByteArray(new byte[] {0, -1}))
                                .build(),
                "price",
                        MessageAttributeValue.builder()
                                .dataType("Number")
                                .stringValue("1.50")
                                .build());
        aws.sqs.sendMessage(send -> send.queueUrl(source)
                .messageBody(body)
                .messageGroupId("g")
                .messageDeduplicationId("d")
                .messageAttributes(attributes));
        aws.receive(source, 1);
        aws.receive(source, 1);

        Path dump = Files.writeString(
                folder.resolve("dump"), shell.run("queue dump dead.fifo").output());
        shell.run("queue delete dead.fifo --all").expect(0);
        assertThat(shell.run("queue load dead.fifo", dump).expect(0)).isEqualTo("Loaded 1 message.\n");
        aws.sqs.startMessageMoveTask(task -> task.sourceArn(aws.arn("sqs", "dead.fifo")));

        Message back = aws.sqs
                .receiveMessage(receive -> receive.queueUrl(source)
                        .waitTimeSeconds(10)
                        .messageAttributeNames("All")
                        .messageSystemAttributeNamesWithStrings("All"))
                .messages()
                .get(0);
        assertThat(back.body()).isEqualTo(body);
        assertThat(back.messageAttributes()).isEqualTo(attributes);
        assertThat(back.attributesAsStrings()).containsEntry("MessageGroupId", "g");
    }

    @Test
    void aMoveOfManyPagesReturnsEachSelectedDeadLetterToItsOwnSource() {
        Stream.of("dead", "even", "odd").forEach(aws::queue);
        load(
                "dead",
                IntStream.range(0, 12_000)
                        .mapToObj(n -> "{'body':'" + (n % 3 == 0 ? "x" : "y") + n + "','deadLetterSource':'"
                                + (n % 2 == 0 ? "even" : "odd") + "'}"));

        assertThat(shell.run("queue move dead --text x --dry-run").expect(0)).isEqualTo("Would move 4,000 messages.\n");
        assertThat(shell.run("queue move dead --text x --limit 300 --json").each("changed"))
                .containsExactly("300");
        assertThat(shell.run("queue move dead --text x --progress").expect(0))
                .contains("Moved 3,700 messages.", "Moving [#");

        assertThat(bodiesIn("even"))
                .isEqualTo(IntStream.range(0, 2_000).mapToObj(n -> "x" + 6 * n).toList());
        assertThat(bodiesIn("odd"))
                .isEqualTo(IntStream.range(0, 2_000)
                        .mapToObj(n -> "x" + (6 * n + 3))
                        .toList());
        assertThat(bodiesIn("dead")).hasSize(8_000).allMatch(body -> body.startsWith("y"));
    }

    @Test
    void whatCannotMoveStaysAndIsReported() {
        String url = aws.queue("q");
        aws.queue("small", Map.of("MaximumMessageSize", "1024"));
        aws.queue("other.fifo");
        Stream.of("held", "large".repeat(300), "fits").forEach(body -> aws.send(url, body));
        aws.receive(url, 1);

        assertThat(shell.run("queue move q --state ready").expect(6)).contains("Moved 0", "needs a destination");
        assertThat(shell.run("queue move q --to absent").expect(3)).contains("absent does not exist");
        shell.run("queue move q --to other.fifo").expect(2);
        assertThat(shell.run("queue move q --to small").expect(6))
                .contains("Moved 1 message.", "Left 2 messages", "shorter than 1024");
        assertThat(shell.run("queue release q --dry-run").expect(0)).contains("Would release 1 message.");
        assertThat(shell.run("queue dump q").each("state")).containsExactly("inFlight", "ready");
        shell.run("queue release q").expect(0);

        assertThat(aws.receive(url, 10)).hasSize(2);
        assertThat(bodiesIn("small")).containsExactly("fits");
    }

    @Test
    void aFifoMoveOfReadyMessagesDoesNotOvertakeOneInFlight() {
        String url = aws.queue("q.fifo");
        aws.queue("other.fifo");
        load("q.fifo", Stream.of("{'body':'first','groupId':'g'}", "{'body':'second','groupId':'g'}"));
        aws.receive(url, 1);

        assertThat(shell.run("queue move q.fifo --to other.fifo --state ready").expect(6))
                .contains("Moved 0", "is in flight");
        assertThat(bodiesIn("other.fifo")).isEmpty();
    }

    @Test
    void aFileWithAMessageThatIsTooLargeForTheQueueAddsNothing() throws IOException {
        aws.queue("q", Map.of("MaximumMessageSize", "1024"));
        Path file = Files.write(
                folder.resolve("dump"),
                Stream.of(1024, 1025)
                        .map(size -> "{\"body\":\"" + "x".repeat(size) + "\"}")
                        .toList());

        assertThat(shell.run("queue load q", file).expect(1)).contains("line 2", "MaximumMessageSize");
        assertThat(bodiesIn("q")).isEmpty();
    }

    @Test
    void aDeletionTakesOnlyWhatWasSelected() {
        String url = aws.queue("q");
        String id = aws.send(url, "one");
        aws.send(url, "two");

        shell.run("queue delete q").expect(2);
        shell.run("queue delete q --text", "").expect(2);
        shell.run("queue release q --id ,").expect(2);
        shell.run("queue delete q --all --dry-run").expect(0);
        for (String query : List.of("", "&text=one", "&all=true&dryRun=yes")) {
            assertThat(RawHttp.post(
                                    SERVER.endpoint() + "/_khlong/api/v1/queue/delete?name=q&account=" + aws.account
                                            + query,
                                    "")
                            .statusCode())
                    .isEqualTo(400);
        }
        shell.run("queue delete q --id " + id).expect(0);

        shell.run("queue delete q --id " + id).expect(3);
        assertThat(shell.run("queue delete absent --all").expect(3))
                .contains("no queue 'absent' in account " + aws.account);
        assertThat(bodiesIn("q")).containsExactly("two");
    }

    @Test
    void noMessageCanDriveTheTerminal() {
        String body = "a\u009b2J\u202e\u007f\r\nb";
        aws.send(aws.queue("q"), body);

        for (String command : List.of("peek q", "peek q --full", "peek q --json", "dump q")) {
            assertThat(shell.run("queue " + command).expect(0))
                    .contains("a\\u009b2J\\u202e\\u007f")
                    .matches("[ -~\n]+");
        }
        assertThat(bodiesIn("q")).containsExactly(body);
    }

    @Test
    void loadReadsAFileHoweverItWasSaved() throws IOException {
        aws.queue("q");
        List<byte[]> files = List.of(
                "\ufeff{\"body\":\"é\"}\r\n\r\n{\"body\":\"b\"}".getBytes(UTF_8),
                "{\"body\":\"é\"}\r\n{\"body\":\"b\"}\r\n".getBytes(UTF_16),
                "[\n  {\n    \"body\": \"é\"\n  },\n  {\"body\": \"b\", \"groupId\": null}\n]\n".getBytes(UTF_8));

        for (byte[] file : files) {
            shell.run("queue load q", Files.write(folder.resolve("dump"), file)).expect(0);
        }

        assertThat(bodiesIn("q")).containsExactly("é", "b", "é", "b", "é", "b");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "{'Body':'b'}|no field 'Body', only attributes, body",
                "{'body':{'a':1}}|must be a string",
                "{'body':'b','body':'c'}|Duplicate",
                "{'body':'b'|not JSON",
                "{'body':'b','attributes':{'a':{'type':'Binary','value':'*'}}}|not base64",
                "{'body':'b','deadLetterSource':'a b'}|name of a queue",
                "'b'|must be an object"
            })
    void aFileWithAFaultAddsNothing(String line, String fault) throws IOException {
        aws.queue("q");
        Path file = Files.writeString(
                folder.resolve("dump"), ("{'body':'good'}\n".repeat(1_500) + line).replace('\'', '"'));

        assertThat(shell.run("queue load q", file).expect(1)).contains("line 1501: ", fault);
        assertThat(bodiesIn("q")).isEmpty();
    }

    @Test
    void aLoadThatIsRefusedSaysWhereToGoOn() {
        aws.queue("q", Map.of("MaximumMessageSize", "1024"));
        byte[] lines = ("{\"body\":\"a\"}\n{\"body\":\"" + "b".repeat(2_000)
                        + "\"}\n{\"body\":\"c\",\"attributes\":{\"AWS.SNS.Reason\":\"r\"}}")
                .getBytes(UTF_8);

        assertThat(shell.feed(lines, "queue load q -").expect(1)).contains("line 2", "--skip 1");
        shell.feed(lines, "queue load q - --skip 2").expect(0);

        assertThat(bodiesIn("q")).containsExactly("a", "c");
        assertThat(shell.run("queue dump q --attribute AWS.SNS.Reason=r").each("body"))
                .containsExactly("c");
    }

    @Test
    void theListAndTheStatusCoverEveryPage() {
        IntStream.range(100, 610).parallel().forEach(n -> aws.queue("q" + n));
        aws.send(aws.queue("q609"), "last");

        assertThat(shell.run("queue list --json").each("name")).hasSize(510).isSorted();
        assertThat(shell.run("queue list q609").expect(0).lines())
                .containsExactly(
                        "NAME  READY  IN FLIGHT  DELAYED  OLDEST  SIZE  POLLS  CLIENTS  NOTE",
                        "q609      1          0        0      0s  57 B      0        0");
        assertThat(shell.run("status").expect(0))
                .contains("is ready, on 1 node")
                .containsPattern("queue +510  ready 1, in flight 0");
    }

    @Test
    void nothingIsDeletedByAChanceMatchAnIgnoredParameterOrAnotherServersUrl() {
        String id = aws.send(aws.queue("q"), "!");
        String delete = SERVER.endpoint() + "/_khlong/api/v1/queue/delete?name=q&account=" + aws.account;

        shell.run("queue delete q --text " + id.substring(0, 3)).expect(0);
        shell.run("queue delete --all http://127.0.0.1:1/" + aws.account + "/q").expect(2);
        shell.run("queue delete --all " + aws.arn("sns", "q")).expect(2);
        assertThat(RawHttp.post(delete + "&all=true", "dryRun=true").statusCode())
                .isEqualTo(400);
        assertThat(RawHttp.post(delete + "&search=other&search=!", "").statusCode())
                .isEqualTo(400);

        assertThat(shell.run("queue peek q --json --text " + id.substring(0, 8)).each("body"))
                .containsExactly("!");
    }

    @Test
    void aChangeFromADryRunsStartSparesNewerMessages() {
        String url = aws.queue("q");
        aws.send(url, "old");
        String delete = SERVER.endpoint() + "/_khlong/api/v1/queue/delete?all=true&name=q&account=" + aws.account;
        String start = RawAws.JSON
                .readTree(RawHttp.post(delete + "&dryRun=true", "").body())
                .path("start")
                .asString();
        aws.send(url, "new");

        RawHttp.post(delete + "&from=" + start, "");

        assertThat(bodiesIn("q")).containsExactly("new");
    }
}
