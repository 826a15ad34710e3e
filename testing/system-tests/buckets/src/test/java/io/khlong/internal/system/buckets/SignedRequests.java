package io.khlong.internal.system.buckets;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.khlong.internal.system.support.Clients;
import io.khlong.internal.system.support.Keys;
import io.khlong.internal.wire.rest.RestRoute;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.checksums.DefaultChecksumAlgorithm;
import software.amazon.awssdk.http.ContentStreamProvider;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.auth.aws.signer.AwsV4HttpSigner;
import software.amazon.awssdk.http.auth.spi.signer.SignRequest;
import software.amazon.awssdk.http.auth.spi.signer.SignedRequest;

/** Requests that the SDK's signer signs, and a test then sends by hand. An outcome is a status and a body. */
final class SignedRequests {
    /** Every required member of every configuration, since each operation reads only its own. */
    private static final String DOCUMENT = "<Any><Object><Key>key</Key></Object><TagSet/><Rule><Status>Enabled</Status>"
            + "<ObjectOwnership>BucketOwnerEnforced</ObjectOwnership></Rule>"
            + "<CORSRule><AllowedMethod>GET</AllowedMethod><AllowedOrigin>*</AllowedOrigin></CORSRule></Any>";

    private SignedRequests() {}

    /** With no key it is unsigned. A batch whose entries were all refused counts as refused. */
    static String outcome(
            URI server, RestRoute route, String path, Map<String, String> query, String copySource, String keyId)
            throws IOException {
        String body = route.method().equals("PUT") || route.method().equals("POST") ? DOCUMENT : "";
        SdkHttpRequest.Builder request = requestTo(server, route.method(), path);
        query.forEach(request::putRawQueryParameter);
        route.headers().forEach(name -> request.putHeader(name, name.endsWith("attributes") ? "ETag" : copySource));
        if (route.method().equals("HEAD")) {
            request.putHeader("Connection", "close");
        }
        String outcome = send(
                server,
                keyId.isEmpty()
                        ? request.build()
                        : sign(request, body, keyId, it -> {}).request(),
                body);
        return outcome.contains("<DeleteResult") && !outcome.contains("<Deleted>") ? "403" + outcome : outcome;
    }

    static String putInChunks(URI server, String path, String data, UnaryOperator<String> change) throws IOException {
        SignedRequest signed = sign(
                requestTo(server, "PUT", path).putHeader("Content-Length", "" + data.length()),
                data,
                Keys.OWNER,
                it -> it.putProperty(AwsV4HttpSigner.CHUNK_ENCODING_ENABLED, true)
                        .putProperty(AwsV4HttpSigner.CHECKSUM_ALGORITHM, DefaultChecksumAlgorithm.CRC32));
        String body = new String(signed.payload().orElseThrow().newStream().readAllBytes(), ISO_8859_1);
        assertThat(body).contains("chunk-signature", "x-amz-trailer-signature");
        return send(server, signed.request(), change.apply(body));
    }

    private static SdkHttpRequest.Builder requestTo(URI server, String method, String path) {
        return SdkHttpRequest.builder().method(SdkHttpMethod.fromValue(method)).uri(server.resolve(path));
    }

    private static SignedRequest sign(
            SdkHttpRequest.Builder request,
            String body,
            String keyId,
            Consumer<SignRequest.Builder<AwsBasicCredentials>> more) {
        SignRequest.Builder<AwsBasicCredentials> signing = SignRequest.builder(
                        AwsBasicCredentials.create(keyId, Keys.SECRET))
                .request(request.build())
                .payload(ContentStreamProvider.fromUtf8String(body))
                .putProperty(AwsV4HttpSigner.SERVICE_SIGNING_NAME, "s3")
                .putProperty(AwsV4HttpSigner.REGION_NAME, Clients.REGION)
                .putProperty(AwsV4HttpSigner.DOUBLE_URL_ENCODE, false);
        more.accept(signing);
        return AwsV4HttpSigner.create().sign(signing.build());
    }

    private static String send(URI server, SdkHttpRequest request, String body) throws IOException {
        List<String> headers = new ArrayList<>();
        request.forEachHeader((name, values) -> headers.add(name + ": " + values.get(0)));
        try (RawConnection connection = new RawConnection(server)) {
            String target = request.encodedPath()
                    + request.encodedQueryParameters().map(query -> "?" + query).orElse("");
            headers.removeIf(header -> header.startsWith("Content-Length"));
            connection.sendHead(
                    request.method() + " " + (target.isEmpty() ? "/" : target),
                    body.length(),
                    headers.toArray(String[]::new));
            connection.send(body);
            RawConnection.Reply reply = connection.reply();
            return reply.status() + " " + reply.body();
        }
    }
}
