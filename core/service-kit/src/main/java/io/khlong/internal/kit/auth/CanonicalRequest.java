package io.khlong.internal.kit.auth;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.khlong.internal.wire.http.Exchange;
import io.khlong.internal.wire.query.Parameters;
import io.khlong.internal.wire.text.Alphabet;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.util.AsciiString;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Puts a request into the form that SigV4 signs. Characters stand for bytes throughout, as they do in HTTP. */
final class CanonicalRequest {
    private static final int MAX_HEADERS = 64;
    private static final Alphabet UNRESERVED = Alphabet.IDENTIFIER.with(".~");
    private static final HexFormat HEX = HexFormat.of().withUpperCase();
    private static final AsciiString TARGET = AsciiString.cached("x-amz-target");

    private record Parameter(String name, String value) {}

    private final String signedHeaders;
    private final List<Header> headers;
    private final boolean signsTarget;

    /** The same name twice: as it is written, and as it is quickest to look up. */
    private record Header(String name, AsciiString key, boolean isHost) {
        static Header named(String name) {
            // The Node.js SDK signs HTTP/2's name for the host.
            boolean isHost = name.equals("host") || name.equals(":authority");
            return new Header(name, isHost ? HttpHeaderNames.HOST : AsciiString.of(name), isHost);
        }
    }

    CanonicalRequest(String signedHeaders) {
        List<String> names = List.of(signedHeaders.split(";", -1));
        if (names.size() > MAX_HEADERS || Set.copyOf(names).size() < names.size()) {
            throw AuthFault.MALFORMED.because("At most " + MAX_HEADERS + " headers can be signed, each named once.");
        }
        this.signedHeaders = signedHeaders;
        this.headers = names.stream().map(Header::named).toList();
        this.signsTarget = names.contains("x-amz-target");
        if (headers.stream().noneMatch(Header::isHost)) {
            throw AuthFault.MALFORMED.because("'Host' must be among the SignedHeaders.");
        }
    }

    /** The path is in its canonical form. */
    byte[] of(Exchange exchange, String path, String payloadHash) {
        // Or whoever saw one request could send its signature with another operation.
        if (!signsTarget && exchange.header(TARGET) != null) {
            throw AuthFault.MALFORMED.because("'X-Amz-Target' must be among the SignedHeaders.");
        }
        StringBuilder text = new StringBuilder(640).append(exchange.method()).append('\n');
        text.append(path).append('\n').append(query(exchange.query())).append('\n');
        for (Header header : headers) {
            text.append(header.name()).append(':');
            if (header.isHost()) {
                text.append(requireNonNullElse(exchange.header(header.key()), ""));
            } else {
                appendValues(text, exchange.headers(header.key()));
            }
            text.append('\n');
        }
        return text.append('\n')
                .append(signedHeaders)
                .append('\n')
                .append(payloadHash)
                .toString()
                .getBytes(ISO_8859_1);
    }

    private static void appendValues(StringBuilder text, List<String> values) {
        boolean first = true;
        for (String given : values) {
            if (!first) {
                text.append(',');
            }
            first = false;
            String value = given.trim();
            boolean tidy = value.indexOf('\t') < 0 && (value.indexOf(' ') < 0 || !value.contains("  "));
            text.append(tidy ? value : value.replaceAll("[ \\t]+", " "));
        }
    }

    /** The path comes percent-encoded, and every service but S3 has it encoded again. */
    static String path(String path) {
        if (path.equals("/")) {
            return path;
        }
        List<String> segments = new ArrayList<>();
        for (String segment : path.split("/", -1)) {
            // SigV4 normalises dot segments and our routing does not, so one signature would be valid for two
            // different paths.
            if (segment.equals(".") || segment.equals("..")) {
                throw AuthFault.MALFORMED.because("The path of a signed request cannot have a segment that is . or ..");
            }
            if (!segment.isEmpty()) {
                segments.add(encode(segment));
            }
        }
        return "/" + String.join("/", segments) + (path.endsWith("/") && !segments.isEmpty() ? "/" : "");
    }

    /** For S3, where the path is data: each byte is encoded once, and nothing is normalised. */
    static String recodePath(String path) {
        return encode(new String(Parameters.decode(path).getBytes(UTF_8), ISO_8859_1))
                .replace("%2F", "/");
    }

    /** Its escapes were checked when the signature's fields were read. */
    private static String query(String query) {
        if (query.isEmpty()) {
            return query;
        }
        return Arrays.stream(query.split("&", -1))
                .filter(pair -> !pair.isEmpty())
                .map(pair -> pair.split("=", 2))
                .map(pair -> new Parameter(recode(pair[0]), pair.length == 1 ? "" : recode(pair[1])))
                .filter(parameter -> !parameter.name().equals(SignatureFields.SIGNATURE_PARAMETER))
                .sorted(Comparator.comparing(Parameter::name).thenComparing(Parameter::value))
                .map(parameter -> parameter.name() + "=" + parameter.value())
                .collect(Collectors.joining("&"));
    }

    private static String recode(String text) {
        return encode(URLDecoder.decode(text, ISO_8859_1));
    }

    private static String encode(String bytes) {
        StringBuilder text = new StringBuilder(bytes.length());
        for (int i = 0; i < bytes.length(); i++) {
            String next = bytes.substring(i, i + 1);
            text.append(UNRESERVED.spells(next) ? next : "%" + HEX.toHexDigits((byte) next.charAt(0)));
        }
        return text.toString();
    }
}
