package io.khlong.internal.outbound;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.auth.aws.signer.AwsV4HttpSigner;
import software.amazon.awssdk.identity.spi.AwsCredentialsIdentity;
import software.amazon.awssdk.identity.spi.AwsSessionCredentialsIdentity;

/** Signature Version 4, by the AWS SDK's signer. */
public final class RequestSigner {
    private RequestSigner() {}

    public static HttpCall sign(HttpCall call, Credentials credentials, String service, String region) {
        String authority = call.url().getRawAuthority();
        String host = authority.substring(authority.lastIndexOf('@') + 1);
        // The signer reads the host from the URL, and drops a scheme's default port; the header that is sent must
        // agree.
        SdkHttpRequest.Builder request =
                SdkHttpRequest.builder().uri(call.url()).method(SdkHttpMethod.fromValue(call.method()));
        if (call.url().getHost() == null) {
            request.host(host);
        }
        call.headers().forEach(request::putHeader);
        // S3 alone signs the path exactly as it is sent.
        boolean rewritesPath = !service.equals("s3");
        SdkHttpRequest signed;
        try (InputStream body = call.body().open()) {
            signed = AwsV4HttpSigner.create()
                    .sign(signing -> signing.identity(identityOf(credentials))
                            .request(request.build())
                            .payload(() -> body)
                            .putProperty(AwsV4HttpSigner.SERVICE_SIGNING_NAME, service)
                            .putProperty(AwsV4HttpSigner.REGION_NAME, region)
                            .putProperty(AwsV4HttpSigner.DOUBLE_URL_ENCODE, rewritesPath)
                            .putProperty(AwsV4HttpSigner.NORMALIZE_PATH, rewritesPath))
                    .request();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Map<String, String> headers = new HashMap<>();
        signed.forEachHeader((name, values) -> headers.put(name, String.join(",", values)));
        return call.withHeaders(headers);
    }

    private static AwsCredentialsIdentity identityOf(Credentials credentials) {
        String token = credentials.sessionToken();
        return token == null
                ? AwsCredentialsIdentity.create(credentials.accessKeyId(), credentials.secretAccessKey())
                : AwsSessionCredentialsIdentity.create(credentials.accessKeyId(), credentials.secretAccessKey(), token);
    }
}
