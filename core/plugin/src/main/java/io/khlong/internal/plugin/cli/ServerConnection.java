package io.khlong.internal.plugin.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.khlong.internal.kit.FileErrors;
import io.khlong.internal.kit.JsonDocuments;
import io.khlong.internal.outbound.Credentials;
import io.khlong.internal.outbound.HttpCall;
import io.khlong.internal.outbound.RequestSigner;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Signs and sends one request at a time, and turns each kind of failure into its exit status. */
final class ServerConnection {
    private static final int CONNECT_MILLIS = 10_000;
    private static final int REPLY_MILLIS = 60_000;

    final URI endpoint;
    private final @Nullable Credentials credentials;
    private final String region;
    private final @Nullable SSLSocketFactory sockets;

    ServerConnection(URI endpoint, @Nullable Credentials credentials, String region, @Nullable String caBundle) {
        this.endpoint = endpoint;
        this.credentials = credentials;
        this.region = region;
        this.sockets = caBundle == null || !endpoint.getScheme().equals("https") ? null : trusting(Path.of(caBundle));
    }

    private static SSLSocketFactory trusting(Path bundle) {
        try (InputStream pem = Files.newInputStream(bundle)) {
            KeyStore trusted = KeyStore.getInstance(KeyStore.getDefaultType());
            trusted.load(null, null);
            for (Certificate certificate :
                    CertificateFactory.getInstance("X.509").generateCertificates(pem)) {
                trusted.setCertificateEntry("trusted-" + trusted.size(), certificate);
            }
            TrustManagerFactory managers = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            managers.init(trusted);
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, managers.getTrustManagers(), null);
            return context.getSocketFactory();
        } catch (IOException | GeneralSecurityException e) {
            throw ExitStatus.FAILED.because("Cannot read certificates from " + bundle + ": " + FileErrors.reasonOf(e));
        }
    }

    JsonNode send(String method, String pathAndQuery, byte[] body) {
        return exchange(method, pathAndQuery, body, this::answerOf);
    }

    InputStream download(String pathAndQuery) {
        return exchange("GET", pathAndQuery, new byte[0], http -> {
            if (http.getResponseCode() != 200) {
                // It throws the failure that the reply explains.
                answerOf(http);
            }
            return http.getInputStream();
        });
    }

    private interface ReplyHandler<T> {
        T read(HttpURLConnection http) throws IOException;
    }

    private JsonNode answerOf(HttpURLConnection http) throws IOException {
        int status = http.getResponseCode();
        try (InputStream in = status < 400 ? http.getInputStream() : http.getErrorStream()) {
            byte[] reply = in == null ? new byte[0] : in.readAllBytes();
            if (reply.length < http.getContentLengthLong() && in != null) {
                throw new IOException("its reply was cut short");
            }
            return answerIn(status, new String(reply, UTF_8));
        }
    }

    private <T> T exchange(String method, String pathAndQuery, byte[] body, ReplyHandler<T> handler) {
        HttpCall call = HttpCall.of(method, URI.create(endpoint + pathAndQuery), body);
        try {
            HttpURLConnection http =
                    open(credentials == null ? call : RequestSigner.sign(call, credentials, "khlong", region));
            if (!method.equals("GET")) {
                http.setDoOutput(true);
                // Without a fixed length, Java would quietly send a POST a second time if its connection broke.
                http.setFixedLengthStreamingMode(body.length);
                try (OutputStream out = http.getOutputStream()) {
                    out.write(body);
                }
            }
            return handler.read(http);
        } catch (SSLException e) {
            throw ExitStatus.UNAVAILABLE.because("TLS with " + endpoint + " failed: " + e.getMessage()
                    + ". For a generated certificate, give --ca-bundle DATA/tls/certificate.pem");
        } catch (IOException e) {
            String reason = e instanceof UnknownHostException ? "its name is not known" : e.getMessage();
            throw ExitStatus.UNAVAILABLE.because("No answer from " + endpoint + ": " + reason);
        }
    }

    private HttpURLConnection open(HttpCall call) throws IOException {
        HttpURLConnection http = (HttpURLConnection) call.url().toURL().openConnection();
        if (sockets != null && http instanceof HttpsURLConnection https) {
            https.setSSLSocketFactory(sockets);
        }
        http.setRequestMethod(call.method());
        http.setInstanceFollowRedirects(false);
        http.setConnectTimeout(CONNECT_MILLIS);
        http.setReadTimeout(REPLY_MILLIS);
        http.setRequestProperty("Accept", "application/json");
        http.setRequestProperty("Content-Type", "application/json");
        call.headers().forEach(http::setRequestProperty);
        return http;
    }

    private JsonNode answerIn(int status, String text) {
        JsonNode reply = JsonDocuments.parseObject(text);
        if (status == 200 && reply != null) {
            return reply;
        }
        if (status == 401 && credentials == null) {
            throw ExitStatus.DENIED.because(
                    "This server has access keys: set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE");
        }
        boolean explained = reply != null && reply.path("error").isString();
        ExitStatus exit = switch (status) {
            case 400 -> explained ? ExitStatus.USAGE : ExitStatus.FAILED;
            case 401, 403 -> ExitStatus.DENIED;
            case 404 -> explained ? ExitStatus.NOT_FOUND : ExitStatus.FAILED;
            case 429, 502, 503, 504 -> ExitStatus.UNAVAILABLE;
            default -> ExitStatus.FAILED;
        };

        throw exit.because(
                reply != null && explained
                        ? reply.path("error").asString()
                        : endpoint + " answered " + status + ": " + TextTable.excerpt(text));
    }
}
