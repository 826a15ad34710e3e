package io.khlong.internal.system.console;

import static io.khlong.internal.system.support.Await.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.khlong.internal.system.support.Keys;
import io.khlong.internal.system.support.TestServer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import software.amazon.awssdk.services.sqs.model.Message;
import software.amazon.awssdk.services.sqs.model.MessageAttributeValue;
import software.amazon.awssdk.services.sqs.model.QueueAttributeName;

/** A queue's page says what has happened, and can finish the job. */
class QueuePageTest {
    @RegisterExtension
    static final TestServer SERVER = new TestServer();

    @RegisterExtension
    static final Browser BROWSER = new Browser();

    private final Aws aws = new Aws(SERVER);

    @Test
    void configureSavesOnlyWhatWasChangedAndWarnsBeforeItDeletes() {
        String url = aws.queue("orders", Map.of("MessageRetentionPeriod", "600", "VisibilityTimeout", "77"));
        aws.send(url, "old");
        SERVER.advance(Duration.ofMinutes(2));
        visit("queue/orders");
        BROWSER.click("Configure");
        BROWSER.attempt("DelaySeconds", "901");
        BROWSER.expectAlert("Delay must be a whole number, 0 to 900 seconds.");
        aws.sqs.setQueueAttributes(
                set -> set.queueUrl(url).attributesWithStrings(Map.of("MessageRetentionPeriod", "9000")));
        BROWSER.submit("DelaySeconds", "5", "VisibilityTimeout", "");
        BROWSER.expectNotice("Visibility timeout: 30 seconds", "Delay: 5 seconds");
        assertThat(settingsOf(url))
                .containsAllEntriesOf(
                        Map.of("MessageRetentionPeriod", "9000", "DelaySeconds", "5", "VisibilityTimeout", "30"));

        BROWSER.click("Configure");
        BROWSER.attempt("MessageRetentionPeriod", "60");
        BROWSER.expectAlert("This deletes 1 message older than 60 s");
        assertThat(settingsOf(url)).containsEntry("MessageRetentionPeriod", "9000");
        BROWSER.submit();
        BROWSER.expect(".ledger", "1 expired");
    }

    @Test
    void everySettingCanBeChangedAndADroppedDuplicateIsNotCalledSent() {
        String url = aws.queue("jobs.fifo");
        aws.queue("dead.fifo");
        sendToGroup(url, "once");
        visit("queue/jobs.fifo");
        BROWSER.click("Send");
        BROWSER.submit("body", "once", "group", "g");
        BROWSER.expectNotice("Dropped as a duplicate");

        BROWSER.click("Configure");
        BROWSER.attempt("FifoThroughputLimit", "perMessageGroupId");
        BROWSER.expectAlert("“Throughput quota”");
        String policy = Keys.policy("{'Effect':'Allow','Principal':'*','Action':'sqs:SendMessage','Resource':'*'}");
        BROWSER.submit(
                "DeduplicationScope",
                "messageGroup",
                "MaximumMessageSize",
                "2048",
                "Policy",
                policy,
                "deadLetters",
                "dead.fifo",
                "tags",
                "{\"team\":\"a\"}");

        assertThat(settingsOf(url))
                .containsAllEntriesOf(Map.of(
                        "DeduplicationScope",
                        "messageGroup",
                        "FifoThroughputLimit",
                        "perMessageGroupId",
                        "MaximumMessageSize",
                        "2048",
                        "Policy",
                        policy));
        assertThat(settingsOf(url).get("RedrivePolicy")).contains("dead.fifo");
        assertThat(aws.sqs.listQueueTags(list -> list.queueUrl(url)).tags()).isEqualTo(Map.of("team", "a"));
    }

    @Test
    void aDeadLetteredMessageIsNotCalledDeletedNorAFailedRedriveBegun() {
        aws.queue("dead");
        String work = aws.queue(
                "work",
                Map.of(
                        "RedrivePolicy",
                        "{\"maxReceiveCount\":1,\"deadLetterTargetArn\":\"" + aws.arn("sqs", "dead") + "\"}"));
        aws.send(work, "poison");
        visit("queue/work");
        BROWSER.click("Receive");
        assertThat(BROWSER.textOf("header .actions")).doesNotContain("Redrive");
        BROWSER.submit("seconds", "0");
        aws.receive(work, 1);
        BROWSER.click("Delete");
        BROWSER.expect("dialog", "Not deleted");

        visit("queue/dead");
        BROWSER.expect(".row", "poison");
        BROWSER.click("Delete");
        BROWSER.expect("dialog", "It is the dead-letter queue of the queue work", "It holds 1 message");
        BROWSER.click("Cancel");
        BROWSER.click("Redrive");
        BROWSER.expect("dialog", "Moves the ready messages");
        aws.sqs.deleteQueue(delete -> delete.queueUrl(work));
        aws.queue(
                "other",
                Map.of(
                        "RedrivePolicy",
                        "{\"maxReceiveCount\":1,\"deadLetterTargetArn\":\"" + aws.arn("sqs", "dead") + "\"}"));
        BROWSER.attempt();
        BROWSER.expectAlert("The redrive failed after 0 of 1", "does not exist");
    }

