package io.khlong.internal.system.upgrade;

import static org.assertj.core.api.Assertions.assertThat;

import io.khlong.internal.system.support.Await;
import io.khlong.internal.system.support.RawAws;
import io.khlong.internal.system.support.RawHttp;
import java.math.BigInteger;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;

final class SqsState implements KeptState {
    private static final int MOVING = 100;
    private static final String ATTEMPT = "'ReceiveRequestAttemptId': 'attempt'";

    @Override
    public void write(Site site) {
        RawAws aws = site.aws();
        site.createQueue("plain", "'VisibilityTimeout': '77', 'MessageRetentionPeriod': '1209600'");
        aws.sqs("TagQueue", "{'QueueUrl': 'plain', 'Tags': {'team': 'orders'}}");
        aws.sqs(
                "AddPermission",
                "{'QueueUrl': 'plain', 'Label': 'partner', 'AWSAccountIds': ['111111111111'], 'Actions': ['SendMessage']}");
        send(site, "plain", "deleted");
        delete(site, "plain", site.receive("plain", "").at("/0/ReceiptHandle").asString());
        site.note("plain id", aws.sqs("SendMessage", """
                {'QueueUrl': 'plain', 'MessageBody': 'คลอง', 'MessageAttributes': {
                  'text': {'DataType': 'String', 'StringValue': 'a'}, 'bytes': {'DataType': 'Binary', 'BinaryValue': 'AAE='}}}""").path("MessageId"));
        send(site, "plain", "large".repeat(20_000));

        site.createQueue("fair", "");
        IntStream.range(0, 70)
                .forEach(n -> aws.sqs(
                        "SendMessage", "{'QueueUrl': 'fair', 'MessageBody': 'noisy', 'MessageGroupId': 'noisy'}"));
        aws.sqs("SendMessage", "{'QueueUrl': 'fair', 'MessageBody': 'quiet', 'MessageGroupId': 'quiet'}");

        site.createQueue("purged", "");
        send(site, "purged", "before");
        aws.sqs("PurgeQueue", "{'QueueUrl': 'purged'}");
        send(site, "purged", "after");

        site.createQueue("dead", "");
        site.createQueue("poisoned", redriveTo("dead"));
        poison(site, "first");
        site.receive("poisoned", "");

        site.createQueue("choosy", "");
        site.createQueue("turned-away", redriveTo("choosy"));
        setRedrivePermission(site, "denyAll");
        send(site, "turned-away", "refused once");
        aws.sqs("ReceiveMessage", "{'QueueUrl': 'turned-away', 'VisibilityTimeout': 0}");
        site.note(
                "refused id",
                aws.sqs("ReceiveMessage", "{'QueueUrl': 'turned-away', 'VisibilityTimeout': 0, 'WaitTimeSeconds': 20}")
                        .at("/Messages/0/MessageId"));

        site.createQueue("parked", "");
        site.createQueue("moved", redriveTo("parked"));
        IntStream.range(0, MOVING).forEach(n -> send(site, "parked", "m" + n));
    }

    @Override
    public void writeFleeting(Site site) {
        RawAws aws = site.aws();
        // Since the restart, so that it is in memory and the last call need not wait for a read.
        poison(site, "second");

        site.note(
                "page token",
                aws.sqs("ListQueues", "{'QueueNamePrefix': 'p', 'MaxResults': 3}")
                        .path("NextToken"));

        site.createQueue("timed", "");
        send(site, "timed", "to delete");
        send(site, "timed", "to return");
        JsonNode leased = site.receive("timed", "");
        site.note("receipt", leased.at("/0/ReceiptHandle"));
        aws.sqs(
                "ChangeMessageVisibility",
                "{'QueueUrl': 'timed', 'ReceiptHandle': %s, 'VisibilityTimeout': 600}",
                leased.at("/1/ReceiptHandle"));
        aws.sqs("SendMessage", "{'QueueUrl': 'timed', 'MessageBody': 'delayed', 'DelaySeconds': 900}");

        site.createQueue("orders.fifo", "'FifoQueue': 'true', 'ContentBasedDeduplication': 'true'");
        site.note("fifo id", sendInGroup(site, "a1").path("MessageId"));
        site.receive("orders.fifo", ATTEMPT);
        sendInGroup(site, "a2");
        site.note("fifo number", sendInGroup(site, "b1").path("SequenceNumber"));

        aws.sqs(
                "StartMessageMoveTask",
                "{'SourceArn': '%s', 'DestinationArn': '%s', 'MaxNumberOfMessagesPerSecond': 1}",
                RawAws.arn("sqs", "parked"),
                RawAws.arn("sqs", "moved"));
        site.advance(Duration.ofSeconds(5));
    }

    @Override
    public List<Runnable> lastCalls(Site site) {
        return List.of(() -> site.receive("poisoned", ""));
    }

