package io.khlong.internal.system.server;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.khlong.internal.server.KhlongServer;
import io.khlong.internal.server.Reloader;
import io.khlong.internal.server.cli.CommandLineOptions;
import io.khlong.internal.server.tls.TlsOptions;
import io.khlong.internal.server.tls.TlsSetup;
import io.khlong.internal.system.support.Await;
import io.khlong.internal.system.support.Clients;
import io.khlong.internal.system.support.Keys;
import io.khlong.internal.system.support.RawAws;
import io.khlong.internal.system.support.RawHttp;
import io.khlong.internal.system.support.ServerProcess;
import io.khlong.internal.system.support.StandIn;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.cert.Certificate;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManager;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.http.nio.netty.NettyNioAsyncHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.sqs.SqsAsyncClient;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.sqs.model.QueueAttributeName;

class ReloadTest {
    private static final int SENDERS = 2;

    @TempDir
    private Path folder;

    @Test
    @EnabledOnOs(OS.LINUX)
    void aKeyAndACertificateAreRotatedUnderLoadWithNoFailedCall() throws Exception {
        Path first = newCertificate("first");
        Path second = newCertificate("second");
        TrustManager[] trust = TlsTest.trusting(first.resolve("certificate.pem"), second.resolve("certificate.pem"));
        install(first, "certificate.pem", "key.pem");
        String settings = "tls-cert: %s\ntls-key: %s\nqueues: {orders: {}}\n"
                .formatted(folder.resolve("certificate.pem"), folder.resolve("key.pem"));
        Path config = configure(settings + keys("old"));
        AtomicReference<String> key = new AtomicReference<>("old");
        AtomicBoolean sending = new AtomicBoolean(true);
        AtomicInteger sent = new AtomicInteger();
        // Under nohup, the server would inherit a deafness to the signal.
        try (ServerProcess server = ServerProcess.serveUnder(
                        List.of("env", "--default-signal=HUP"),
                        folder.resolve("data"),
                        folder.resolve("log"),
                        "--config=" + config);
                SqsAsyncClient sqs = SqsAsyncClient.builder()
                        .endpointOverride(server.endpoint())
                        .region(Region.of(Clients.REGION))
                        .credentialsProvider(() -> AwsBasicCredentials.create(key.get(), Keys.SECRET))
                        .overrideConfiguration(client -> client.retryStrategy(AwsRetryStrategy.doNotRetry()))
                        .httpClientBuilder(NettyNioAsyncHttpClient.builder().tlsTrustManagersProvider(() -> trust))
                        .build();
                SSLSocket kept = connect(server.endpoint(), trust)) {
            Certificate before = kept.getSession().getPeerCertificates()[0];
            List<CompletableFuture<Void>> senders = Stream.generate(() -> CompletableFuture.runAsync(
                            () -> {
                                while (sending.get()) {
                                    sqs.sendMessage(call ->
                                                    call.queueUrl("orders").messageBody("m"))
                                            .join();
                                    sent.incrementAndGet();
                                }
                            },
                            task -> new Thread(task).start()))
                    .limit(SENDERS)
                    .toList();
            Runnable awaitCalls = () -> {
                int enough = sent.get() + 30;
                Await.until(
                        "calls go on",
                        () -> sent.get() > enough || senders.stream().anyMatch(CompletableFuture::isDone));
            };
            awaitCalls.run();

            configure(settings + keys("old", "new"));
            hangUp(server, "Reloaded");
            key.set("new");

            install(second, "certificate.pem");
            awaitLog("does not belong to");
            assertThat(certificateOf(server.endpoint(), trust)).isEqualTo(before);
            install(second, "key.pem");
            awaitLog("Serving the renewed TLS certificate");
            assertThat(certificateOf(server.endpoint(), trust)).isNotEqualTo(before);

            configure(settings + keys("other") + "enforce-quotas: perhaps\n");
            hangUp(server, "Not reloaded: " + config);
            awaitCalls.run();
            configure(settings + keys("new") + "enforce-quotas: true\n");
            hangUp(server, "only at a restart: enforce-quotas");
            awaitCalls.run();
            sending.set(false);
            senders.forEach(CompletableFuture::join);

            key.set("old");
            assertThatThrownBy(() -> sqs.listQueues().join()).hasMessageContaining("security token");
            String request = "POST /_khlong/reload HTTP/1.0\r\nAuthorization: %s\r\n\r\n";
            kept.getOutputStream()
                    .write(request.formatted(Keys.basic("new", Keys.SECRET)).getBytes(US_ASCII));
            assertThat(new String(kept.getInputStream().readAllBytes(), US_ASCII))
                    .endsWith("{\"needsRestart\":[\"enforce-quotas\"]}");
        }
    }