    @Test
    void aSearchFindsWhatIsShownWhereverItIsAndSurvivesAReload() {
        String url = aws.queue("inbox");
        String topic = aws.topic("news");
        aws.subscribe(topic, "sqs", aws.arn("sqs", "inbox"), Map.of());
        aws.publish(topic, "{\"city\":\"Zürich\"}", "any");
        MessageAttributeValue value = MessageAttributeValue.builder()
                .dataType("String")
                .stringValue("acme")
                .build();
        aws.sqs.sendMessage(
                send -> send.queueUrl(url).messageBody("tagged").messageAttributes(Map.of("tenant", value)));
        // Each fills a reply of the admin API.
        IntStream.range(0, 3)
                .forEach(n ->
                        aws.sqs.sendMessage(send -> send.queueUrl(url).messageBody("large" + " ".repeat(600_000))));

        visit("queue/inbox?search=LARGE");
        eventually(() -> assertThat(BROWSER.count(".row")).isEqualTo(3));
        BROWSER.search("\"CITY\": \"zÜrich\"");
        BROWSER.expect(".row summary", "Zürich");
        BROWSER.search("absent");
        BROWSER.expect(".panel", "The queue has 5 messages, and none has “absent”");
        BROWSER.search("Tenant=ACME");
        BROWSER.click("Consumers");
        BROWSER.reload();
        BROWSER.expect(".panel", "No recent clients");
        BROWSER.back();
        BROWSER.expect(".row summary", "tagged");
        assertThat(BROWSER.count(".row")).isOne();
    }

    @Test
    void aBlockedGroupIsFreedAndASelectionIsDownloadedAndMovedByKeyboard() {
        String url = aws.queue("jobs.fifo");
        String parked = aws.queue("parked.fifo");
        List.of("blocker", "second", "third").forEach(body -> sendToGroup(url, body));
        aws.receive(url, 1);
        visit("queue/jobs.fifo?tab=groups");
        BROWSER.click("Release");
        BROWSER.expect("tbody", "Free");
        BROWSER.click("Delete message");
        BROWSER.submit();
        BROWSER.expectNotice("Deleted 1 message.");
        assertThat(aws.receive(url, 1)).extracting(Message::body).containsExactly("second");
        BROWSER.click("Consumers");
        BROWSER.expect("tbody", "127.0.0.1", "aws-sdk-java");

        BROWSER.click("Messages");
        BROWSER.expect(".row", "third");
        BROWSER.run("URL.createObjectURL = (file) => (file.text().then((text) => (window.saved = text)), '#');"
                + "HTMLAnchorElement.prototype.click = () => {}");
        BROWSER.tabTo("Select all on this page");
        BROWSER.press(" ");
        BROWSER.tabTo("Download");
        BROWSER.press("\n");
        eventually(() -> assertThat(
                        String.valueOf(BROWSER.run("return window.saved")).lines())
                .hasSize(2)
                .last()
                .asString()
                .contains("\"body\":\"third\""));
        BROWSER.clickOn(".selection [data-key=Move]");
        BROWSER.expect("dialog", "Move 2 messages");
        BROWSER.press("parked.fifo\n");
        BROWSER.expectNotice("Moved 2 messages.");
        assertThat(aws.receive(parked, 10)).extracting(Message::body).containsExactly("second", "third");
        BROWSER.reload();
    }

    @Test
    void aMessageThatHasGoneIsNotCalledDeletedAndATakenNameIsRefused() {
        String url = aws.queue("orders");
        aws.send(url, "fleeting");
        visit("queue/orders");
        BROWSER.click("fleeting");
        BROWSER.click("Delete message");
        aws.sqs.purgeQueue(purge -> purge.queueUrl(url));
        BROWSER.attempt();
        BROWSER.expectAlert("Nothing was deleted. The message is no longer in this queue.");

        aws.topic("orders");
        aws.stream("orders", 1);
        for (String kind : List.of("queue", "topic", "stream")) {
            visit(kind);
            BROWSER.click("New " + kind);
            BROWSER.attempt("name", "orders");
            BROWSER.expectAlert("There is already a " + kind + " named orders.");
        }
    }

    private void sendToGroup(String url, String body) {
        aws.sqs.sendMessage(send -> send.queueUrl(url).messageBody(body).messageGroupId("g"));
    }

    private Map<String, String> settingsOf(String url) {
        return aws.sqs
                .getQueueAttributes(get -> get.queueUrl(url).attributeNames(QueueAttributeName.ALL))
                .attributesAsStrings();
    }

    private void visit(String place) {
        BROWSER.visit(SERVER, aws, place);
    }
}
