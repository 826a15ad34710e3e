package io.khlong.internal.system.console;

import static io.khlong.internal.system.support.Await.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.khlong.internal.system.support.RawAws;
import io.khlong.internal.system.support.RawHttp;
import io.khlong.internal.system.support.TestServer;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import software.amazon.awssdk.services.sns.model.MessageAttributeValue;
import tools.jackson.databind.JsonNode;

class SnsInspectionTest {
    @RegisterExtension
    static final TestServer SERVER = new TestServer();

    private static final String ONE = "+15555550101";
    private static final String TWO = "+15555550102";

    private final Aws aws = new Aws(SERVER);
    private final String texts = "sms-messages?accountId=" + aws.account;

    @Test
    void textsAreListedByNumberAndDeletedForOneOrAll() {
        MessageAttributeValue count = MessageAttributeValue.builder()
                .dataType("Number")
                .stringValue("3")
                .build();
        String id = aws.sns
                .publish(text -> text.phoneNumber(ONE).message("first").messageAttributes(Map.of("count", count)))
                .messageId();
        aws.sns.publish(text -> text.phoneNumber(TWO).message("second"));
        eventually(() -> assertThat(bodies(texts)).containsExactlyInAnyOrder("first", "second"));

        assertThat(get(texts + "&phoneNumber=" + ONE)).isEqualTo(RawAws.JSON.readTree("""
                {'sms_messages': {'%1$s': [{'PhoneNumber': '%1$s', 'TopicArn': null, 'SubscriptionArn': null,
                  'MessageId': '%2$s', 'Message': 'first', 'MessageStructure': null, 'Subject': null,
                  'MessageAttributes': {'count': {'DataType': 'Number', 'StringValue': '3'}}}]}, 'region': 'us-east-1'}
                """.formatted(ONE, id)));
        assertThat(bodies(texts + "&region=eu-west-1")).isEmpty();

        assertThat(delete(texts + "&phonenumber=" + ONE)).isEqualTo(400);
        assertThat(delete(texts + "&phoneNumber=")).isEqualTo(400);
        assertThat(delete(texts + "&phoneNumber=" + ONE)).isEqualTo(204);
        aws.sns.publish(text -> text.phoneNumber(ONE).message("third"));
        eventually(() -> assertThat(bodies(texts)).containsExactly("second", "third"));
        SERVER.restart();
        assertThat(bodies(texts)).containsExactly("second", "third");

        assertThat(delete(texts)).isEqualTo(204);
        assertThat(get(texts).path("sms_messages")).isEmpty();
    }

    @Test
    void pushesAreShownAsTheyWerePublishedAndOutlastTheTexts() {
        String application = aws.sns
                .createPlatformApplication(
                        app -> app.name("a").platform("GCM").attributes(Map.of("PlatformCredential", "c")))
                .platformApplicationArn();
        String device = aws.sns
                .createPlatformEndpoint(
                        each -> each.platformApplicationArn(application).token("t"))
                .endpointArn();
        aws.sns.publish(push -> push.targetArn(device).message("hello"));
        String pushes = "platform-endpoint-messages?endpointArn=" + device;
        eventually(() -> assertThat(bodies(pushes)).containsExactly("hello"));

        delete(texts);
        assertThat(get(pushes).path("platform_endpoint_messages").path(device).findValuesAsString("TargetArn"))
                .containsExactly(device);
        delete(pushes);
        assertThat(bodies(pushes)).isEmpty();
    }

    @Test
    void aSubscriptionsTokenConfirmsIt() {
        String topic = aws.topic("t");
        String arn = aws.subscribe(topic, "email", "someone@example.com", Map.of());

        JsonNode reply = get("subscription-tokens/" + arn);
        aws.sns.confirmSubscription(confirm ->
                confirm.topicArn(topic).token(reply.path("subscription_token").asString()));

        assertThat(reply.path("subscription_arn").asString()).isEqualTo(arn);
        assertThat(aws.sns
                        .getSubscriptionAttributes(get -> get.subscriptionArn(arn))
                        .attributes())
                .containsEntry("PendingConfirmation", "false");
        assertThat(RawHttp.get(url("subscription-tokens/" + arn.replace(":t:", ":other:")))
                        .statusCode())
                .isEqualTo(404);
        assertThat(RawHttp.get(url("subscription-tokens/nonsense")).statusCode())
                .isEqualTo(400);
    }

    private static List<String> bodies(String route) {
        return get(route).findValuesAsString("Message");
    }

    private static JsonNode get(String route) {
        var reply = RawHttp.get(url(route));
        assertThat(reply.statusCode()).as(reply.body()).isEqualTo(200);
        return RawAws.JSON.readTree(reply.body());
    }

    private static int delete(String route) {
        return RawHttp.delete(url(route)).statusCode();
    }

    private static String url(String route) {
        return SERVER.endpoint() + "/_aws/sns/" + route;
    }
}
