package io.khlong.internal.system.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.khlong.internal.server.KhlongServer;
import io.khlong.internal.server.cli.CommandLineOptions;
import io.khlong.internal.system.support.Await;
import io.khlong.internal.system.support.RawAws;
import io.khlong.internal.system.support.RawHttp;
import io.khlong.internal.system.support.StandIn;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ForwardUrlTest {
    @TempDir
    static Path folder;

    @AutoClose
    private final StandIn emulator = new StandIn(request -> new StandIn.Reply(
            201,
            "theirs",
            Map.of(
                    "X-Own",
                    "kept",
                    "Set-Cookie",
                    "a=1; Expires=Wed, 21 Oct 2099 07:28:00 GMT\nb=2",
                    "Access-Control-Allow-Origin",
                    "*")));

    @AutoClose
    private final KhlongServer server = start("--port=0", "--forward-url=" + emulator.url());

    @Test
    void anotherServicesCallGoesThereAndBackUnchanged() {
        HttpResponse<String> reply = RawHttp.post(
                server.endpoint() + "/2015-03-31/functions/a%2Fb/invocations?Qualifier=1",
                "{\"sum\": \"100%\"}",
                "Authorization",
                signedFor("lambda"));

        assertThat(reply.statusCode()).isEqualTo(201);
        assertThat(reply.body()).isEqualTo("theirs");
        assertThat(reply.headers().map()).containsKey("x-own").doesNotContainKey("access-control-allow-origin");
        assertThat(reply.headers().allValues("set-cookie"))
                .containsExactly("a=1; Expires=Wed, 21 Oct 2099 07:28:00 GMT", "b=2");
        StandIn.Request seen = emulator.requests.get(0);
        assertThat(seen.target()).isEqualTo("/2015-03-31/functions/a%2Fb/invocations?Qualifier=1");
        assertThat(seen.text()).isEqualTo("{\"sum\": \"100%\"}");
        assertThat(seen.header("Authorization")).isEqualTo(signedFor("lambda"));
        assertThat(seen.header("Host")).isEqualTo(server.endpoint().getAuthority());
    }

    @Test
    void onlyCallsForOtherServicesAreForwarded() {
        String url = server.endpoint().toString();
        assertThat(List.of(
                        getSecret(server),
                        RawHttp.post(url, "Action=ListRoles&Version=2010-05-08", "Authorization", signedFor("iam")),
                        RawHttp.get(url + "/_aws/ses")))
                .allMatch(reply -> reply.statusCode() == 201);
        emulator.requests.clear();

        new RawAws(server.endpoint()).sqs("CreateQueue", "{'QueueName': 'ours'}");
        assertThat(RawHttp.post(url, "Action=ListQueues&Version=2012-11-05", "Authorization", signedFor("any"))
                        .body())
                .contains("/ours");
        RawHttp.post(url, "{}", "X-Amz-Target", "AmazonSQS.NoSuchOperation");
        RawHttp.get(url + "/2015-03-31/event-source-mappings", "Authorization", signedFor("lambda"));
        RawHttp.get(
                url + "/2017-03-31/tags/arn%3Aaws%3Alambda%3Ar%3A0%3Aevent-source-mapping%3A1",
                "Authorization",
                signedFor("lambda"));
        RawHttp.get(
                url + "/?Action=DeleteUser&Version=2010-05-08&Action=Unsubscribe", "Origin", "https://other.example");
        RawHttp.post(url + "/000000000000/ours", "Action=SendMessage&Version=2011-10-01&MessageBody=x");
        RawHttp.get(url + "/bucket/key", "Authorization", signedFor("s3"));
        RawHttp.get(url + "/_khlong/unknown", "Authorization", signedFor("iam"));
        RawHttp.post(url, "{}", "X-Amz-Target", "secretsmanager.ListSecrets", "Origin", "https://other.example");
        assertThat(emulator.requests).isEmpty();
    }

    @Test
    void largeRepliesPassInTurnAndOneThatIsTooLargeIsAnError() {
        String large = "x".repeat(6 << 20);
        emulator.behave(request -> new StandIn.Reply(200, large));
        assertThat(IntStream.range(0, 8)
                        .parallel()
                        .mapToObj(unused -> getSecret(server).body().length()))
                .containsOnly(large.length());

        emulator.behave(request -> new StandIn.Reply(200, large.repeat(3)));
        assertThat(getSecret(server).body()).contains("BadGateway", "longer than");
    }

    @Test
    void aSilentEmulatorHoldsOnlySoManyCallsAndNoneOfOurOwn() throws IOException {
        emulator.behave(request -> StandIn.Reply.NEVER);
        List<Socket> waiting = new ArrayList<>();
        for (int i = 0; i < 128; i++) {
            waiting.add(new Socket(
                    InetAddress.getLoopbackAddress(), server.endpoint().getPort()));
            waiting.get(i).getOutputStream().write("GET /_aws/ses HTTP/1.1\r\nHost: localhost\r\n\r\n".getBytes(UTF_8));
        }
        Await.until("all have arrived", () -> emulator.requests.size() == 128);

        assertThat(getSecret(server).statusCode()).isEqualTo(503);
        assertThat(new RawAws(server.endpoint())
                        .sqs("CreateQueue", "{'QueueName': 'q'}")
                        .has("QueueUrl"))
                .isTrue();

        emulator.close();
        Await.until("their places are free", () -> getSecret(server).statusCode() == 502);
        for (Socket socket : waiting) {
            socket.close();
        }
    }

    @Test
    void aServerThatForwardsToItselfSaysSo() throws IOException {
        int port;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        try (KhlongServer looped = start("--port=" + port, "--forward-url=http://127.0.0.1:" + port)) {
            HttpResponse<String> reply = getSecret(looped);

            assertThat(reply.statusCode()).isEqualTo(400);
            assertThat(reply.body()).contains("forwarded once already");
        }
    }

    @Test
    void aServerWithKeysRefusesIt() {
        assertThatThrownBy(() -> start("--port=0", "--forward-url=" + emulator.url(), "--access-keys=a:b:111111111111"))
                .hasMessageStartingWith("--forward-url is for a server without access keys");
    }

    private static HttpResponse<String> getSecret(KhlongServer at) {
        return RawHttp.post(at.endpoint().toString(), "{}", "X-Amz-Target", "secretsmanager.GetSecretValue");
    }

    private static String signedFor(String service) {
        return "AWS4-HMAC-SHA256 Credential=test/20260101/us-east-1/" + service + "/aws4_request, Signature=0";
    }

    private static KhlongServer start(String... flags) {
        return KhlongServer.start(CommandLineOptions.parse(
                Stream.concat(Stream.of("--store=memory", "--data=" + folder), Stream.of(flags))
                        .toList()));
    }
}
