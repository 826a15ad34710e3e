package io.khlong.internal.system.console;

import static io.khlong.internal.system.support.Await.eventually;
import static io.khlong.internal.system.support.Keys.OWNER;
import static io.khlong.internal.system.support.Keys.OWNERS_ACCOUNT;
import static io.khlong.internal.system.support.Keys.STRANGER;
import static io.khlong.internal.system.support.Keys.STRANGERS_ACCOUNT;
import static org.assertj.core.api.Assertions.assertThat;

import io.khlong.internal.system.support.Clients;
import io.khlong.internal.system.support.Keys;
import io.khlong.internal.system.support.RawHttp;
import io.khlong.internal.system.support.TestServer;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.services.sns.SnsClient;
import software.amazon.awssdk.services.sqs.SqsClient;

class KeysTest {
    private static final String API = "/_khlong/console/api/";
    private static final String ADMIN = "/_khlong/api/v1/";

    @RegisterExtension
    static final TestServer SERVER = Keys.server(
            Keys.limited("watcher", OWNERS_ACCOUNT, "{'Effect':'Allow','Action':'khlong:Inspect','Resource':'*'}"));

    @BeforeAll
    static void eachAccountHasAQueue() {
        for (String owner : List.of(OWNER, STRANGER)) {
            SqsClient sqs = SERVER.client(SqsClient.builder(), owner, Clients.REGION);
            String url =
                    sqs.createQueue(queue -> queue.queueName("of-" + owner)).queueUrl();
            sqs.sendMessage(message -> message.queueUrl(url).messageBody("private"));
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "/_khlong/",
                "/_khlong/console/main.js",
                API + "overview",
                "/_khlong/metrics",
                "/_aws/sqs/messages?QueueUrl=of-owner"
            })
    void everythingButHealthNeedsAKey(String path) {
        assertThat(RawHttp.get(SERVER.endpoint() + path).statusCode()).isEqualTo(401);
        assertThat(get(OWNER, path).statusCode()).isEqualTo(200);
        assertThat(RawHttp.get(SERVER.endpoint() + "/_localstack/health").statusCode())
                .isEqualTo(200);
    }

    @Test
    void aKeySeesOnlyItsOwnAccount() {
        assertThat(Stream.of("/_khlong/metrics", API + "overview", API + "scopes")
                        .map(path -> get(STRANGER, path).body()))
                .allMatch(reply -> reply.contains(STRANGERS_ACCOUNT))
                .noneMatch(reply -> reply.contains(OWNERS_ACCOUNT) || reply.contains("of-owner"));
        assertThat(Stream.of(
                                API + "overview?account=" + OWNERS_ACCOUNT,
                                ADMIN + "queue/messages?name=of-owner&account=" + OWNERS_ACCOUNT,
                                "/_aws/sqs/messages/us-east-1/" + OWNERS_ACCOUNT + "/of-owner",
                                "/_aws/sqs/messages?QueueUrl=/" + OWNERS_ACCOUNT + "/of-owner")
                        .map(path -> get(STRANGER, path).statusCode()))
                .containsOnly(403);
    }

    @Test
    void seeingNumbersDoesNotAllowSeeingMessages() {
        assertThat(get("watcher", "/_khlong/metrics").body()).contains("of-owner");
        assertThat(Stream.of(
                                ADMIN + "queue/messages?name=of-owner",
                                API + "queue/groups?name=of-owner",
                                API + "topic/publishes?name=t",
                                ADMIN + "stream/records?name=s&shard=s",
                                API + "firehose/records?name=f",
                                "/_aws/sqs/messages?QueueUrl=of-owner")
                        .map(path -> get("watcher", path).statusCode()))
                .containsOnly(403);
    }

    @Test
    void explainNamesThePolicyThatDenied() {
        SnsClient sns = SERVER.client(SnsClient.builder(), OWNER, Clients.REGION);
        String topic = sns.createTopic(create -> create.name("t")).topicArn();
        String policy =
                "{\"Statement\":[{\"Sid\":\"NoTopics\",\"Effect\":\"Deny\",\"Principal\":{\"Service\":\"sns.amazonaws.com\"},\"Action\":\"sqs:SendMessage\",\"Resource\":\"*\"}]}";
        SERVER.client(SqsClient.builder(), OWNER, Clients.REGION)
                .createQueue(queue -> queue.queueName("closed").attributesWithStrings(Map.of("Policy", policy)));
        sns.subscribe(subscribe -> subscribe
                .topicArn(topic)
                .protocol("sqs")
                .endpoint("arn:aws:sqs:us-east-1:" + OWNERS_ACCOUNT + ":closed"));

        String id =
                sns.publish(message -> message.topicArn(topic).message("hello")).messageId();

        eventually(() -> assertThat(
                        get(OWNER, API + "topic/explain?name=t&messageId=" + id).body())
                .contains("DROPPED", "does not allow sqs:SendMessage", "NoTopics"));
        assertThat(get(OWNER, API + "overview").body()).contains("FAILING");
    }

    @Test
    void thePageIsServedUnderAStrictPolicyAndNothingElseIs() {
        assertThat(get(OWNER, "/_khlong/")
                        .headers()
                        .firstValue("Content-Security-Policy")
                        .orElseThrow())
                .contains(
                        "default-src 'none'",
                        "script-src 'self';",
                        "require-trusted-types-for 'script'",
                        "frame-ancestors 'none'");
        assertThat(Stream.of("../Assets.class", "%2e%2e/Assets.class", "absent.js", "lib/")
                        .map(name -> get(OWNER, "/_khlong/console/" + name).statusCode()))
                .containsOnly(404);
    }

    private static HttpResponse<String> get(String keyId, String path) {
        return RawHttp.get(SERVER.endpoint() + path, "Authorization", Keys.basic(keyId, Keys.SECRET));
    }
}
