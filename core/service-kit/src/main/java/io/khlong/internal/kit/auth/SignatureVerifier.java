package io.khlong.internal.kit.auth;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.khlong.internal.kit.Digests;
import io.khlong.internal.kit.Hmac;
import io.khlong.internal.wire.aws.Caller;
import io.khlong.internal.wire.http.Exchange;
import io.khlong.internal.wire.text.Alphabet;
import java.security.MessageDigest;
import java.util.List;
import java.util.Map;

/** Checks the signatures made under one {@link Credential}. It is worth keeping: its key takes four HMACs to derive. */
final class SignatureVerifier {
    private static final String TERMINATOR = "aws4_request";
    static final String UNSIGNED_PAYLOAD = "UNSIGNED-PAYLOAD";

    final AccessKey key;

    /** Who a good signature is from. */
    final Caller caller;

    private final String day;
    private final String scope;
    final CanonicalRequest canonical;
    private final byte[] signingKey;

    SignatureVerifier(Credential credential, Map<String, AccessKey> keysById) {
        List<String> parts = List.of(credential.path().split("/", 5));
        if (parts.size() != 5
                || parts.get(1).length() != 8
                || !Caller.isRegionName(parts.get(2))
                || !Alphabet.IDENTIFIER.spells(parts.get(3), 64)
                || !parts.get(4).equals(TERMINATOR)) {
            throw AuthFault.MALFORMED.because(
                    "The credential must have the form key/date/region/service/" + TERMINATOR + ".");
        }
        AccessKey known = keysById.get(parts.get(0));
        if (known == null) {
            throw AuthFault.UNKNOWN_KEY.because("The security token included in the request is invalid.");
        }
        byte[] derived = ("AWS4" + known.secret()).getBytes(UTF_8);
        for (String part : parts.subList(1, 5)) {
            derived = Hmac.sha256(derived, part.getBytes(UTF_8));
        }
        this.key = known;
        this.caller = new Caller(known.account(), parts.get(2), parts.get(3), known.id());
        this.day = parts.get(1);
        this.scope = String.join("/", parts.subList(1, 5));
        this.canonical = new CanonicalRequest(credential.signedHeaders());
        this.signingKey = derived;
    }

    void verify(Exchange exchange, SignatureFields fields) {
        if (signs(exchange, fields, Digests.hex(Digests.sha256(exchange.sentBody())))
                || (mayLeaveOutPayload(exchange, fields) && signs(exchange, fields, UNSIGNED_PAYLOAD))) {
            return;
        }
        throw AuthFault.MISMATCH.because(
                "The request signature we calculated does not match the signature you provided. "
                        + (UNSIGNED_PAYLOAD.equals(exchange.header("x-amz-content-sha256")) && !exchange.isSecure()
                                ? "A body must be signed unless it is sent over TLS."
                                : "Check your AWS Secret Access Key and signing method."));
    }

    /**
     * The body holds the call's parameters. If a presigned URL allowed an unsigned body, its holder could make any
     * call.
     */
    private static boolean mayLeaveOutPayload(Exchange exchange, SignatureFields fields) {
        return exchange.sentBody().length == 0 || (!fields.presigned() && exchange.isSecure());
    }

    private boolean signs(Exchange exchange, SignatureFields fields, String payloadHash) {
        return signs(fields, canonical.of(exchange, CanonicalRequest.path(exchange.path()), payloadHash));
    }

    boolean signs(SignatureFields fields, byte[] canonicalRequest) {
        if (!fields.timestamp().startsWith(day)) {
            throw AuthFault.MISMATCH.because("The date in the credential scope is not the date of the request.");
        }
        return isSignatureOf(textToSign(fields, canonicalRequest), fields.signature());
    }

    String textToSign(SignatureFields fields, byte[] canonicalRequest) {
        return textToSign("", fields.timestamp(), Digests.hex(Digests.sha256(canonicalRequest)));
    }

    /** The kind follows the algorithm's name, for the parts of a body. */
    String textToSign(String kind, String timestamp, String content) {
        return SignatureFields.ALGORITHM + kind + '\n' + timestamp + '\n' + scope + '\n' + content;
    }

    boolean isSignatureOf(String text, String signature) {
        String expected = Digests.hex(Hmac.sha256(signingKey, text.getBytes(ISO_8859_1)));
        return MessageDigest.isEqual(expected.getBytes(ISO_8859_1), signature.getBytes(ISO_8859_1));
    }
}