    @Test
    void policiesAndResourcesFollowTheFileUnlessItIsBad() throws IOException {
        String queue = "queues:\n  orders: {visibility-timeout: %d}\n";
        try (KhlongServer server = startWith(keys("app"));
                SqsClient sqs = Clients.connect(SqsClient.builder(), server.endpoint(), "app", Clients.REGION)) {
            String readOnly = "key-policy: {app: %s}\n"
                    .formatted(Keys.policy("{'Effect':'Allow','Action':'sqs:Get*','Resource':'*'}"));
            configure(keys("app") + readOnly + queue.formatted(40));
            server.reload().join();

            configure(queue.formatted(50));
            assertThatThrownBy(() -> server.reload().join()).hasMessageContaining("turning access keys on or off");
            configure(keys("other") + queue.formatted(50) + "  late: {visibility-timeout: 999999}\n");
            assertThatThrownBy(() -> server.reload().join()).hasMessageContaining("VisibilityTimeout");

            assertThat(sqs.getQueueAttributes(call -> call.queueUrl("orders").attributeNames(QueueAttributeName.ALL))
                            .attributes())
                    .containsEntry(QueueAttributeName.VISIBILITY_TIMEOUT, "40");
            assertThatThrownBy(sqs::listQueues).hasMessageContaining("not authorized");
        }
    }

    @Test
    void aBadFileMakesNothingAndSendsNothing() throws IOException {
        try (KhlongServer server = startWith("queues: [first]");
                StandIn subscriber = new StandIn(request -> new StandIn.Reply(200, ""))) {
            RawAws aws = new RawAws(server.endpoint());
            aws.sqs("CreateQueue", "{'QueueName': 'undeclared'}");
            String good = """
        queues: {added: {dead-letter-queue: '%s', max-receive-count: 3}}
        topics: {events: {subscriptions: [{url: '%s'}]}}
        """.formatted(RawAws.arn("sqs", "undeclared"), subscriber.url());

            for (String mistake : List.of(
                    "streams: {s: {retention-period-hours: 1}}",
                    "buckets: [Not_A_Name]",
                    "triggers: {t: {queue: added, function: nowhere}}")) {
                configure(good + mistake);
                assertThatThrownBy(() -> server.reload().join()).hasMessageContaining("line 3");
            }
            assertThat(aws.sqs("ListQueues", "{}").path("QueueUrls")).hasSize(2);
            assertThat(aws.sns("ListTopics").toString()).doesNotContain("events");
            assertThat(subscriber.requests).isEmpty();

            configure(good);
            server.reload().join();
            assertThat(aws.sqs("ListQueues", "{}").path("QueueUrls")).hasSize(3);
            Await.until("the subscriber is asked once", () -> subscriber.requests.size() == 1);
        }
    }

