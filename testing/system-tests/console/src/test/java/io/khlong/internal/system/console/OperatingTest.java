package io.khlong.internal.system.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.khlong.internal.server.cli.LogFormat;
import io.khlong.internal.system.support.RawHttp;
import io.khlong.internal.system.support.ServerProcess;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What an operator sees of the real process. */
class OperatingTest {
    @TempDir
    Path data;

    @Test
    void sigtermAnswersWhatIsInProgressAndReleasesLongPolls() throws IOException {
        try (ServerProcess server = ServerProcess.serve(data);
                Socket poll = connect(server);
                Socket upload = connect(server);
                Socket idle = connect(server)) {
            Stream.of("empty", "kept")
                    .forEach(name -> RawHttp.get(server.endpoint() + "/?Action=CreateQueue&QueueName=" + name));
            write(idle, "GET /_khlong/health HTTP/1.1\r\nHost: k\r\n\r\n");
            assertThat(readThrough(idle, "}")).contains("ready");
            String receive = "Action=ReceiveMessage&QueueUrl=empty&WaitTimeSeconds=20";
            beginPost(poll, receive);
            write(poll, receive);
            String send = "Action=SendMessage&QueueUrl=kept&MessageBody=in-progress";
            beginPost(upload, send);

            server.beginTerminating();

            assertThat(readToEnd(poll))
                    .startsWith("HTTP/1.1 200")
                    .contains("connection: close")
                    .doesNotContain("<Message>");
            assertThat(readToEnd(idle)).isEmpty();
            assertThatThrownBy(() -> connect(server).close()).isInstanceOf(IOException.class);
            write(upload, send);
            assertThat(readToEnd(upload)).startsWith("HTTP/1.1 200").contains("<MessageId>");
            assertThat(server.remainingOutput()).containsExactly("Stopping.", "Stopped.");
        }
        try (ServerProcess server = ServerProcess.serve(data)) {
            assertThat(RawHttp.get(server.endpoint() + "/?Action=ReceiveMessage&QueueUrl=kept")
                            .body())
                    .contains("in-progress");
        }
    }

    @Test
    void theRequestLogHasNoSecretsAndCannotBeForged() throws IOException {
        try (ServerProcess server = ServerProcess.serve(data, "--log-requests")) {
            String base = server.endpoint().toString();
            RawHttp.get(base + "/?Action=CreateQueue&QueueName=q&X-Amz-Signature=secret-signature");
            RawHttp.post(
                    base + "/",
                    "Action=SendMessage&QueueUrl=q&MessageBody=secret-body",
                    "Authorization",
                    "secret-header");
            RawHttp.get(base + "/?Action=GetQueueAttributes&QueueUrl="
                    + URLEncoder.encode("x\nReady.\u2028\u001b[2J\" status=200", UTF_8));
            RawHttp.get(base + "/_khlong/health?token=secret-query");
            RawHttp.post(base + "/_khlong/request-log?enabled=false", "");
            RawHttp.get(base + "/?Action=ListQueues");
            server.beginTerminating();

            List<String> lines = server.remainingOutput().stream()
                    .filter(line -> !line.startsWith("Stop"))
                    .toList();

            assertThat(lines)
                    .hasSize(4)
                    .allMatch(line -> line.matches("\\S+Z REQUEST [ -~]+"))
                    .noneMatch(line -> line.contains("secret"));
            assertThat(lines.get(1))
                    .containsPattern(
                            "service=sqs operation=SendMessage status=200 ms=[\\d.]+ address=127.0.0.1 account=0{12} resource=arn:aws:sqs:us-east-1:0{12}:q id=\\S{36}$");
            assertThat(lines.get(2))
                    .contains("status=400 error=QueueDoesNotExist", "\\u000aReady.\\u2028\\u001b[2J\\\" status=200\"");
            assertThat(lines.get(3)).contains("method=GET path=/_khlong/health status=200");
        }
    }

    @Test
    void noTextBeginsALineOfTheServersLog() {
        var entry = new java.util.logging.LogRecord(java.util.logging.Level.WARNING, "Said: {0}\nERROR forged");
        entry.setThrown(new IllegalStateException("outer\r\nERROR forged", new IOException("inner\nERROR forged")));

        List<String> lines = new LogFormat().format(entry).lines().toList();

        assertThat(lines.get(0)).matches("\\S+Z WARN Said: \\{0}\\\\u000aERROR forged");
        assertThat(lines.subList(1, lines.size()))
                .allMatch(line -> line.startsWith("  "))
                .anyMatch(line -> line.contains("caused by java.io.IOException: inner"));
    }

    @Test
    void helpAndVersionAnswerWithoutStarting() throws IOException, InterruptedException {
        ServerProcess.Exit help = ServerProcess.runToExit(Map.of(), "serve", "--help");
        ServerProcess.Exit version = ServerProcess.runToExit(Map.of(), "--version");

        assertThat(List.of(help.status(), version.status())).containsOnly(0);
        assertThat(help.output()).contains("--log-requests", "--log-level", "--port");
        assertThat(version.output()).startsWith("Khlong ");
    }

    /** Sends the head, and returns once the server has read it. */
    private static void beginPost(Socket socket, String body) throws IOException {
        write(
                socket,
                "POST / HTTP/1.1\r\nHost: k\r\nExpect: 100-continue\r\nContent-Length: " + body.length() + "\r\n\r\n");
        assertThat(readThrough(socket, "\r\n\r\n")).contains("100 Continue");
    }

    private static Socket connect(ServerProcess server) throws IOException {
        Socket socket =
                new Socket(InetAddress.getLoopbackAddress(), server.endpoint().getPort());
        // Less than the long poll's wait, so that only a release can end it in time.
        socket.setSoTimeout(18_000);
        return socket;
    }

    private static void write(Socket socket, String text) throws IOException {
        socket.getOutputStream().write(text.getBytes(UTF_8));
    }

    private static String readThrough(Socket socket, String end) throws IOException {
        StringBuilder text = new StringBuilder();
        while (text.indexOf(end) < 0) {
            int next = socket.getInputStream().read();
            assertThat(next).as("what follows " + text).isNotNegative();
            text.append((char) next);
        }
        return text.toString();
    }

    private static String readToEnd(Socket socket) throws IOException {
        return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }
}
