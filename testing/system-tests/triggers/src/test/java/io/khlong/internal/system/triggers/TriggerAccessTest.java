package io.khlong.internal.system.triggers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.khlong.internal.kit.auth.AccessKey;
import io.khlong.internal.server.SecurityOptions;
import io.khlong.internal.system.support.Await;
import io.khlong.internal.system.support.Clients;
import io.khlong.internal.system.support.Keys;
import io.khlong.internal.system.support.TestServer;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import software.amazon.awssdk.services.kinesis.KinesisClient;
import software.amazon.awssdk.services.lambda.LambdaClient;
import software.amazon.awssdk.services.sqs.SqsClient;

/** A trigger lets no key do what it could not do itself. */
class TriggerAccessTest {
    private static final String QUEUE = "arn:aws:sqs:us-east-1:111111111111:orders";
    private static final String STREAM = "arn:aws:kinesis:us-east-1:111111111111:stream/clicks";

    @RegisterExtension
    static final TestServer SERVER = new TestServer(options -> Site.withLambda(options)
            .security(new SecurityOptions(
                    List.of(
                            new AccessKey(Keys.OWNER, Keys.SECRET, Keys.OWNERS_ACCOUNT, null),
                            new AccessKey(Keys.STRANGER, Keys.SECRET, Keys.STRANGERS_ACCOUNT, null),
                            allowed("blind", "'lambda:*'"),
                            allowed("reader", "'lambda:*EventSourceMapping','sqs:*','kinesis:*'"),
                            allowed("caller", "'lambda:*','kinesis:GetRecords'")),
                    false,
                    Set.of(),
                    Set.of())));

    private static AccessKey allowed(String id, String actions) {
        return Keys.limited(id, Keys.OWNERS_ACCOUNT, "{'Effect':'Allow','Action':[" + actions + "],'Resource':'*'}");
    }

    private static LambdaClient as(String key) {
        return SERVER.client(LambdaClient.builder(), key, Clients.REGION);
    }

    private static void assertDenied(Runnable call, String action) {
        assertThatThrownBy(call::run).hasMessageContaining("is not authorized to perform: " + action);
    }

    @BeforeAll
    static void makeTheSources() {
        SERVER.client(SqsClient.builder(), Keys.OWNER, Clients.REGION).createQueue(queue -> queue.queueName("orders"));
        SERVER.client(KinesisClient.builder(), Keys.OWNER, Clients.REGION)
                .createStream(stream -> stream.streamName("clicks").shardCount(1));
    }

    @Test
    void creatorMustBeAllowedToReadCallAndWrite() {
        for (String key : List.of("blind", Keys.STRANGER)) {
            assertDenied(
                    () -> as(key).createEventSourceMapping(
                                    request -> request.eventSourceArn(QUEUE).functionName("f")),
                    "sqs:ReceiveMessage");
            assertDenied(
                    () -> as(key).createEventSourceMapping(request -> request.eventSourceArn(STREAM + "/consumer/c:1")
                            .functionName("f")
                            .startingPosition("LATEST")),
                    "kinesis:GetRecords");
        }
        assertDenied(
                () -> as("reader")
                        .createEventSourceMapping(
                                request -> request.eventSourceArn(QUEUE).functionName("f")),
                "lambda:InvokeFunction");
        assertDenied(
                () -> as(Keys.OWNER)
                        .createEventSourceMapping(
                                request -> request.eventSourceArn(QUEUE).functionName("222222222222:function:f")),
                "lambda:InvokeFunction");
        Map.of(
                        QUEUE,
                        "sqs:SendMessage",
                        "arn:aws:sns:us-east-1:111111111111:t",
                        "sns:Publish",
                        "arn:aws:s3:::failures",
                        "s3:PutObject")
                .forEach((destination, action) -> assertDenied(
                        () -> as("caller")
                                .createEventSourceMapping(request -> request.eventSourceArn(STREAM)
                                        .functionName("f")
                                        .startingPosition("LATEST")
                                        .destinationConfig(
                                                config -> config.onFailure(to -> to.destination(destination)))),
                        action));
    }

    @Test
    void changeNeedsTheSameRightsUnlessItOnlyDisables() {
        var created = as(Keys.OWNER)
                .createEventSourceMapping(
                        request -> request.eventSourceArn(QUEUE).functionName("mine"));
        String uuid = created.uuid();

        assertDenied(
                () -> as("blind")
                        .updateEventSourceMapping(request -> request.uuid(uuid).functionName("theirs")),
                "sqs:ReceiveMessage");
        assertThat(as("blind")
                        .updateEventSourceMapping(request -> request.uuid(uuid).enabled(false))
                        .state())
                .isEqualTo("Disabling");
        assertDenied(
                () -> as("reader")
                        .updateEventSourceMapping(request -> request.uuid(uuid).enabled(true)),
                "lambda:InvokeFunction");
        assertDenied(
                () -> as(Keys.STRANGER).listTags(request -> request.resource(created.eventSourceMappingArn())),
                "lambda:ListTags");
        assertThat(as(Keys.OWNER)
                        .listTags(request -> request.resource(created.eventSourceMappingArn()))
                        .tags())
                .isEmpty();
        assertThat(as(Keys.STRANGER).listEventSourceMappings().eventSourceMappings())
                .isEmpty();
        assertThatThrownBy(() -> Keys.withWrongSecret(LambdaClient.builder(), SERVER.endpoint())
                        .listEventSourceMappings())
                .hasMessageContaining("signature");
    }

    @Test
    void otherAccountsTriggerStopsWhenTheQueuesPolicyNoLongerAllowsIt() {
        SqsClient sqs = SERVER.client(SqsClient.builder(), Keys.OWNER, Clients.REGION);
        String policy =
                Keys.policy("{'Effect':'Allow','Principal':{'AWS':'222222222222'},'Action':'sqs:*','Resource':'*'}");
        String url = sqs.createQueue(queue -> queue.queueName("shared").attributesWithStrings(Map.of("Policy", policy)))
                .queueUrl();
        Site site = new Site(SERVER);
        LambdaClient stranger = as(Keys.STRANGER);
        String uuid = stranger.createEventSourceMapping(
                        request -> request.eventSourceArn(QUEUE.replace("orders", "shared"))
                                .functionName(site.name))
                .uuid();
        sqs.sendMessage(message -> message.queueUrl(url).messageBody("allowed"));
        site.awaitCalls(1);

        sqs.setQueueAttributes(request -> request.queueUrl(url).attributesWithStrings(Map.of("Policy", "")));
        sqs.sendMessage(message -> message.queueUrl(url).messageBody("private"));
        Await.eventually(() -> assertThat(stranger.getEventSourceMapping(request -> request.uuid(uuid))
                        .lastProcessingResult())
                .contains("does not allow sqs:ReceiveMessage"));
        assertThat(site.payloads()).containsExactly("allowed");
    }
}
