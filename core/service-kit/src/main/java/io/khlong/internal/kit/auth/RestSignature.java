package io.khlong.internal.kit.auth;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.khlong.internal.kit.Digests;
import io.khlong.internal.wire.aws.AwsException;
import io.khlong.internal.wire.aws.ErrorCode;
import io.khlong.internal.wire.http.Exchange;
import io.khlong.internal.wire.rest.ChunkSignatures;
import io.khlong.internal.wire.rest.RequestPayload;
import io.khlong.internal.wire.rest.RestCall;
import io.khlong.internal.wire.text.Excerpt;
import io.netty.handler.codec.http.HttpHeaderNames;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;

/** What S3 asks of a signature beyond what the other services do, and the words in which it refuses one. */
final class RestSignature {
    private static final ErrorCode DENIED = ErrorCode.of("AccessDenied", 403);
    private static final ErrorCode BAD_QUERY = ErrorCode.of("AuthorizationQueryParametersError", 400);
    private static final ErrorCode INVALID_REQUEST = ErrorCode.of("InvalidRequest", 400);
    private static final List<String> PRESIGNED_PARAMETERS = List.of(
            "X-Amz-Algorithm",
            "X-Amz-Credential",
            SignatureFields.SIGNATURE_PARAMETER,
            "X-Amz-Date",
            "X-Amz-SignedHeaders",
            "X-Amz-Expires");

    private final RestCall call;
    final SignatureFields fields;

    /** Throws unless the request has a signature that is worth checking. */
    RestSignature(RestCall call, long nowSeconds) {
        this.call = call;
        refuseVersionTwo();
        checkParameters();
        SignatureFields given = SignatureFields.of(call.exchange());
        if (given == null) {
            throw DENIED.because("Access Denied. This server has access keys, so every request must be signed.");
        }
        fields = given;
        checkTime(nowSeconds);
        checkSignedHeaders();
    }

    /** Version 2 leaves most of a query unsigned, so a link to one thing could be turned into a link to another. */
    private void refuseVersionTwo() {
        String authorization = requireNonNullElse(call.exchange().header(HttpHeaderNames.AUTHORIZATION), "");
        if (authorization.startsWith("AWS ") || call.parameter("AWSAccessKeyId") != null) {
            throw INVALID_REQUEST.because(
                    "Signature Version 2 is not supported on a server with access keys. Please use"
                            + " AWS4-HMAC-SHA256. In boto3, give the client Config(signature_version='s3v4').");
        }
    }

    private void checkParameters() {
        if (call.exchange().query().isEmpty()) {
            return;
        }
        long given = PRESIGNED_PARAMETERS.stream()
                .filter(name -> call.parameter(name) != null)
                .count();
        if (given > 0 && given < PRESIGNED_PARAMETERS.size()) {
            throw BAD_QUERY.because(
                    "Query-string authentication version 4 requires the X-Amz-Algorithm,"
                            + " X-Amz-Credential, X-Amz-Signature, X-Amz-Date, X-Amz-SignedHeaders, and X-Amz-Expires parameters.");
        }
        String credential = call.parameter("X-Amz-Credential");
        if (credential != null && credential.split("/", -1).length != 5) {
            throw BAD_QUERY.because("Error parsing the X-Amz-Credential parameter; the Credential is mal-formed;"
                    + " expecting \"<YOUR-AKID>/YYYYMMDD/REGION/SERVICE/aws4_request\".");
        }
    }

    private void checkTime(long nowSeconds) {
        long age = nowSeconds - fields.signedAt();
        if (fields.presigned() && age > fields.lifetimeSeconds()) {
            throw DENIED.because("Request has expired")
                    .withDetail("X-Amz-Expires", String.valueOf(fields.lifetimeSeconds()))
                    .withDetail("Expires", timeOf(fields.signedAt() + fields.lifetimeSeconds()))
                    .withDetail("ServerTime", timeOf(nowSeconds));
        }
        if ((fields.presigned() ? -age : Math.abs(age)) > SignatureFields.MAX_SKEW_SECONDS) {
            throw ErrorCode.of("RequestTimeTooSkewed", 403)
                    .because("The difference between the request time and the current time is too large.")
                    .withDetail("RequestTime", fields.timestamp())
                    .withDetail("ServerTime", timeOf(nowSeconds));
        }
    }

