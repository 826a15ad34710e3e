package io.khlong.internal.system.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.khlong.internal.kit.JsonDocuments;
import io.khlong.internal.server.plugins.Plugins;
import io.khlong.internal.system.support.Clients;
import io.khlong.internal.system.support.RawHttp;
import io.khlong.internal.system.support.TestServer;
import java.net.http.HttpResponse;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.sqs.model.Message;
import software.amazon.awssdk.services.sqs.model.QueueDoesNotExistException;
import software.amazon.awssdk.services.sqs.model.SendMessageBatchRequestEntry;
import tools.jackson.databind.JsonNode;

class LocalStackTest {
    @RegisterExtension
    static final TestServer SERVER = new TestServer();

    private final Aws aws = new Aws(SERVER);
    private final String url = aws.queue("q");

    @Test
    void healthHasTheTextThatScriptsLookFor() {
        String health = RawHttp.get(SERVER.endpoint() + "/_localstack/health").body();

        assertThat(health)
                .contains("\"sqs\": \"running\"", "\"sns\": \"running\"", "\"s3\": \"running\"")
                .doesNotContain("ec2");
        assertThat(JsonDocuments.parseObject(health).path("services").size()).isEqualTo(Plugins.ALL.size());
        assertThat(json("/_localstack/init/ready").path("completed").asBoolean())
                .isTrue();
        assertThat(json("/_localstack/init").at("/completed/READY").asBoolean()).isTrue();
    }

    @Test
    void infoSaysWhatIsRunning() {
        JsonNode info = json("/_localstack/info");

        assertThat(info.path("edition").asString()).isEqualTo("khlong");
        assertThat(info.path("version")).isEqualTo(json("/_localstack/health").path("version"));
        assertThat(info.path("session_id")).isEqualTo(json("/_localstack/info").path("session_id"));
        assertThat(info.path("uptime").isIntegralNumber()).isTrue();
    }

    @Test
    void peekingTakesNothing() {
        IntStream.range(0, 300)
                .boxed()
                .collect(Collectors.groupingBy(n -> n / 10, TreeMap::new, Collectors.toList()))
                .values()
                .forEach(batch -> aws.sqs.sendMessageBatch(send -> send.queueUrl(url)
                        .entries(batch.stream()
                                .map(n -> SendMessageBatchRequestEntry.builder()
                                        .id("i" + n)
                                        .messageBody("<" + n + "> คลอง")
                                        .build())
                                .toList())));

        JsonNode messages = messages("?QueueUrl=" + url);

        assertThat(messages.size()).isEqualTo(300);
        assertThat(messages.at("/299/Body").asString()).isEqualTo("<299> คลอง");
        assertThat(attributes(messages.get(0))).containsEntry("ApproximateReceiveCount", "0");
        assertThat(RawHttp.get(SERVER.endpoint() + "/_aws/sqs/messages?QueueUrl=" + url)
                        .body())
                .contains("<ReceiveMessageResult><Message>", "<Body>&lt;0");
        assertThat(aws.receive(url, 1).get(0).body()).isEqualTo("<0> คลอง");
    }

    @Test
    void everyMessageIsShownHoweverManyAndLargeTheyAre() {
        for (int batch = 0; batch < 120; batch++) {
            String body = batch + " ".repeat(9_000);
            aws.sqs.sendMessageBatch(send -> send.queueUrl(url)
                    .entries(IntStream.range(0, 10)
                            .mapToObj(n -> SendMessageBatchRequestEntry.builder()
                                    .id("i" + n)
                                    .messageBody(body)
                                    .build())
                            .toList()));
        }

        assertThat(messages("?QueueUrl=" + url).findValuesAsString("MessageId"))
                .hasSize(1_200)
                .doesNotHaveDuplicates();
        assertThat(RawHttp.get(SERVER.endpoint() + "/_aws/sqs/messages?QueueUrl=" + url)
                        .body()
                        .split("<Message>", -1))
                .hasSize(1_201);
        try (SqsClient peeking = Clients.connect(
                SqsClient.builder(), SERVER.endpoint().resolve("/_aws/sqs/messages"), aws.account, Clients.REGION)) {
            assertThat(peeking.receiveMessage(receive -> receive.queueUrl(url)).messages())
                    .hasSize(1_200);
        }
    }

