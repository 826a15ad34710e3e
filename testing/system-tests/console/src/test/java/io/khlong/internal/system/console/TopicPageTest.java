package io.khlong.internal.system.console;

import static io.khlong.internal.system.support.Await.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.khlong.internal.system.support.RawHttp;
import io.khlong.internal.system.support.StandIn;
import io.khlong.internal.system.support.TestServer;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import software.amazon.awssdk.services.sqs.model.Message;

/** A topic's page says what has happened, and can finish the job. */
class TopicPageTest {
    @RegisterExtension
    static final TestServer SERVER = new TestServer();

    @RegisterExtension
    static final Browser BROWSER = new Browser();

    private final Aws aws = new Aws(SERVER);

    @Test
    void aDuplicateIsNeitherPublishedNorDelivered() {
        String url = aws.queue("jobs.fifo");
        String topic = aws.sns
                .createTopic(create -> create.name("events.fifo").attributes(Map.of("FifoTopic", "true")))
                .topicArn();
        aws.subscribe(topic, "sqs", aws.arn("sqs", "jobs.fifo"), Map.of());
        aws.sqs.sendMessage(send ->
                send.queueUrl(url).messageBody("direct").messageGroupId("g").messageDeduplicationId("same"));

        visit("topic/events.fifo");
        BROWSER.click("Publish");
        BROWSER.submit("body", "first", "group", "g", "deduplicationId", "same");
        BROWSER.expectNotice("1 queue dropped it as a duplicate");
        BROWSER.click("Publish");
        BROWSER.submit("body", "second", "group", "g", "deduplicationId", "same");
        BROWSER.expectNotice("Dropped as a duplicate");

        BROWSER.expect(".explain", "0 of 1 delivered", "The queue dropped it", "1 later one was dropped");
        assertThat(aws.receive(url, 10)).extracting(Message::body).containsExactly("direct");
        assertThat(RawHttp.get(SERVER.endpoint() + "/_khlong/sns/undelivered?account=" + aws.account)
                        .body())
                .contains("\"messages\":[]");
    }

    @Test
    void aMissingTargetIsWarnedOfAndItsFailureOutlastsPublishesAndARestart() {
        String topic = aws.topic("news");
        visit("topic/news");
        BROWSER.click("Subscribe");
        BROWSER.attempt("endpoint", "absent", "filter", "{\"kind\":[\"wanted\"]}");
        BROWSER.expectAlert("There is no queue named absent");
        BROWSER.submit();
        BROWSER.expectNotice("its deliveries will fail");
        aws.publish(topic, "lost", "wanted");
        aws.publish(topic, "also lost", "wanted");
        IntStream.range(0, 101).parallel().forEach(n -> aws.publish(topic, "noise", "other"));
        BROWSER.open("about:blank");
        SERVER.restart();
        Aws again = new Aws(SERVER, aws.account);

        visit("topic/news?tab=subscriptions");
        BROWSER.expect("tbody", "failing", "The destination does not exist.");
        String url = again.queue("absent");
        BROWSER.click("Undelivered");
        BROWSER.clickOn(".row summary");
        BROWSER.clickOn(".row[open] [data-key=Resend]");
        BROWSER.expectNotice("Trying 1 notification again");
        eventually(() -> assertThat(again.receive(url, 10))
                .singleElement()
                .extracting(Message::body)
                .asString()
                .contains("also lost"));
        BROWSER.click("Resend all");
        BROWSER.submit();
        BROWSER.expect(".panel", "Nothing undelivered");
        BROWSER.click("Subscriptions");
        BROWSER.expect("tbody", "has worked since");
    }

    @Test
    void aPendingSubscriptionSaysWhyAndIsAskedAgainOrRemoved() {
        try (StandIn endpoint = new StandIn(request -> new StandIn.Reply(403, "not you"))) {
            String topic = aws.topic("hooks");
            visit("topic/hooks?tab=subscriptions");
            BROWSER.click("Subscribe");
            BROWSER.submit("protocol", "http", "endpoint", endpoint.url().toString());
            BROWSER.expectNotice("The request to confirm failed", "not you");

            endpoint.behave(request -> new StandIn.Reply(200, ""));
            int asked = endpoint.requests.size();
            BROWSER.click("Resend request");
            BROWSER.submit();
            eventually(() -> assertThat(endpoint.requests).hasSizeGreaterThan(asked));
            BROWSER.click("Remove");
            BROWSER.submit();

            BROWSER.expect(".panel", "No subscriptions");
            assertThat(aws.sns
                            .listSubscriptionsByTopic(list -> list.topicArn(topic))
                            .subscriptions())
                    .isEmpty();
        }
    }

    @Test
    void settingsAreChangedOneByOneAndSearchesWithNoHitSaySo() {
        aws.queue("reader");
        String topic = aws.topic("news");
        String subscription = aws.subscribe(topic, "sqs", aws.arn("sqs", "reader"), Map.of());
        aws.publish(topic, "Hello", "Greeting");
        visit("topic/news?search=KIND%3Dgreeting&subscriber=nobody");
        BROWSER.expect(".explain", "Hello", "No subscriber has “nobody”");
        BROWSER.fill(".publishes input", "absent");
        BROWSER.expect(".explain", "No recent publish has “absent”");

        BROWSER.click("Configure");
        BROWSER.expect("dialog", "Display name");
        aws.sns.setTopicAttributes(
                set -> set.topicArn(topic).attributeName("SignatureVersion").attributeValue("2"));
        BROWSER.submit("DisplayName", "News", "tags", "{\"team\":\"a\"}");
        assertThat(aws.sns.getTopicAttributes(get -> get.topicArn(topic)).attributes())
                .containsAllEntriesOf(Map.of("DisplayName", "News", "SignatureVersion", "2"));
        assertThat(aws.sns.listTagsForResource(list -> list.resourceArn(topic)).tags())
                .hasSize(1);

        BROWSER.click("Subscriptions");
        BROWSER.click("Edit");
        BROWSER.fill("dialog [name=filter]", "{\"order\":{\"total\":[1]}}");
        BROWSER.clickOn("dialog [name=onBody]");
        BROWSER.clickOn("dialog [name=RawMessageDelivery]");
        BROWSER.submit();
        assertThat(aws.sns
                        .getSubscriptionAttributes(get -> get.subscriptionArn(subscription))
                        .attributes())
                .containsAllEntriesOf(Map.of("FilterPolicyScope", "MessageBody", "RawMessageDelivery", "true"));
    }

    @Test
    void deletingAQueueWarnsOfATopicWithManySubscribers() {
        String topic = aws.topic("crowded");
        IntStream.range(0, 45)
                .parallel()
                .forEach(n -> aws.subscribe(topic, "sqs", aws.arn("sqs", "other-" + n), Map.of()));
        aws.queue("last");
        aws.subscribe(topic, "sqs", aws.arn("sqs", "last"), Map.of());

        visit("queue/last");
        BROWSER.expect("h1", "last");
        BROWSER.click("Delete");

        BROWSER.expect("dialog", "It is fed by the topic crowded");
    }

    @Test
    void theOutboxFollowsWhatOthersDoToIt() {
        aws.sns.publish(publish -> publish.phoneNumber("+15555550100").message("Stale"));
        visit("outbox?search=STALE");
        BROWSER.expect(".row", "Stale");

        RawHttp.delete(SERVER.endpoint() + "/_khlong/sns/outbox?account=" + aws.account);
        BROWSER.search("stale");

        BROWSER.expect("main", "No message has “stale”");
    }

    private void visit(String place) {
        BROWSER.visit(SERVER, aws, place);
    }
}
