package io.khlong.internal.wire.aws;

import io.khlong.internal.wire.text.Alphabet;
import org.jspecify.annotations.Nullable;

/**
 * Who a request says it is from. Signatures are not checked, so no claim is ever refused.
 *
 * @param signingName the service in the credential scope; empty if the request is unsigned
 */
public record Caller(String account, String region, String signingName) {
    public static final String DEFAULT_ACCOUNT = "000000000000";
    public static final String DEFAULT_REGION = "us-east-1";

    private static final Caller ANONYMOUS = new Caller(DEFAULT_ACCOUNT, DEFAULT_REGION, "");
    private static final String CREDENTIAL = "Credential=";

    /** Reads SigV4's header form, or else the {@code X-Amz-Credential} parameter. */
    static Caller of(@Nullable String authorization, @Nullable String credentialParameter) {
        int start = authorization == null ? -1 : authorization.indexOf(CREDENTIAL);
        if (authorization != null && start >= 0) {
            int end = authorization.indexOf(',', start);
            return fromScope(
                    authorization.substring(start + CREDENTIAL.length(), end < 0 ? authorization.length() : end));
        }
        return credentialParameter == null ? ANONYMOUS : fromScope(credentialParameter);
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
