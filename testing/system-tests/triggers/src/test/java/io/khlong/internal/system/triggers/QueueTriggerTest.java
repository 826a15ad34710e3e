package io.khlong.internal.system.triggers;

import static org.assertj.core.api.Assertions.assertThat;

import com.amazonaws.services.lambda.runtime.events.SQSEvent;
import com.amazonaws.services.lambda.runtime.serialization.events.LambdaEventSerializers;
import io.khlong.internal.system.support.Await;
import io.khlong.internal.system.support.StandIn;
import io.khlong.internal.system.support.TestServer;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.services.sqs.model.MessageAttributeValue;
import tools.jackson.databind.JsonNode;

class QueueTriggerTest {
    @RegisterExtension
    static final TestServer SERVER = new TestServer(Site::withLambda);

    private final Site site = new Site(SERVER);

    @Test
    void eventHasAwsShapeAndItsMessageIsDeleted() {
        String queue = site.queue();
        site.trigger(queue, settings -> {});
        String body = "ünï \"quoted\"\n😀";
        var sent = site.sqs.sendMessage(message -> message.queueUrl(site.urlOf(queue))
                .messageBody(body)
                .messageAttributes(Map.of(
                        "text",
                                MessageAttributeValue.builder()
                                        .dataType("String")
                                        .stringValue("é")
                                        .build(),
                        "bytes",
                                MessageAttributeValue.builder()
                                        .dataType("Binary")
                                        .binaryValue(SdkBytes.fromUtf8String("b"))
                                        .build())));
        site.awaitLag(0);

        StandIn.Request call = site.calls.get(0);
        assertThat(call.header("X-Amz-Invocation-Type")).isEqualTo("RequestResponse");
        JsonNode record = call.json().at("/Records/0");
        assertThat(record.propertyNames())
                .containsExactly(
                        "messageId",
                        "receiptHandle",
                        "body",
                        "attributes",
                        "messageAttributes",
                        "md5OfMessageAttributes",
                        "md5OfBody",
                        "eventSource",
                        "eventSourceARN",
                        "awsRegion");
        assertThat(record.at("/messageAttributes/text").toString())
                .isEqualTo(
                        "{\"stringValue\":\"é\",\"stringListValues\":[],\"binaryListValues\":[],\"dataType\":\"String\"}");
        SQSEvent.SQSMessage parsed = LambdaEventSerializers.serializerFor(
                        SQSEvent.class, getClass().getClassLoader())
                .fromJson(call.text())
                .getRecords()
                .get(0);
        assertThat(parsed.getMessageId()).isEqualTo(sent.messageId());
        assertThat(parsed.getBody()).isEqualTo(body);
        assertThat(parsed.getMd5OfBody()).isEqualTo(sent.md5OfMessageBody());
        assertThat(parsed.getMd5OfMessageAttributes()).isEqualTo(sent.md5OfMessageAttributes());
        assertThat(parsed.getEventSourceArn()).isEqualTo(queue);
        assertThat(parsed.getAttributes())
                .containsOnlyKeys(
                        "ApproximateReceiveCount", "SentTimestamp", "SenderId", "ApproximateFirstReceiveTimestamp");
        assertThat(parsed.getMessageAttributes().get("bytes").getBinaryValue().get())
                .isEqualTo((byte) 'b');
        assertThat(site.lastResult()).isEqualTo("OK");
        assertThat(site.get("/_khlong/metrics"))
                .containsPattern("trigger_delivered_records_total\\{[^}]*" + site.uuid + "[^}]*} 1");
    }

    @Test
    void batchGoesWhenItIsFullOrItsWindowEnds() {
        String queue = site.queue();
        site.trigger(queue, settings -> settings.batchSize(3).maximumBatchingWindowInSeconds(200));
        site.send(queue, "a", "b", "c", "d");
        site.awaitLag(1);
        SERVER.advance(Duration.ofSeconds(150));
        site.awaitLag(1);
        assertThat(site.batches()).containsExactly(List.of("a", "b", "c"));

        SERVER.advance(Duration.ofSeconds(50));
        site.awaitLag(0);
        assertThat(site.batches()).last().isEqualTo(List.of("d"));
    }

    @Test
    void eventsStayWithinSixMegabytesWhateverTheirEscapes() {
        String queue = site.queue();
        site.send(queue, Collections.nCopies(7, "\"".repeat(1_000_000)).toArray(String[]::new));
        site.trigger(queue, settings -> {});
        site.awaitLag(0);

        assertThat(site.batches()).extracting(List::size).containsExactlyInAnyOrder(3, 3, 1);
        assertThat(site.calls).allMatch(call -> call.body().length <= 6 << 20);
    }