    private static String timeOf(long seconds) {
        return Instant.ofEpochSecond(seconds).toString();
    }

    /** These headers are a call's parameters: with one more, an upload becomes a copy of any object. */
    private void checkSignedHeaders() {
        List<String> signed = List.of(fields.credential().signedHeaders().split(";", -1));
        List<String> unsigned = call.exchange().headerNames().stream()
                .map(name -> name.toLowerCase(Locale.ROOT))
                .filter(name -> name.startsWith("x-amz-")
                        && !name.equals(RequestPayload.CONTENT_SHA256)
                        && !signed.contains(name))
                .sorted()
                .toList();
        if (!unsigned.isEmpty()) {
            throw DENIED.because("There were headers present in the request which were not signed")
                    .withDetail("HeadersNotSigned", String.join(", ", unsigned));
        }
    }

    /** Checks the head. The body is checked as it is read, against the hash that was signed. */
    void verify(SignatureVerifier verifier) {
        Exchange exchange = call.exchange();
        String declared = exchange.header(RequestPayload.CONTENT_SHA256);
        if (declared == null && !fields.presigned()) {
            throw INVALID_REQUEST.because("Missing required header for this request: " + RequestPayload.CONTENT_SHA256);
        }
        String payload = fields.presigned() ? SignatureVerifier.UNSIGNED_PAYLOAD : requireNonNull(declared);
        // Most clients sign the path as they send it. The others sign the form that AWS documents.
        byte[] request = verifier.canonical.of(exchange, exchange.path(), payload);
        if (!verifier.signs(fields, request)) {
            request = verifier.canonical.of(exchange, CanonicalRequest.recodePath(exchange.path()), payload);
            if (!verifier.signs(fields, request)) {
                throw mismatch(verifier, request);
            }
        }
        if (payload.startsWith("STREAMING-") && !payload.startsWith("STREAMING-UNSIGNED-")) {
            call.checkChunksWith(new ChunkChain(verifier, fields));
        }
    }

    private AwsException mismatch(SignatureVerifier verifier, byte[] request) {
        HexFormat spaced = HexFormat.ofDelimiter(" ");
        String text = verifier.textToSign(fields, request);
        return doesNotMatch()
                .withDetail("AWSAccessKeyId", verifier.key.id())
                .withDetail("StringToSign", text)
                .withDetail("SignatureProvided", Excerpt.of(fields.signature()))
                .withDetail("StringToSignBytes", spaced.formatHex(text.getBytes(ISO_8859_1)))
                .withDetail("CanonicalRequest", Excerpt.of(new String(request, ISO_8859_1)))
                .withDetail("CanonicalRequestBytes", spaced.formatHex(request, 0, Math.min(request.length, 1_024)));
    }

    private static AwsException doesNotMatch() {
        return ErrorCode.of("SignatureDoesNotMatch", 403)
                .because("The request signature we calculated does not match the signature you provided."
                        + " Check your key and signing method.");
    }

    /** Each signature in an aws-chunked body covers the one before it, starting with the request's. */
    private static final class ChunkChain implements ChunkSignatures {
        private static final String NO_HEADERS = Digests.hex(Digests.sha256(new byte[0])) + '\n';

        private final SignatureVerifier verifier;
        private final String timestamp;
        private String previous;

        ChunkChain(SignatureVerifier verifier, SignatureFields fields) {
            this.verifier = verifier;
            this.timestamp = fields.timestamp();
            this.previous = fields.signature();
        }

        @Override
        public void checkChunk(byte[] sha256, String signature) {
            check("-PAYLOAD", NO_HEADERS + Digests.hex(sha256), signature);
        }

        @Override
        public void checkTrailer(byte[] sha256, String signature) {
            check("-TRAILER", Digests.hex(sha256), signature);
        }

        private void check(String kind, String hashes, String signature) {
            if (!verifier.isSignatureOf(verifier.textToSign(kind, timestamp, previous + '\n' + hashes), signature)) {
                throw doesNotMatch();
            }
            previous = signature;
        }
    }
}
