package io.khlong.internal.system.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.khlong.internal.server.KhlongServer;
import io.khlong.internal.server.ServerOptions;
import io.khlong.internal.server.tls.TlsOptions;
import io.khlong.internal.system.support.RawHttp;
import io.khlong.internal.system.support.TestServer;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.util.List;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import software.amazon.awssdk.http.nio.netty.NettyNioAsyncHttpClient;
import software.amazon.awssdk.services.sqs.SqsAsyncClient;
import software.amazon.awssdk.services.sqs.model.Message;

class TlsTest {
    @RegisterExtension
    private static final TestServer SERVER = new TestServer(options -> options.tls(TlsOptions.GENERATED));

    @TempDir
    private Path folder;

    @Test
    void anSdkThatTrustsTheGeneratedCertificateGetsHttpsUrls() throws Exception {
        TrustManager[] trust = trusting(certificateIn(SERVER.dataFolder()));
        SqsAsyncClient sqs = SERVER.client(SqsAsyncClient.builder()
                .httpClientBuilder(NettyNioAsyncHttpClient.builder().tlsTrustManagersProvider(() -> trust)));
        String body = "x".repeat(300_000);

        String url = sqs.createQueue(call -> call.queueName("q")).join().queueUrl();
        sqs.sendMessage(call -> call.queueUrl(url).messageBody(body)).join();

        assertThat(url).startsWith("https://127.0.0.1:");
        assertThat(sqs.receiveMessage(call -> call.queueUrl(url)).join().messages())
                .map(Message::body)
                .containsExactly(body);
    }

    @ParameterizedTest
    @EnumSource(HttpClient.Version.class)
    void theClientChoosesTheVersionOfHttp(HttpClient.Version version) throws Exception {
        String root = "https://localhost:" + SERVER.endpoint().getPort();

        HttpResponse<String> response =
                get(root + "/?Action=CreateQueue&QueueName=v", certificateIn(SERVER.dataFolder()), version);

        assertThat(response.version()).isEqualTo(version);
        assertThat(response.body()).contains("<QueueUrl>" + root + "/");
    }

    @Test
    void plainHttpIsRefusedButForHealth() {
        String plain = "http://" + SERVER.endpoint().getAuthority();

        HttpResponse<String> refusal = RawHttp.get(plain + "/?Action=ListQueues");

        assertThat(refusal.statusCode()).isEqualTo(403);
        assertThat(refusal.body()).contains("use https");
        assertThat(RawHttp.get(plain + "/_khlong/health").statusCode()).isEqualTo(200);
    }

    @Test
    void aGeneratedCertificateIsKeptUntilItNeedsAnotherName() throws IOException {
        start(new TlsOptions(null, List.of("mq.test"), false)).close();
        String first = Files.readString(certificateIn(folder));

        start(TlsOptions.GENERATED).close();
        assertThat(certificateIn(folder)).hasContent(first);
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(keyIn(folder))))
                .isEqualTo("rw-------");

        start(new TlsOptions(null, List.of("other.test"), false)).close();
        String second = Files.readString(certificateIn(folder));
        start(new TlsOptions(null, List.of("mq.test", "other.test"), false)).close();
        assertThat(certificateIn(folder)).hasContent(second);
        assertThat(second).isNotEqualTo(first);
    }

    @Test
    void aSuppliedCertificateCanBeServedBesidePlainHttp() throws Exception {
        Path certificate = certificateIn(SERVER.dataFolder());
        try (KhlongServer server = start(supplied(certificate, keyIn(SERVER.dataFolder())))) {
            for (String scheme : List.of("https://", "http://")) {
                String root = scheme + server.endpoint().getAuthority();

                assertThat(get(root + "/?Action=CreateQueue&QueueName=q", certificate, HttpClient.Version.HTTP_1_1)
                                .body())
                        .contains("<QueueUrl>" + root + "/");
            }
        }
    }

    @Test
    void aWrongFileStopsTheStart() throws IOException {
        start(TlsOptions.GENERATED).close();
        Path certificate = certificateIn(folder);
        Path key = keyIn(folder);
        Path damaged = Files.writeString(
                folder.resolve("damaged"), Files.readString(key).replaceFirst("\n....", "\n"));

        assertThatThrownBy(() -> start(supplied(certificate, keyIn(SERVER.dataFolder()))))
                .hasMessageContaining("does not belong to");
        assertThatThrownBy(() -> start(supplied(key, key))).hasMessageEndingWith("it holds no certificate in PEM form");
        assertThatThrownBy(() -> start(supplied(certificate, certificate)))
                .hasMessageEndingWith("it holds no private key in PEM form");
        assertThatThrownBy(() -> start(supplied(certificate, folder.resolve("absent"))))
                .hasMessageEndingWith("there is no such file");
        assertThatThrownBy(() -> start(supplied(certificate, damaged)))
                .hasMessageStartingWith("Cannot read the TLS key " + damaged);
    }

    @Test
    void aServerWithoutTlsFailsAHandshakeAtOnce() {
        try (KhlongServer server = start(null)) {
            String url = "https://" + server.endpoint().getAuthority();

            assertThatThrownBy(() -> get(url, certificateIn(SERVER.dataFolder()), HttpClient.Version.HTTP_1_1))
                    .isInstanceOf(SSLException.class);
        }
    }

    private KhlongServer start(TlsOptions tls) {
        return KhlongServer.start(
                ServerOptions.builder().port(0).dataFolder(folder).tls(tls).build());
    }

    private static TlsOptions supplied(Path certificate, Path key) {
        return new TlsOptions(new TlsOptions.PemFiles(certificate, key), List.of(), true);
    }

    private static Path certificateIn(Path data) {
        return data.resolve("tls/certificate.pem");
    }

    private static Path keyIn(Path data) {
        return data.resolve("tls/key.pem");
    }

    private static HttpResponse<String> get(String url, Path trusted, HttpClient.Version version) throws Exception {
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(null, trusting(trusted), null);
        return HttpClient.newBuilder()
                .sslContext(context)
                .version(version)
                .build()
                .send(HttpRequest.newBuilder(URI.create(url)).build(), HttpResponse.BodyHandlers.ofString());
    }

    static TrustManager[] trusting(Path... certificates) throws Exception {
        KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
        store.load(null, null);
        for (Path certificate : certificates) {
            try (InputStream in = Files.newInputStream(certificate)) {
                store.setCertificateEntry(
                        certificate.toString(),
                        CertificateFactory.getInstance("X.509").generateCertificate(in));
            }
        }
        TrustManagerFactory factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        factory.init(store);
        return factory.getTrustManagers();
    }
}
