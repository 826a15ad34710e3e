package io.khlong.internal.wire.rest;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.khlong.internal.wire.shape.Bound;
import io.khlong.internal.wire.shape.ListShape;
import io.khlong.internal.wire.shape.Member;
import io.khlong.internal.wire.shape.Scalars;
import io.khlong.internal.wire.shape.StructureShape;
import io.netty.handler.codec.DateFormatter;
import java.net.URI;
import java.util.ArrayList;
import java.util.Date;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Binds an operation's input to the path, query, headers and XML of a request. */
public final class RestXmlInput {
    /** The parser throws on a longer one. */
    private static final int MAX_DATE_LENGTH = 64;

    private RestXmlInput() {}

    /** Whether the body is data that the handler reads for itself. */
    public static boolean hasData(StructureShape<?> shape) {
        for (Member<?> member : shape.members()) {
            if (member.location() == Member.Location.PAYLOAD) {
                return member.shape() instanceof Scalars.OfBlob;
            }
        }
        return false;
    }

    /** The document is empty if there is none. It throws a {@link MalformedInputException}. */
    public static <I> Bound<I> read(StructureShape<I> shape, RestCall call, byte[] document) {
        List<XmlElement> members = new ArrayList<>();
        for (Member<?> member : shape.members()) {
            XmlElement element = elementOf(member, call, document);
            if (element != null) {
                members.add(element);
            }
        }
        return Bound.read(new XmlSource(new XmlElement("", "", members)), shape);
    }

    private static @Nullable XmlElement elementOf(Member<?> member, RestCall call, byte[] document) {
        String name = member.queryName();
        return switch (member.location()) {
            case URI -> of(member, call.label(name));
            case QUERYSTRING -> of(member, call.parameter(name));
            case HEADER -> of(member, call.header(name));
            case HEADERS -> {
                List<XmlElement> entries = new ArrayList<>(0);
                call.headersStartingWith(name).forEach((key, value) -> entries.add(XmlElement.leaf(key, value)));
                yield new XmlElement(name, "", entries);
            }
            case PAYLOAD -> {
                if (document.length == 0) {
                    yield null;
                }
                yield member.shape() instanceof Scalars.OfString
                        ? XmlElement.leaf(name, new String(document, UTF_8))
                        : XmlElement.parse(document, name);
            }
            case BODY, ATTRIBUTE -> null;
        };
    }

    private static @Nullable XmlElement of(Member<?> member, @Nullable String text) {
        String name = member.queryName();
        if (text == null || member.shape() instanceof Scalars.OfString) {
            return text == null ? null : XmlElement.leaf(name, text);
        }
        if (member.shape() instanceof Scalars.OfTimestamp) {
            // HTTP has a date that cannot be read count as none.
            Date date = text.length() > MAX_DATE_LENGTH ? null : DateFormatter.parseHttpDate(text);
            return date == null ? null : XmlElement.leaf(name, date.toInstant().toString());
        }
        if (member.shape() instanceof ListShape<?>) {
            return new XmlElement(
                    name,
                    "",
                    Stream.of(text.split(",", -1))
                            .map(item -> XmlElement.leaf("", item.strip()))
                            .toList());
        }
        return text.isEmpty() ? null : XmlElement.leaf(name, text);
    }
}