    @Test
    void failedMessageReturnsAfterItsVisibilityTimeoutAndReachesTheDeadLetterQueue() {
        String dead = site.queue("-dead", Map.of());
        String queue = site.queue(
                "",
                Map.of(
                        "VisibilityTimeout",
                        "600",
                        "RedrivePolicy",
                        "{\"maxReceiveCount\":2,\"deadLetterTargetArn\":\"" + dead + "\"}"));
        site.function = records -> Site.ERROR;
        site.trigger(queue, settings -> {});
        site.send(queue, "poison");
        site.awaitCalls(1);
        site.awaitLag(1);
        assertThat(site.lastResult())
                .startsWith("PROBLEM: Function call failed")
                .contains("boom");

        SERVER.advance(Duration.ofMinutes(10));
        site.awaitCalls(2);
        site.awaitLag(1);
        SERVER.advance(Duration.ofMinutes(10));

        assertThat(site.awaitMessages(dead)).containsExactly("poison");
        assertThat(site.calls).hasSize(2);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                                                    | 0
            null                                                  | 0
            {}                                                    | 0
            {"batchItemFailures":null}                            | 0
            {"batchItemFailures":[]}                              | 0
            {"batchItemFailures":[{"itemIdentifier":"FIRST"}]}    | 1
            {"batchItemFailures":[{"itemIdentifier":""}]}         | 2
            {"batchItemFailures":[{"itemIdentifier":null}]}       | 2
            {"batchItemFailures":[{"id":"FIRST"}]}                | 2
            {"batchItemFailures":[{"itemIdentifier":"stranger"}]} | 2
            {"batchItemFailures":"FIRST"}                         | 2
            not JSON                                              | 2
            {"errorMessage":"m","errorType":"FromAnEmulator"}     | 2
            """)
    void replySaysWhichMessagesStay(String reply, int staying) {
        String queue = site.queue();
        site.function = records -> new StandIn.Reply(
                200, reply.replace("FIRST", records.at("/0/messageId").stringValue()));
        site.send(queue, "a", "b");
        site.trigger(queue, settings -> settings.functionResponseTypesWithStrings("ReportBatchItemFailures"));
        site.awaitCalls(1);

        site.awaitLag(staying);
        assertThat(site.status().at("/totals/delivered").intValue()).isEqualTo(2 - staying);
        site.update(changes -> changes.enabled(false));
    }

    @ParameterizedTest
    @CsvSource({"result, false, 0", "result, true, 0", "errorMessage, false, 1"})
    void longReplyIsStillUnderstood(String member, boolean reportsItems, int staying) {
        String queue = site.queue();
        site.function = records -> new StandIn.Reply(200, "{\"" + member + "\":\"" + "x".repeat(300_000) + "\"}");
        site.send(queue, "a");
        site.trigger(
                queue,
                settings -> settings.functionResponseTypesWithStrings(
                        reportsItems ? List.of("ReportBatchItemFailures") : List.of()));
        site.awaitCalls(1);

        site.awaitLag(staying);
        assertThat(site.lastResult()).startsWith(staying == 0 ? "OK" : "PROBLEM");
        site.update(changes -> changes.enabled(false));
    }

    @Test
    void fifoGroupStaysInOrderAfterAPartialFailure() {
        String queue = site.queue(".fifo", Map.of("FifoQueue", "true", "ContentBasedDeduplication", "true"));
        for (String body : List.of("a1", "a2", "a3", "b1")) {
            site.sqs.sendMessage(message ->
                    message.queueUrl(site.urlOf(queue)).messageBody(body).messageGroupId(body.substring(0, 1)));
        }
        site.function = records ->
                site.calls.isEmpty() ? Site.failing(records.at("/1/messageId").stringValue()) : Site.OK;
        site.trigger(queue, settings -> settings.functionResponseTypesWithStrings("ReportBatchItemFailures"));
        site.awaitLag(2);
        SERVER.advance(Duration.ofSeconds(30));
        site.awaitLag(0);

        assertThat(site.batches()).containsExactly(List.of("a1", "a2", "a3", "b1"), List.of("a2", "a3"));
        assertThat(site.calls.get(0).json().at("/Records/0/attributes").propertyNames())
                .contains("SequenceNumber", "MessageGroupId", "MessageDeduplicationId");
    }

    @Test
    void messagesThatMatchNoFilterAreDeletedUnseen() {
        String queue = site.queue();
        site.send(queue, "{\"n\":1}", "{\"n\":7}", "plain", "other");
        site.trigger(
                queue,
                settings -> settings.filterCriteria(
                        Site.filters("{\"body\":{\"n\":[{\"numeric\":[\">\",5]}]}}", "{\"body\":[\"plain\"]}")));
        site.awaitLag(0);

        assertThat(site.payloads()).containsExactly("{\"n\":7}", "plain");
        assertThat(site.status().at("/totals/filtered").intValue()).isEqualTo(2);
    }

    @Test
    void hungFunctionGetsItsMaximumConcurrencyAndDelaysNoOther() {
        String queue = site.queue("", Map.of("VisibilityTimeout", "43200"));
        site.function = records -> StandIn.Reply.NEVER;
        site.send(queue, IntStream.range(0, 12).mapToObj(String::valueOf).toArray(String[]::new));
        site.trigger(queue, settings -> settings.batchSize(1).scalingConfig(scaling -> scaling.maximumConcurrency(7)));
        site.retryUntilCalls(7);
        SERVER.advance(Duration.ofSeconds(10));

        Site other = new Site(SERVER);
        other.trigger(other.queue(), settings -> {});
        other.send(other.queue(), "quick");
        other.awaitLag(0);
        assertThat(site.calls).hasSize(7);
        assertThat(site.status().path("openBatches").intValue()).isEqualTo(7);
    }

    @Test
    void functionThatIsThrottledIsCalledLessAndLessOften() {
        String queue = site.queue("", Map.of("VisibilityTimeout", "43200"));
        site.function = records -> new StandIn.Reply(429, "{}");
        site.send(queue, IntStream.range(0, 30).mapToObj(String::valueOf).toArray(String[]::new));
        site.trigger(queue, settings -> settings.batchSize(1));
        site.retryUntilCalls(8);
        site.awaitLag(30);
        assertThat(site.calls).hasSizeLessThan(12);

        site.function = records -> Site.OK;
        site.retryUntilCalls(30);
        assertThat(site.payloads()).doesNotHaveDuplicates();
    }

    @Test
    void disabledOrDeletedTriggerTakesNothing() {
        String queue = site.queue();
        site.trigger(queue, settings -> {});
        site.update(changes -> changes.enabled(false));
        site.send(queue, "kept");
        site.awaitLag(1);
        assertThat(site.calls).isEmpty();

        site.update(changes -> changes.enabled(true));
        site.awaitLag(0);
        site.lambda.deleteEventSourceMapping(request -> request.uuid(site.uuid));
        site.send(queue, "mine");

        assertThat(site.awaitMessages(queue)).containsExactly("mine");
        assertThat(site.payloads()).containsExactly("kept");
    }

    @Test
    void queueThatIsMadeAgainIsConsumedAgain() {
        String queue = site.queue();
        site.trigger(queue, settings -> {});
        site.sqs.deleteQueue(request -> request.queueUrl(site.urlOf(queue)));
        Await.eventually(() -> assertThat(site.lastResult()).contains("does not exist"));

        site.send(site.queue(), "again");
        site.retryUntilCalls(1);
        assertThat(site.payloads()).containsExactly("again");
    }

    @Test
    void aMessageStaysHiddenForAsLongAsItsCallIsOpen() {
        String queue = site.queue(
                ".fifo", Map.of("FifoQueue", "true", "ContentBasedDeduplication", "true", "VisibilityTimeout", "20"));
        CompletableFuture<Void> begun = new CompletableFuture<>();
        CompletableFuture<StandIn.Reply> reply = new CompletableFuture<>();
        site.function = records -> {
            begun.complete(null);
            return reply.join();
        };
        site.trigger(queue, settings -> {});
        site.sqs.sendMessage(message ->
                message.queueUrl(site.urlOf(queue)).messageGroupId("g").messageBody("slow"));
        begun.join();

        IntStream.range(0, 5).forEach(step -> SERVER.advance(Duration.ofSeconds(11)));
        reply.complete(Site.OK);

        site.awaitLag(0);
        assertThat(site.payloads()).containsExactly("slow");
    }

    @Test
    void aFilterComparesLargeNumbersIgnoresCaseAndPassesWhatItCannotJudge() {
        String queue = site.queue();
        site.trigger(queue, settings -> settings.filterCriteria(Site.filters("""
                {"body": {"at": [{"numeric": [">", 1700000000]}], "file": [{"suffix": {"equals-ignore-case": ".PNG"}}]}}""")));
        String matching = "{\"at\": 1800000000, \"other\": [{}], \"file\": \"a.Png\"}";
        String deep = "{\"a\":".repeat(300) + "1" + "}".repeat(300);

        site.send(queue, matching, matching.replace("18", "16"), matching.replace("Png", "gif"), deep);

        site.awaitLag(0);
        assertThat(site.payloads()).containsExactlyInAnyOrder(matching, deep);
    }
}
