package io.khlong.internal.system.console;

import static io.khlong.internal.system.support.Await.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.khlong.internal.kit.JsonDocuments;
import io.khlong.internal.system.support.RawHttp;
import io.khlong.internal.system.support.StandIn;
import io.khlong.internal.system.support.TestServer;
import java.net.URI;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class ExplainTest {
    @RegisterExtension
    static final TestServer SERVER = new TestServer();

    private final Aws aws = new Aws(SERVER);
    private final String topic = aws.topic("t");

    @Test
    void eachSubscriptionSaysWhatItDidAndWhy() {
        Stream.of("all", "picky", "mended", "late", "dead").forEach(aws::queue);
        subscribeQueue("all", Map.of());
        subscribeQueue(
                "picky",
                Map.of(
                        "FilterPolicy",
                        "{\"order\":{\"total\":[{\"numeric\":[\">\",100]}]}}",
                        "FilterPolicyScope",
                        "MessageBody"));
        String mended = subscribeQueue("mended", Map.of("FilterPolicy", "{\"kind\":[\"typo\"]}"));
        subscribeQueue("missing", Map.of());
        subscribeQueue(
                "rescued", Map.of("RedrivePolicy", "{\"deadLetterTargetArn\":\"" + aws.arn("sqs", "dead") + "\"}"));
        aws.subscribe(topic, "email", "someone@example.com", Map.of());

        String id = aws.publish(topic, "{\"order\":{\"total\":42}}", "order");
        subscribeQueue("late", Map.of());
        aws.sns.setSubscriptionAttributes(set ->
                set.subscriptionArn(mended).attributeName("FilterPolicy").attributeValue("{\"kind\":[\"order\"]}"));

        eventually(() -> {
            Map<String, String> verdicts = verdicts(id, "");
            assertThat(verdicts.get("all")).startsWith("DELIVERED");
            assertThat(verdicts.get("picky"))
                    .isEqualTo("FILTERED_OUT order.total is 42, which does not match [{\"numeric\":[\">\",100]}]");
            assertThat(verdicts.get("mended")).startsWith("CHANGED_SINCE").contains("now passes");
            assertThat(verdicts.get("missing")).startsWith("DROPPED");
            assertThat(verdicts.get("rescued")).startsWith("DEAD_LETTERED");
            assertThat(verdicts.get("someone@example.com")).startsWith("NOT_CONFIRMED");
            assertThat(verdicts.get("late")).startsWith("SUBSCRIBED_LATER");
        });
        JsonNode summary = aws.console("topic/publishes?name=t&search=total").at("/publishes/0");
        assertThat(Stream.of("matched", "delivered", "failed")
                        .map(key -> summary.path(key).asInt()))
                .containsExactly(3, 1, 2);
    }

    @Test
    void anEndpointsAnswersAreShownButNotItsPassword() {
        AtomicInteger status = new AtomicInteger(503);
        CompletableFuture<String> token = new CompletableFuture<>();
        try (StandIn endpoint = new StandIn(request -> {
            JsonNode notice = request.json();
            boolean confirming =
                    notice.has("Token") && token.complete(notice.path("Token").asString());
            return new StandIn.Reply(confirming ? 200 : status.get(), "database is down");
        })) {
            aws.subscribe(
                    topic,
                    "http",
                    "http://user:hunter2@127.0.0.1:" + endpoint.url().getPort() + "/hook",
                    Map.of());
            aws.sns.confirmSubscription(confirm -> confirm.topicArn(topic).token(token.join()));
            String id = aws.publish(topic, "hello", "any");
            eventually(() -> assertThat(verdicts(id, "").values())
                    .containsExactly("RETRYING The endpoint answered 503. It said: database is down"));

            status.set(202);
            SERVER.advance(Duration.ofSeconds(20));

            eventually(() ->
                    assertThat(verdicts(id, "").values()).containsExactly("DELIVERED The endpoint answered 202."));
            assertThat(aws.console("topic?name=t").at("/node/numbers/delivered").asInt())
                    .isEqualTo(1);
            assertThat(Stream.of("topic/explain?name=t&messageId=" + id, "topic/subscribers?name=t", "overview")
                            .map(path -> aws.console(path).toString()))
                    .allMatch(reply -> reply.contains("127.0.0.1"))
                    .noneMatch(reply -> reply.contains("hunter2"));
        }
    }

    @Test
    void amongManySubscriptionsTheMatchesComeFirstAndTheRestCanBeSearched() {
        for (int i = 0; i < 130; i++) {
            subscribeQueue("tenant-" + i, Map.of("FilterPolicy", "{\"kind\":[\"" + i + "\"]}"));
        }
        aws.queue("tenant-129");
        String id = aws.publish(topic, "hello", "129");

        JsonNode explained = aws.console("topic/explain?name=t&messageId=" + id);

        assertThat(explained.at("/verdicts/0/subscriber/endpoint").asString()).endsWith("tenant-129");
        assertThat(explained.path("omitted").asInt()).isEqualTo(30);
        assertThat(verdicts(id, "tenant-128"))
                .containsOnlyKeys("tenant-128")
                .containsValue("FILTERED_OUT kind is \"129\", which does not match [\"128\"]");
    }

    @ParameterizedTest
    @CsvSource({
        "topic/explain?name=t&messageId=x,400",
        "topic/explain?name=t&messageId=00000000-0000-0000-0000-000000000000,400",
        "topic?name=absent,404",
        "topic?name=,400",
        "topic,400",
        "../../api/v1/queue/messages?name=absent,404",
        "../../api/v1/queue/messages?name=q&from=9999999999999999999,400",
        "../../api/v1/queue/messages?name=q&state=x,400",
        "../../api/v1/stream/records?name=absent&shard=x,404",
        "overview?region=%3C,400",
        "other,404"
    })
    void aBadQuestionGetsAReason(String question, int status) {
        var response =
                RawHttp.get(URI.create(aws.consoleUrl(question)).normalize().toString());

        assertThat(response.statusCode()).isEqualTo(status);
        assertThat(JsonDocuments.parseObject(response.body()).path("error").asString())
                .isNotEmpty();
    }

    private String subscribeQueue(String name, Map<String, String> attributes) {
        return aws.subscribe(topic, "sqs", aws.arn("sqs", name), attributes);
    }

    /** The result and the reason, by the last part of the endpoint. */
    private Map<String, String> verdicts(String messageId, String search) {
        return aws.console("topic/explain?name=t&messageId=" + messageId + "&search=" + search)
                .path("verdicts")
                .valueStream()
                .collect(Collectors.toMap(
                        verdict -> verdict.at("/subscriber/endpoint").asString().replaceFirst(".*:", ""),
                        verdict -> verdict.path("result").asString() + " "
                                + verdict.path("reason").asString()));
    }
}