    @Test
    void aBadFileThatIsTooLargeForOneTrialMakesNothingEither() throws IOException {
        Path config = configure("");
        List<String> arguments =
                List.of("serve", "--port=0", "--store=memory", "--data=" + folder, "--config=" + config);
        try (ServerProcess server = ServerProcess.launch(
                        List.of("env", "JAVA_TOOL_OPTIONS=-Xmx64m"), arguments, folder.resolve("log"))
                .awaitReady()) {
            configure(IntStream.range(0, 2_500)
                    .mapToObj(n -> "  q" + n + ":\n")
                    .collect(Collectors.joining("", "queues:\n", "  bad: {delay-seconds: 9999}")));

            assertThat(RawHttp.post(server.endpoint() + "/_khlong/reload", "").body())
                    .contains("DelaySeconds");
            assertThat(new RawAws(server.endpoint()).sqs("ListQueues", "{}").path("QueueUrls"))
                    .isEmpty();
        }
    }

    @Test
    void firehoseUsesATableThatAReloadAdds() throws IOException {
        String create = """
                {'DeliveryStreamName': 'orders', 'ExtendedS3DestinationConfiguration': {
                  'BucketARN': 'arn:aws:s3:::out', 'RoleARN': 'arn:aws:iam::000000000000:role/any',
                  'BufferingHints': {'SizeInMBs': 64, 'IntervalInSeconds': 60},
                  'DataFormatConversionConfiguration': {
                    'SchemaConfiguration':
                      {'DatabaseName': 'shop', 'TableName': 'orders', 'RoleARN': 'arn:aws:iam::000000000000:role/any'},
                    'InputFormatConfiguration': {'Deserializer': {'OpenXJsonSerDe': {}}},
                    'OutputFormatConfiguration': {'Serializer': {'ParquetSerDe': {}}}}}}""";
        try (KhlongServer server = startWith("table-schema: {shop.other: id int}")) {
            RawAws aws = new RawAws(server.endpoint());
            assertThatThrownBy(() -> aws.firehose("CreateDeliveryStream", create))
                    .hasMessageContaining("--table-schema");

            configure("table-schema: {shop.orders: id int}");
            server.reload().join();

            assertThat(aws.firehose("CreateDeliveryStream", create).has("DeliveryStreamARN"))
                    .isTrue();
        }
    }

    private KhlongServer startWith(String config) throws IOException {
        List<String> flags = List.of("--port=0", "--store=memory", "--data=" + folder, "--config=" + configure(config));
        return KhlongServer.start(
                CommandLineOptions.parse(flags), () -> new Reloader.Reread(CommandLineOptions.parse(flags), List.of()));
    }

    private static String keys(String... ids) {
        return "access-keys: "
                + Stream.of(ids)
                        .map(id -> "'" + id + ":" + Keys.SECRET + ":000000000000'")
                        .toList() + "\n";
    }

    private Path configure(String text) throws IOException {
        return Files.writeString(folder.resolve("khlong.yaml"), text);
    }

    private Path newCertificate(String name) {
        TlsSetup.load(TlsOptions.GENERATED, folder.resolve(name), "127.0.0.1", null);
        return folder.resolve(name).resolve("tls");
    }

    private void install(Path from, String... files) throws IOException {
        for (String file : files) {
            Files.copy(from.resolve(file), folder.resolve(file), StandardCopyOption.REPLACE_EXISTING);
        }
    }

    private void hangUp(ServerProcess server, String outcome) throws Exception {
        assertThat(new ProcessBuilder("sh", "-c", "kill -HUP " + server.pid())
                        .start()
                        .waitFor())
                .isZero();
        awaitLog(outcome);
    }

    private void awaitLog(String text) {
        Await.until("the log has " + text, () -> {
            try {
                return Files.readString(folder.resolve("log")).contains(text);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    private static SSLSocket connect(URI endpoint, TrustManager[] trust) throws Exception {
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(null, trust, null);
        return (SSLSocket) context.getSocketFactory().createSocket(endpoint.getHost(), endpoint.getPort());
    }

    private static Certificate certificateOf(URI endpoint, TrustManager[] trust) throws Exception {
        try (SSLSocket socket = connect(endpoint, trust)) {
            return socket.getSession().getPeerCertificates()[0];
        }
    }
}
