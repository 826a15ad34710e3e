package io.khlong.internal.kit.auth;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.khlong.internal.wire.http.Exchange;
import io.khlong.internal.wire.query.Parameters;
import io.khlong.internal.wire.text.Alphabet;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.util.AsciiString;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What a request says of its SigV4 signature, in the Authorization header or in the query.
 *
 * @param timestamp as yyyyMMdd'T'HHmmss'Z'
 * @param lifetimeSeconds how long a presigned URL lasts, or -1 if it does not say
 */
record SignatureFields(
        Credential credential, String signature, String timestamp, boolean presigned, int lifetimeSeconds) {
    static final String ALGORITHM = "AWS4-HMAC-SHA256";
    static final String SIGNATURE_PARAMETER = "X-Amz-Signature";

    static final long MAX_SKEW_SECONDS = 15 * 60;
    private static final int MAX_LIFETIME_SECONDS = 7 * 24 * 3600;
    private static final AsciiString AMZ_DATE = AsciiString.cached("x-amz-date");

    /** Null if the request is not signed. */
    static @Nullable SignatureFields of(Exchange exchange) {
        String header = exchange.header(HttpHeaderNames.AUTHORIZATION);
        Parameters query = new Parameters();
        if (!exchange.query().isEmpty()) {
            query.addForm(exchange.query().getBytes(ISO_8859_1));
        }
        boolean presigned = query.get(SIGNATURE_PARAMETER) != null || query.get("X-Amz-Algorithm") != null;
        if (presigned && header != null) {
            throw malformed("Give either the Authorization header or the X-Amz-Signature parameter, not both.");
        }
        if (presigned) {
            return fromQuery(query);
        }
        return header == null ? null : fromHeader(header, exchange);
    }

    private static SignatureFields fromHeader(String header, Exchange exchange) {
        if (!header.startsWith(ALGORITHM + " ")) {
            throw malformed("The Authorization header must hold a signature made with " + ALGORITHM + ".");
        }
        String timestamp = exchange.header(AMZ_DATE);
        return new SignatureFields(
                new Credential(field(header, "Credential="), field(header, "SignedHeaders=")),
                field(header, "Signature="),
                timestamp == null ? timestampOfDate(exchange.header(HttpHeaderNames.DATE)) : timestamp,
                false,
                -1);
    }

    private static SignatureFields fromQuery(Parameters query) {
        if (!ALGORITHM.equals(query.get("X-Amz-Algorithm"))) {
            throw malformed("X-Amz-Algorithm must be " + ALGORITHM + ".");
        }
        String expires = query.get("X-Amz-Expires");
        if (expires != null
                && !(Alphabet.DIGITS.spells(expires, 6) && Integer.parseInt(expires) <= MAX_LIFETIME_SECONDS)) {
            throw malformed("X-Amz-Expires must be a number of seconds, up to " + MAX_LIFETIME_SECONDS + ".");
        }
        return new SignatureFields(
                new Credential(parameter(query, "X-Amz-Credential"), parameter(query, "X-Amz-SignedHeaders")),
                parameter(query, SIGNATURE_PARAMETER),
                parameter(query, "X-Amz-Date"),
                true,
                expires == null ? -1 : Integer.parseInt(expires));
    }

    /** SDKs look for these two openings, and then correct their clocks. */
    void checkTime(long nowSeconds) {
        long age = nowSeconds - signedAt();
        long lifetime = lifetimeSeconds < 0 ? MAX_SKEW_SECONDS : lifetimeSeconds;
        if (age > lifetime) {
            throw AuthFault.MISMATCH.because(
                    "Signature expired: " + timestamp + " is now earlier than " + limit(nowSeconds, -lifetime));
        }
        if (age < -MAX_SKEW_SECONDS) {
            throw AuthFault.MISMATCH.because("Signature not yet current: " + timestamp + " is still later than "
                    + limit(nowSeconds, MAX_SKEW_SECONDS));
        }
    }

    private static String limit(long nowSeconds, long seconds) {
        Instant now = Instant.ofEpochSecond(nowSeconds);
        return timestampOf(now.plusSeconds(seconds)) + " (" + timestampOf(now) + (seconds > 0 ? " + " : " - ")
                + Math.abs(seconds) / 60 + " min.)";
    }

    long signedAt() {
        try {
            if (timestamp.length() == 16 && timestamp.charAt(8) == 'T' && timestamp.charAt(15) == 'Z') {
                return LocalDateTime.of(
                                digits(0, 4), digits(4, 6), digits(6, 8), digits(9, 11), digits(11, 13), digits(13, 15))
                        .toEpochSecond(ZoneOffset.UTC);
            }
        } catch (DateTimeException | NumberFormatException e) {
            throw badTimestamp();
        }
        throw badTimestamp();
    }

    private static String timestampOf(Instant time) {
        return DateTimeFormatter.ofPattern("yyyyMMdd'T'HHmmss'Z'", Locale.ROOT).format(time.atOffset(ZoneOffset.UTC));
    }

    private int digits(int from, int to) {
        return Integer.parseInt(timestamp, from, to, 10);
    }

    private static String timestampOfDate(@Nullable String date) {
        if (date == null) {
            throw malformed("Authorization header requires existence of either a 'X-Amz-Date' or a 'Date' header.");
        }
        try {
            return date.contains(" ")
                    ? timestampOf(DateTimeFormatter.RFC_1123_DATE_TIME.parse(date, Instant::from))
                    : date;
        } catch (DateTimeException e) {
            throw badTimestamp();
        }
    }

    private static String field(String header, String prefix) {
        int start = header.indexOf(prefix);
        if (start < 0) {
            throw malformed("Authorization header requires '" + prefix.replace("=", "") + "' parameter.");
        }
        int end = header.indexOf(',', start);
        return header.substring(start + prefix.length(), end < 0 ? header.length() : end)
                .strip();
    }

    private static String parameter(Parameters query, String name) {
        String value = query.get(name);
        if (value == null) {
            throw malformed("AWS query-string parameters must include '" + name + "'.");
        }
        return value;
    }

    private static AuthFault.Failure badTimestamp() {
        return malformed("The date must be in ISO-8601 basic format, as in 20260102T030405Z.");
    }

    private static AuthFault.Failure malformed(String message) {
        return AuthFault.MALFORMED.because(message);
    }
}