    @Override
    public void check(Site site) {
        JsonNode listed = RawAws.JSON.readTree(
                RawHttp.get(site.aws().endpoint() + "/_khlong/api/v1/resources?kind=queue&prefix=plain")
                        .body());
        assertThat(listed.at("/resources/0/numbers/bytes").asLong()).isBetween(100_000L, 100_500L);
        checkPlainQueues(site);
        if (site.notes().containsKey("refused id")) {
            // The next hand-off reads the refusal that the dead-letter queue has stored.
            setRedrivePermission(site, "allowAll");
            site.assertHolds("turned-away");
            assertThat(site.messages("choosy", 1))
                    .map(message -> message.path("MessageId").asString())
                    .containsExactly(site.noted("refused id"));
        }
        site.assertHolds("timed");
        delete(site, "timed", site.noted("receipt"));

        assertThat(sendInGroup(site, "a1").path("MessageId").asString()).isEqualTo(site.noted("fifo id"));
        assertThat(new BigInteger(sendInGroup(site, "b2").path("SequenceNumber").asString()))
                .isGreaterThan(new BigInteger(site.noted("fifo number")));
        site.assertHolds("orders.fifo", "b1", "b2");
        JsonNode repeated = site.receive("orders.fifo", ATTEMPT);
        assertThat(repeated.findValuesAsString("Body")).containsExactly("a1");
        delete(site, "orders.fifo", repeated.at("/0/ReceiptHandle").asString());
        site.assertHolds("orders.fifo", "a2");

        List<JsonNode> dead = site.messages("dead", 2);
        assertThat(dead).map(message -> message.path("Body").asString()).containsExactly("first", "second");
        assertThat(dead)
                .map(message ->
                        message.at("/Attributes/DeadLetterQueueSourceArn").asString())
                .containsOnly(RawAws.arn("sqs", "poisoned"));
        site.assertHolds("poisoned");
        assertThat(site.aws()
                        .sqs("ListDeadLetterSourceQueues", "{'QueueUrl': 'dead'}")
                        .at("/queueUrls/0")
                        .asString())
                .endsWith("/poisoned");
        assertThat(moveTask(site).path("Status").asString()).isEqualTo("RUNNING");
        assertThat(moveTask(site).path("ApproximateNumberOfMessagesMoved").asInt())
                .isBetween(1, MOVING - 1);
    }

    private static void checkPlainQueues(Site site) {
        RawAws aws = site.aws();
        assertThat(aws.sqs("ListQueues", "{'QueueNamePrefix': 'p'}").path("QueueUrls"))
                .hasSize(4);
        if (site.notes().containsKey("page token")) {
            assertThat(aws.sqs(
                                    "ListQueues",
                                    "{'QueueNamePrefix': 'p', 'MaxResults': 3, 'NextToken': '%s'}",
                                    site.noted("page token"))
                            .path("QueueUrls"))
                    .map(JsonNode::asString)
                    .singleElement()
                    .asString()
                    .endsWith("/purged");
        }
        JsonNode attributes = aws.sqs("GetQueueAttributes", "{'QueueUrl': 'plain', 'AttributeNames': ['All']}")
                .path("Attributes");
        assertThat(attributes.path("VisibilityTimeout").asString()).isEqualTo("77");
        assertThat(attributes.path("Policy").asString()).contains("partner");
        assertThat(aws.sqs("ListQueueTags", "{'QueueUrl': 'plain'}")
                        .at("/Tags/team")
                        .asString())
                .isEqualTo("orders");
        List<JsonNode> plain = site.messages("plain", 2);
        assertThat(plain)
                .map(message -> message.path("Body").asString())
                .containsExactly("คลอง", "large".repeat(20_000));
        assertThat(plain.get(0).path("MessageId").asString()).isEqualTo(site.noted("plain id"));
        assertThat(plain.get(0).at("/MessageAttributes/bytes/BinaryValue").asString())
                .isEqualTo("AAE=");

        assertThat(site.receive("fair", "").findValuesAsString("Body")).hasSize(10);
        assertThat(site.receive("fair", "").findValuesAsString("Body")).contains("quiet");
        assertThat(site.messages("fair", 51)).hasSize(51);
        site.assertHolds("purged", "after");
    }

    @Override
    public void checkLater(Site site) {
        List<JsonNode> timed = site.messages("timed", 2);
        assertThat(timed)
                .map(message -> message.path("Body").asString() + " "
                        + message.at("/Attributes/ApproximateReceiveCount").asString())
                .containsExactly("to return 2", "delayed 1");
        Await.until(
                "the move task ends",
                () -> moveTask(site).path("Status").asString().equals("COMPLETED"));
        site.assertHolds(
                "moved", IntStream.range(0, MOVING).mapToObj(n -> "m" + n).toArray(String[]::new));
        site.assertHolds("parked");
    }

    private static JsonNode moveTask(Site site) {
        return site.aws()
                .sqs("ListMessageMoveTasks", "{'SourceArn': '%s'}", RawAws.arn("sqs", "parked"))
                .at("/Results/0");
    }

    /** The next receive will make a dead letter of it. */
    private static void poison(Site site, String body) {
        send(site, "poisoned", body);
        site.aws().sqs("ReceiveMessage", "{'QueueUrl': 'poisoned', 'VisibilityTimeout': 0}");
    }

    private static void setRedrivePermission(Site site, String permission) {
        site.aws()
                .sqs(
                        "SetQueueAttributes",
                        "{'QueueUrl': 'choosy', 'Attributes': {'RedriveAllowPolicy': '{\"redrivePermission\": \"%s\"}'}}",
                        permission);
    }

    private static String redriveTo(String queue) {
        return "'RedrivePolicy': '{\"deadLetterTargetArn\": \"" + RawAws.arn("sqs", queue)
                + "\", \"maxReceiveCount\": 1}'";
    }

    private static void send(Site site, String queue, String body) {
        site.aws().sqs("SendMessage", "{'QueueUrl': '%s', 'MessageBody': '%s'}", queue, body);
    }

    private static JsonNode sendInGroup(Site site, String body) {
        return site.aws()
                .sqs(
                        "SendMessage",
                        "{'QueueUrl': 'orders.fifo', 'MessageBody': '%s', 'MessageGroupId': '%s'}",
                        body,
                        body.charAt(0));
    }

    private static void delete(Site site, String queue, String receipt) {
        site.aws().sqs("DeleteMessage", "{'QueueUrl': '%s', 'ReceiptHandle': '%s'}", queue, receipt);
    }
}