    @Test
    void hiddenMessagesShowOnlyWhenAskedFor() {
        aws.send(url, "held");
        aws.receive(url, 1);
        aws.sqs.sendMessage(
                message -> message.queueUrl(url).messageBody("later").delaySeconds(60));
        String path = "/us-east-1/" + aws.account + "/q";

        assertThat(messages(path).isMissingNode()).isTrue();
        assertThat(messages(path + "?ShowInvisible=true").path("Body").asString())
                .isEqualTo("held");
        assertThat(messages(path + "?ShowDelayed=True").path("Body").asString()).isEqualTo("later");
        JsonNode both = messages(path + "?ShowInvisible=true&ShowDelayed=true");
        assertThat(attributes(both.get(0))).containsEntry("IsVisible", "false").containsEntry("IsDelayed", "false");
        assertThat(attributes(both.get(1))).containsEntry("IsDelayed", "true");
    }

    @Test
    void anSdkCanUseItAsItsEndpointInAnyRegion() {
        SqsClient real = SERVER.client(SqsClient.builder(), aws.account, "eu-west-1");
        String abroad = real.createQueue(queue -> queue.queueName("abroad")).queueUrl();
        real.sendMessage(message -> message.queueUrl(abroad).messageBody("hello"));
        try (SqsClient peeking = Clients.connect(
                SqsClient.builder(), SERVER.endpoint().resolve("/_aws/sqs/messages"), aws.account, "eu-west-1")) {
            for (int i = 0; i < 2; i++) {
                assertThat(peeking.receiveMessage(receive -> receive.queueUrl(abroad))
                                .messages())
                        .extracting(Message::body)
                        .containsExactly("hello");
            }
            assertThatThrownBy(() -> peeking.purgeQueue(purge -> purge.queueUrl(abroad)))
                    .hasMessageContaining("only accepts ReceiveMessage");
            assertThatThrownBy(() -> peeking.receiveMessage(receive -> receive.queueUrl(url)))
                    .isInstanceOf(QueueDoesNotExistException.class);
        }
        String byHost = "http://sqs.eu-west-1.localhost.localstack.cloud:4566/" + aws.account + "/abroad";
        assertThat(messages("?QueueUrl=" + byHost).path("Body").asString()).isEqualTo("hello");
    }

    @Test
    void aUrlWithoutARegionFindsTheOneRegionThatHasTheQueue() {
        SqsClient ireland = SERVER.client(SqsClient.builder(), aws.account, "eu-west-1");
        String abroad = ireland.createQueue(queue -> queue.queueName("abroad")).queueUrl();
        ireland.sendMessage(message -> message.queueUrl(abroad).messageBody("hello"));

        JsonNode found = messages("?QueueUrl=" + abroad);
        assertThat(found.path("Body").asString()).isEqualTo("hello");
        assertThat(attributes(found)).containsEntry("ApproximateFirstReceiveTimestamp", "0");

        SERVER.client(SqsClient.builder(), aws.account, "ap-southeast-7")
                .createQueue(queue -> queue.queueName("abroad"));
        assertThat(RawHttp.get(SERVER.endpoint() + "/_aws/sqs/messages?QueueUrl=" + abroad)
                        .body())
                .contains("ap-southeast-7, eu-west-1");
        assertThat(messages("?region=eu-west-1&QueueUrl=" + abroad).path("Body").asString())
                .isEqualTo("hello");
    }

    @ParameterizedTest
    @CsvSource({
        "'',400",
        "?QueueUrl=,400",
        "?QueueUrl=absent,404",
        "/us-east-1/1/q,400",
        "/%FF/000000000000/q,404",
        "/a/b,400"
    })
    void aBadQueueIsRefused(String rest, int status) {
        HttpResponse<String> response = RawHttp.get(SERVER.endpoint() + "/_aws/sqs/messages" + rest);

        assertThat(response.statusCode()).isEqualTo(status);
        assertThat(response.body()).contains("<ErrorResponse");
    }

    private static JsonNode messages(String rest) {
        return json("/_aws/sqs/messages" + rest).at("/ReceiveMessageResponse/ReceiveMessageResult/Message");
    }

    private static Map<String, String> attributes(JsonNode message) {
        return message.path("Attribute")
                .valueStream()
                .collect(Collectors.toMap(
                        each -> each.path("Name").asString(),
                        each -> each.path("Value").asString()));
    }

    private static JsonNode json(String path) {
        HttpResponse<String> response = RawHttp.get(SERVER.endpoint() + path, "Accept", "application/json");
        assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
        return JsonDocuments.parseObject(response.body());
    }
}
