package io.khlong.internal.wire.aws;

import static java.util.Objects.requireNonNullElse;

import io.khlong.internal.wire.http.Exchange;
import io.khlong.internal.wire.query.Parameters;
import io.khlong.internal.wire.text.Alphabet;
import io.netty.handler.codec.http.HttpHeaderNames;
import org.jspecify.annotations.Nullable;

/**
 * Who a request is from.
 *
 * @param signingName the service in the credential scope; empty if the request is unsigned
 * @param keyId the access key that the request has proved that it holds; always null on a server without keys
 */
public record Caller(
        String account,
        String region,
        String signingName,
        @Nullable String keyId) {
    public static final String DEFAULT_ACCOUNT = "000000000000";
    public static final String DEFAULT_REGION = "us-east-1";

    public static final Caller ANONYMOUS = new Caller(DEFAULT_ACCOUNT, DEFAULT_REGION, "");
    private static final String CREDENTIAL = "Credential=";

    public Caller(String account, String region, String signingName) {
        this(account, region, signingName, null);
    }

    /** Who a request says that it is from, in SigV4's header form or else in {@code X-Amz-Credential}. */
    public static Caller claimedBy(Exchange exchange, @Nullable Parameters parameters) {
        String authorization = exchange.header(HttpHeaderNames.AUTHORIZATION);
        int start = authorization == null ? -1 : authorization.indexOf(CREDENTIAL);
        if (authorization != null && start >= 0) {
            int end = authorization.indexOf(',', start);
            return fromScope(
                    authorization.substring(start + CREDENTIAL.length(), end < 0 ? authorization.length() : end));
        }
        if (exchange.path().equals(Authenticator.PAGE_PATH) || RestClaims.isFromPage(exchange)) {
            return ofPage(exchange, requireNonNullElse(exchange.header("x-khlong-account"), DEFAULT_ACCOUNT), null);
        }
        String credential = parameters == null ? null : parameters.get("X-Amz-Credential");
        return credential == null ? ANONYMOUS : fromScope(credential);
    }

    /** The caller at {@link Authenticator#PAGE_PATH}, which has no signature to name its region. */
    public static Caller ofPage(Exchange exchange, String account, @Nullable String keyId) {
        String region = requireNonNullElse(exchange.header("x-khlong-region"), DEFAULT_REGION);
        if (!isAccountId(account) || !isRegionName(region)) {
            throw ErrorCode.MALFORMED_INPUT.because(
                    "X-Khlong-Account must be 12 digits, and X-Khlong-Region a region's name.");
        }
        return new Caller(account, region, "khlong", keyId);
    }

    // key/date/region/service/aws4_request, read from the right because a key may hold slashes
    private static Caller fromScope(String scope) {
        int serviceEnd = scope.lastIndexOf('/');
        int regionEnd = scope.lastIndexOf('/', serviceEnd - 1);
        int dateEnd = scope.lastIndexOf('/', regionEnd - 1);
        int keyEnd = scope.lastIndexOf('/', dateEnd - 1);
        if (keyEnd < 0) {
            return ANONYMOUS;
        }
        String key = scope.substring(0, keyEnd);
        String region = scope.substring(dateEnd + 1, regionEnd);
        return new Caller(
                isAccountId(key) ? key : DEFAULT_ACCOUNT,
                isRegionName(region) ? region : DEFAULT_REGION,
                scope.substring(regionEnd + 1, serviceEnd));
    }

    public static boolean isAccountId(String text) {
        return text.length() == 12 && Alphabet.DIGITS.spells(text);
    }

    /** Any name that is safe inside an ARN, since self-hosted set-ups invent their own. */
    public static boolean isRegionName(String text) {
        return Alphabet.IDENTIFIER.spells(text, 64);
    }
}
