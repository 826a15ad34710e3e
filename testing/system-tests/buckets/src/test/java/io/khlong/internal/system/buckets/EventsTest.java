package io.khlong.internal.system.buckets;

import static io.khlong.internal.system.buckets.TestBucket.refused;
import static org.assertj.core.api.Assertions.assertThat;

import io.khlong.internal.kit.JsonDocuments;
import io.khlong.internal.system.support.Await;
import io.khlong.internal.system.support.RawHttp;
import io.khlong.internal.system.support.TestServer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import software.amazon.awssdk.services.s3.model.FilterRule;
import software.amazon.awssdk.services.s3.model.NotificationConfiguration;
import software.amazon.awssdk.services.s3.model.QueueConfiguration;
import software.amazon.awssdk.services.s3.model.TopicConfiguration;
import software.amazon.awssdk.services.sns.SnsClient;
import software.amazon.awssdk.services.sqs.SqsClient;
import tools.jackson.databind.JsonNode;

class EventsTest {
    @RegisterExtension
    static final TestServer SERVER = new TestServer();

    private final TestBucket bucket = TestBucket.on(SERVER);
    private final SqsClient sqs = SERVER.client(SqsClient.builder());
    private final String queue =
            sqs.createQueue(call -> call.queueName(bucket.name())).queueUrl();
    private final String queueArn = "arn:aws:sqs:us-east-1:000000000000:" + bucket.name();

    private void notify(Consumer<NotificationConfiguration.Builder> configuration) {
        bucket.s3()
                .putBucketNotificationConfiguration(
                        call -> call.bucket(bucket.name()).notificationConfiguration(configuration));
    }

    private void notifyQueue(String arn, String... events) {
        notify(it -> it.queueConfigurations(QueueConfiguration.builder()
                .id("rule")
                .queueArn(arn)
                .eventsWithStrings(events)
                .build()));
    }

    private List<JsonNode> receive(int count) {
        List<JsonNode> bodies = new ArrayList<>();
        Await.until(count + " messages", () -> {
            sqs.receiveMessage(call -> call.queueUrl(queue).maxNumberOfMessages(10))
                    .messages()
                    .forEach(message -> bodies.add(JsonDocuments.parseObject(message.body())));
            return bodies.size() >= count;
        });
        assertThat(bodies).hasSize(count);
        return bodies;
    }

    @Test
    void aQueueGetsTheTestEventAndThenEachChangeInOrderEvenIfTheBucketIsDeletedAtOnce() {
        notifyQueue(queueArn, "s3:ObjectCreated:*", "s3:ObjectRemoved:Delete");
        assertThat(receive(1).get(0).path("Event").asString()).isEqualTo("s3:TestEvent");

        String etag = bucket.put("a b/ก+", "text");
        refused("PreconditionFailed", () -> bucket.put("a b/ก+", new byte[1], call -> call.ifNoneMatch("*")));
        bucket.delete("a b/ก+");
        bucket.s3().deleteBucket(call -> call.bucket(bucket.name()));

        List<JsonNode> records =
                receive(2).stream().map(body -> body.at("/Records/0")).toList();
        assertThat(records)
                .extracting(record -> record.path("eventName").asString())
                .containsExactly("ObjectCreated:Put", "ObjectRemoved:Delete");
        assertThat(records)
                .extracting(record -> record.at("/s3/object/sequencer").asString())
                .isSorted()
                .doesNotHaveDuplicates();
        JsonNode created = records.get(0);
        assertThat(created.at("/s3/object/key").asString()).isEqualTo("a+b/%E0%B8%81%2B");
        assertThat('"' + created.at("/s3/object/eTag").asString() + '"').isEqualTo(etag);
        assertThat(created.at("/s3/object/size").asInt()).isEqualTo(4);
        assertThat(created.at("/s3/bucket/arn").asString()).isEqualTo(bucket.arn());
        assertThat(created.at("/s3/configurationId").asString()).isEqualTo("rule");
    }

