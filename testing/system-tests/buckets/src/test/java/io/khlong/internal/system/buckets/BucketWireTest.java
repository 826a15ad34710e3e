package io.khlong.internal.system.buckets;

import static io.khlong.internal.system.buckets.TestBucket.CHUNK;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.khlong.internal.server.ServerOptions;
import io.khlong.internal.system.support.RawHttp;
import io.khlong.internal.system.support.TestServer;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.services.s3.model.CORSRule;
import software.amazon.awssdk.services.s3.model.S3Error;

class BucketWireTest {
    @RegisterExtension
    static final TestServer SERVER = new TestServer(options -> options.store(ServerOptions.StoreKind.MEMORY));

    private static final String SIGNED =
            "Authorization: AWS4-HMAC-SHA256 Credential=test/20300101/us-east-1/s3/aws4_request, Signature=0";
    private static final String PAGE = "Origin: https://app.example";

    private final TestBucket bucket = TestBucket.on(SERVER);
    private final String path = "/" + bucket.name();

    private static RawConnection.Reply call(String methodAndTarget, String body, String... headers) throws IOException {
        return RawConnection.call(SERVER.endpoint(), methodAndTarget, body, headers);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "localhost:4566",
                "s3.localhost.localstack.cloud",
                "s3.eu-west-1.amazonaws.com",
                "localhost.localstack.cloud"
            })
    void aBucketCanBeNamedInTheHost(String server) throws IOException {
        assertThat(call("PUT /_khlong/health", "text", "Host: " + bucket.name() + "." + server, SIGNED)
                        .status())
                .isEqualTo(200);
        assertThat(call("PUT " + path + "/in-path", "text", "Host: " + server, SIGNED)
                        .status())
                .isEqualTo(200);

        assertThat(bucket.keys()).containsExactly("_khlong/health", "in-path");
    }

    @ParameterizedTest
    @ValueSource(strings = {"GET", "POST", "DELETE"})
    void s3ControlIsRefusedSoThatTerraformTurnsToS3(String method) throws IOException {
        RawConnection.Reply reply = call(
                method + " /v20180820/tags/arn%3Aaws%3As3%3A%3A%3A" + bucket.name(),
                "",
                "Host: 000000000000.localhost",
                "x-amz-account-id: 000000000000",
                SIGNED);

        assertThat(reply.status()).isEqualTo(405);
        assertThat(reply.body()).contains("<ErrorResponse><Error><Code>MethodNotAllowed</Code>");
    }

    @Test
    void aBucketCanHaveTheNameOfOneOfTheServersRoutes() throws IOException {
        TestBucket.create(bucket.s3(), SERVER.endpoint(), "health").put("key", "");

        assertThat(call("GET /health", "", SIGNED).body()).contains("<Key>key</Key>");
        assertThat(call("GET /health", "").body()).doesNotContain("<Key>");
    }

    @ParameterizedTest
    @CsvSource({
        "DELETE,?versioning",
        "DELETE,?analytics",
        "DELETE,/key?acl",
        "PUT,/key?uploadId=1",
        "PUT,/key?partNumber=1",
        "POST,/key?uploads&acl"
    })
    void aRequestForNoOperationIsNotTakenForAPlainerOne(String method, String rest) throws IOException {
        bucket.put("key", "old");

        assertThat(call(method + " " + path + rest, "", SIGNED).status()).isEqualTo(405);
        assertThat(bucket.text("key")).isEqualTo("old");
    }

    @Test
    void aClientThatWaitsToSendIsAskedForItsBodyOnlyIfThatIsWanted() throws IOException {
        try (RawConnection connection = new RawConnection(SERVER.endpoint())) {
            connection.sendHead("PUT " + path + "/key", 2 * CHUNK, "Expect: 100-continue");
            assertThat(connection.reply().status()).isEqualTo(100);
            connection.send("x".repeat(2 * CHUNK));
            assertThat(connection.reply().status()).isEqualTo(200);

            connection.sendHead("PUT /absent/key", 2 * CHUNK, "Expect: 100-continue");
            assertThat(connection.reply().body()).contains("NoSuchBucket");
        }
        try (RawConnection connection = new RawConnection(SERVER.endpoint())) {
            connection.sendHead("PUT " + path + "/key", (5L << 30) + 1, "Expect: 100-continue");
            assertThat(connection.reply().body()).contains("EntityTooLarge");
        }
    }

    @Test
    void aBodyOfUnknownLengthIsStoredAndTheConnectionGoesOn() throws IOException {
        try (RawConnection connection = new RawConnection(SERVER.endpoint())) {
            connection.sendHead("PUT " + path + "/key", -1);
            connection.send(Integer.toHexString(CHUNK) + "\r\n" + "x".repeat(CHUNK) + "\r\n0\r\n\r\n");
            connection.sendHead("GET " + path + "/key", 0);

            assertThat(connection.reply().status()).isEqualTo(200);
            assertThat(connection.reply().body()).isEqualTo("x".repeat(CHUNK));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            5 | 3~hel~2~lo~0~x-amz-checksum-crc32:NhCmhg==~~ |
            5 | 5~hello~0~x-amz-checksum-crc32:AAAAAA==~~    | BadDigest
            5 | 5~hello~0~~                                  | InvalidRequest
            5 | 5~hello~                                     | IncompleteBody
            5 | 4~hello~0~x-amz-checksum-crc32:NhCmhg==~~    | IncompleteBody
            6 | 5~hello~0~x-amz-checksum-crc32:NhCmhg==~~    | IncompleteBody
            4 | 5~hello~0~x-amz-checksum-crc32:NhCmhg==~~    | IncompleteBody
            5 | hello                                        | IncompleteBody
            """)
    void awsChunkedIsStoredWithoutItsFramingAndOnlyIfItIsWhole(int length, String body, String error)
            throws IOException {
        RawConnection.Reply reply = call(
                "PUT " + path + "/key",
                body.replace("~", "\r\n"),
                "Content-Encoding: aws-chunked",
                "x-amz-content-sha256: STREAMING-UNSIGNED-PAYLOAD-TRAILER",
                "x-amz-decoded-content-length: " + length,
                "x-amz-trailer: x-amz-checksum-crc32");

        if (error == null) {
            assertThat(bucket.text("key")).isEqualTo("hello");
            assertThat(bucket.head("key").contentEncoding()).isNull();
        } else {
            assertThat(reply.body()).contains("<Code>" + error + "</Code>");
            assertThat(bucket.keys()).isEmpty();
        }
    }

    @Test
    void aBodyThatIsNotWhatItsHashesSayIsRefused() throws IOException {
        String delete = "<Delete><Object><Key>key</Key></Object></Delete>";
        String md5 = "Content-MD5: 1B2M2Y8AsgTpgAmY7PhCfg==";
        bucket.put("key", "old");

        assertThat(call("PUT " + path + "/key", "new", md5).body()).contains("BadDigest");
        assertThat(call("PUT " + path + "/key", "new", "x-amz-content-sha256: " + "0".repeat(64))
                        .body())
                .contains("XAmzContentSHA256Mismatch");
        assertThat(call("POST " + path + "?delete", delete, md5).body()).contains("BadDigest");
        assertThat(call(
                                "POST " + path + "?delete",
                                "<!DOCTYPE d [<!ENTITY k 'key'>]>" + delete.replace(">key<", ">&k;<"))
                        .body())
                .contains("MalformedXML");
        assertThat(call("PUT " + path + "/%ff", "").body()).contains("InvalidURI");
        assertThat(bucket.text("key")).isEqualTo("old");
    }

    @Test
    void noObjectCanRunAsAPageOfTheConsolesOriginOrAddAHeader() throws IOException {
        bucket.put("page", "<script></script>".getBytes(UTF_8), put -> put.contentType("text/html"));
        bucket.put("plain", "<script></script>");

        for (String target : List.of(
                "/page",
                "/plain?response-content-type=image/svg%2Bxml",
                "/plain?response-content-type=text/plain,text/html")) {
            assertThat(call("GET " + path + target, "").headers())
                    .containsEntry("content-security-policy", "sandbox")
                    .containsEntry("x-content-type-options", "nosniff");
        }
        assertThat(call("GET " + path + "/plain?response-content-language=a%0D%0ASet-Cookie:b", "")
                        .status())
                .isEqualTo(400);
        assertThat(call("PUT " + path + "/plain?x-amz-meta-a=b%0D%0ASet-Cookie:b", "")
                        .status())
                .isEqualTo(400);
    }

    @Test
    void aBucketsCorsRulesLetAPageIn() throws IOException {
        String preflight = "OPTIONS " + path + "/key";
        String put = "Access-Control-Request-Method: PUT";
        assertThat(call(preflight, "", PAGE, put).status()).isEqualTo(403);
        bucket.s3()
                .putBucketCors(it -> it.bucket(bucket.name())
                        .corsConfiguration(rules -> rules.corsRules(CORSRule.builder()
                                .allowedOrigins("https://*.example")
                                .allowedMethods("PUT")
                                .exposeHeaders("ETag")
                                .build())));

        assertThat(call(preflight, "", PAGE, put).headers())
                .containsEntry("access-control-allow-origin", "https://app.example");
        assertThat(call("PUT " + path + "/key", "text", PAGE, "Sec-Fetch-Site: cross-site")
                        .headers())
                .containsEntry("access-control-expose-headers", "ETag");
        assertThat(call(preflight, "", "Origin: https://other.test", put).status())
                .isEqualTo(403);
        assertThat(call("GET " + path + "/key", "", PAGE).headers()).doesNotContainKey("access-control-allow-origin");
    }

    @Test
    void anotherSiteGetsNothingThatABrowserWouldSendWithoutAsking() throws IOException {
        String get = "GET " + path + "/key";
        String crossSite = "Sec-Fetch-Site: cross-site";
        bucket.put("key", "text");

        assertThat(call(
                                "POST " + path + "?delete",
                                "<Delete><Object><Key>key</Key></Object></Delete>",
                                PAGE,
                                "Content-Type: text/plain")
                        .status())
                .isEqualTo(403);
        assertThat(call(get, "", crossSite, "Sec-Fetch-Dest: script", "Referer: https://app.example/")
                        .status())
                .isEqualTo(403);
        assertThat(call(get, "", "Host: rebound.example").status()).isEqualTo(403);
        assertThat(call(get, "", "Host: " + bucket.name() + ".s3.rebound.example")
                        .status())
                .isEqualTo(403);
        assertThat(call("DELETE " + path + "/key", "", "Host: rebound.example", "Origin: http://rebound.example")
                        .status())
                .isEqualTo(403);
        assertThat(call(get, "", crossSite, "Sec-Fetch-Dest: image", "Referer: http://localhost:3000/")
                        .body())
                .isEqualTo("text");
    }

    @Test
    void faultRulesStrikeInS3sWords() {
        String faults = SERVER.endpoint() + "/_khlong/faults";
        bucket.put("a", "");
        RawHttp.post(
                faults,
                "{\"effect\": \"throttle\", \"operation\": \"PutObject\", \"resource\": \"" + bucket.name() + "\"}");
        RawHttp.post(faults, "{\"effect\": \"partial-failure\", \"operation\": \"DeleteObjects\"}");
        try {
            TestBucket.refused("SlowDown", () -> bucket.put("b", ""));
            assertThat(bucket.deleteAll(List.of("a")).errors())
                    .extracting(S3Error::code)
                    .containsExactly("InternalError");
            assertThat(bucket.keys()).containsExactly("a");
        } finally {
            RawHttp.delete(faults);
        }
    }

    @Test
    void aPageCannotCopyFromABucketThatDoesNotLetItRead() throws IOException {
        TestBucket other = TestBucket.on(SERVER);
        other.put("key", "secret");
        bucket.put("own", "");
        String rules =
                "<C><CORSRule><AllowedOrigin>*</AllowedOrigin><AllowedMethod>GET</AllowedMethod><AllowedMethod>PUT</AllowedMethod></CORSRule></C>";
        call("PUT " + path + "?cors", rules);
        String copy = "PUT " + path + "/copy?x-amz-copy-source=";

        assertThat(call(copy + other.name() + "/key", "", PAGE).status()).isEqualTo(403);
        assertThat(call(copy + bucket.name() + "/own", "", PAGE).status()).isEqualTo(200);
        call("PUT /" + other.name() + "?cors", rules);
        assertThat(call(copy + other.name() + "/key", "", PAGE).status()).isEqualTo(200);
    }

    @Test
    void aListingKeepsTheControlCharactersOfKeys() {
        bucket.put("a\u0001<\u0002", "");

        assertThat(RawHttp.get(SERVER.endpoint() + path).body()).contains("<Key>a&#x1;&lt;&#x2;</Key>");
    }

    @Test
    void aServersNameMayHaveS3InIt() throws IOException {
        String host = "Host: khlong.s3-test.svc.cluster.local";

        assertThat(call("GET /_khlong/health", "", host).status()).isEqualTo(200);
        call("PUT " + path + "/key", "text", host, SIGNED);
        assertThat(bucket.text("key")).isEqualTo("text");
    }

    @Test
    void aPutWithNoLengthOrADateOutOfAllBoundsChangesNothing() throws IOException {
        bucket.put("key", "text");
        try (RawConnection connection = new RawConnection(SERVER.endpoint())) {
            connection.send("PUT " + path + "/key HTTP/1.1\r\nHost: localhost\r\n\r\n");
            assertThat(connection.reply().status()).isEqualTo(411);
        }
        String rule =
                "<L><Rule><Prefix/><Status>Enabled</Status><Expiration><Date>+999999999-01-01T00:00:00Z</Date></Expiration></Rule></L>";

        assertThat(call("PUT " + path + "?lifecycle", rule).status()).isEqualTo(400);
        assertThat(call("GET " + path + "/key", "", "If-Modified-Since: " + "9".repeat(65))
                        .body())
                .isEqualTo("text");
    }
}
