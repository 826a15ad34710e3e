package io.khlong.internal.system.triggers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.khlong.internal.server.KhlongServer;
import io.khlong.internal.server.cli.CommandLineOptions;
import io.khlong.internal.system.support.Await;
import io.khlong.internal.system.support.Keys;
import io.khlong.internal.system.support.RawAws;
import io.khlong.internal.system.support.RawHttp;
import io.khlong.internal.system.support.StandIn;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class DeclaredTriggerTest {
    private final StandIn web = new StandIn(request -> new StandIn.Reply(204, ""));

    @TempDir
    private Path folder;

    @AfterEach
    void stopTheWebService() {
        web.close();
    }

    private KhlongServer start(String trigger, String... flags) throws IOException {
        Path file = Files.writeString(folder.resolve("khlong.yaml"), """
                queues: [orders, others]
                streams: [clicks]
                triggers:
                  mine: {%s}
                """.formatted(trigger));
        return KhlongServer.start(CommandLineOptions.parse(Stream.concat(
                        Stream.of(
                                "--port=0", "--test-controls", "--data=" + folder.resolve("data"), "--config=" + file),
                        Stream.of(flags))
                .toList()));
    }

    private static void send(KhlongServer server, String body) {
        new RawAws(server.endpoint()).sqs("SendMessage", "{'QueueUrl': 'orders', 'MessageBody': '%s'}", body);
    }

    private static JsonNode mappings(KhlongServer server) {
        return RawAws.JSON
                .readTree(RawHttp.get(server.endpoint() + "/2015-03-31/event-source-mappings")
                        .body())
                .path("EventSourceMappings");
    }

    @Test
    void urlIsPostedTheEventAndItsSecretsAreNeverShown() throws IOException {
        String url = web.url().toString().replace("//", "//user:hush@") + "/hook?token=hush";
        try (KhlongServer server =
                start("queue: orders, batch-size: 100, url: '" + url + "', filters: [{body: [wanted]}]")) {
            send(server, "unwanted");
            send(server, "wanted");
            Await.until("the call", () -> !web.requests.isEmpty());

            StandIn.Request call = web.requests.get(0);
            assertThat(call.target()).isEqualTo("/hook?token=hush");
            assertThat(call.header("Authorization")).isEqualTo(Keys.basic("user", "hush"));
            assertThat(Site.payloadsOf(call.json().path("Records"))).containsExactly("wanted");
            String uuid = mappings(server).at("/0/UUID").stringValue();
            for (String path : List.of(
                    "/2015-03-31/event-source-mappings",
                    "/_khlong/console/api/overview",
                    "/_khlong/console/api/trigger?name=" + uuid)) {
                assertThat(RawHttp.get(server.endpoint() + path).body())
                        .contains(uuid)
                        .doesNotContain("hush");
            }
        }
    }

    @Test
    void restartBringsItIntoLineWithTheFileButKeepsItsSource() throws IOException {
        String rest = ", url: '" + web.url() + "', on-failure: {queue: others}, batch-size: ";
        start("stream: clicks" + rest + 5).close();
        try (KhlongServer server = start("stream: clicks" + rest + 7)) {
            assertThat(mappings(server))
                    .singleElement()
                    .satisfies(mapping ->
                            assertThat(mapping.path("BatchSize").intValue()).isEqualTo(7));
        }
        assertThatThrownBy(() -> start("queue: orders, url: '" + web.url() + "'"))
                .hasMessageContaining("cannot be changed");
    }

    @Test
    void resetEndsItsCallsAndMakesItAgain() throws IOException {
        web.behave(request -> StandIn.Reply.NEVER);
        try (KhlongServer server =
                start("queue: orders, function: f", "--store=memory", "--lambda-function=f=" + web.url())) {
            send(server, "before");
            Await.until("the first call", () -> web.requests.size() == 1);
            assertThat(RawHttp.post(server.endpoint() + "/_khlong/reset", "").statusCode())
                    .isEqualTo(200);
            send(server, "after");

            // An emulator gets one call at a time, so this one shows that the first is over.
            Await.until("the second call", () -> web.requests.size() == 2);
        }
    }

    @Test
    void faultRuleThrottlesInLambdasWords() throws IOException {
        try (KhlongServer server = start("queue: orders, url: '" + web.url() + "'", "--store=memory")) {
            var added = RawHttp.post(
                    server.endpoint() + "/_khlong/faults", "{\"service\":\"lambda\",\"effect\":\"throttle\"}");
            assertThat(added.statusCode()).as(added.body()).isBetween(200, 201);

            var reply = RawHttp.get(server.endpoint() + "/2015-03-31/event-source-mappings");
            assertThat(reply.statusCode()).isEqualTo(429);
            assertThat(reply.headers().firstValue("x-amzn-ErrorType")).hasValue("TooManyRequestsException");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            queue: orders                                           | function
            queue: order, function: f                               | the nearest is 'orders'
            queue: orders, function: f                              | --lambda-endpoint
            queue: orders, url: 'ftp://host'                        | 'url' must be
            queue: orders, url: 'http://host', batch-size: 0        | batchSize
            queue: orders, url: 'http://host', filters: [{body: 1}] | Invalid filter pattern
            """)
    void mistakeStopsTheStartAndIsNamed(String trigger, String cause) {
        assertThatThrownBy(() -> start(trigger, "--store=memory"))
                .hasMessageContaining(cause)
                .hasMessageContaining("khlong.yaml");
    }
}