    @Test
    void aTopicPublishesTheEventsThatPassTheFilter() {
        SnsClient sns = SERVER.client(SnsClient.builder());
        String topic = sns.createTopic(call -> call.name(bucket.name())).topicArn();
        sns.subscribe(call -> call.topicArn(topic).protocol("sqs").endpoint(queueArn));
        notify(it -> it.topicConfigurations(TopicConfiguration.builder()
                .topicArn(topic)
                .eventsWithStrings("s3:ObjectCreated:Put")
                .filter(filter -> filter.key(key -> key.filterRules(
                        FilterRule.builder().name("prefix").value("in%3D/").build(),
                        FilterRule.builder().name("suffix").value(".csv").build())))
                .build()));
        receive(1);

        Stream.of("in=/a.txt", "out/a.csv", "in=/a.csv").forEach(key -> bucket.put(key, ""));

        JsonNode envelope = receive(1).get(0);
        assertThat(envelope.path("Subject").asString()).isEqualTo("Amazon S3 Notification");
        assertThat(envelope.path("Message").asString()).contains("\"key\":\"in%3D/a.csv\"");
    }

    @Test
    void aDestinationThatCouldNotTakeEventsIsRefused() {
        refused("InvalidArgument", () -> notifyQueue(queueArn + "-absent", "s3:ObjectCreated:*"));
        assertThat(refused("InvalidArgument", () -> notifyQueue(queueArn + ".fifo", "s3:ObjectCreated:*")))
                .hasMessageContaining("FIFO");
        assertThat(refused("InvalidArgument", () -> notifyQueue(queueArn, "s3:Replication:*")))
                .hasMessageContaining("not supported");
        assertThat(bucket.s3()
                        .getBucketNotificationConfiguration(call -> call.bucket(bucket.name()))
                        .queueConfigurations())
                .isEmpty();
    }

    @Test
    void anEventWhoseQueueIsGoneIsKeptWithItsReasonForFourDays() {
        notifyQueue(queueArn, "s3:ObjectCreated:*");
        receive(1);
        sqs.deleteQueue(call -> call.queueUrl(queue));
        IntStream.range(0, 101).parallel().forEach(i -> bucket.put("lost-" + i, ""));
        Await.eventually(() ->
                assertThat(bucket.metric("khlong_s3_notifications_undelivered")).isEqualTo(101));

        String url = SERVER.endpoint() + "/_khlong/s3/undelivered?bucket=" + bucket.name();
        JsonNode page = JsonDocuments.parseObject(RawHttp.get(url).body());
        assertThat(page.path("notifications")).hasSize(100);
        assertThat(page.at("/notifications/0").toString()).contains(queueArn, "does not exist", "lost-");
        assertThat(JsonDocuments.parseObject(
                                RawHttp.get(url + "&from=" + page.path("next").asString())
                                        .body())
                        .path("notifications"))
                .hasSize(1);
        assertThat(bucket.metric("khlong_s3_notifications_delivered_total")).isEqualTo(1);

        SERVER.advance(Duration.ofDays(4));
        assertThat(RawHttp.get(url).body()).contains("\"notifications\":[]");
        assertThat(bucket.metric("khlong_s3_notifications_expired_total")).isEqualTo(101);
    }

    @Test
    void twoRulesCannotCoverOneEvent() {
        QueueConfiguration all = QueueConfiguration.builder()
                .queueArn(queueArn)
                .eventsWithStrings("s3:ObjectCreated:*")
                .build();
        QueueConfiguration puts =
                all.toBuilder().eventsWithStrings("s3:ObjectCreated:Put").build();

        assertThat(refused("InvalidArgument", () -> notify(it -> it.queueConfigurations(all, puts))))
                .hasMessageContaining("overlap");
        refused(
                "InvalidArgument",
                () -> notify(it -> it.queueConfigurations(
                        all.toBuilder().id("x".repeat(256)).build())));
        notify(it -> it.queueConfigurations(
                puts, all.toBuilder().eventsWithStrings("s3:ObjectCreated:Copy").build()));
    }
}
