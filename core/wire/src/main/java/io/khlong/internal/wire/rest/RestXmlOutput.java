package io.khlong.internal.wire.rest;

import io.khlong.internal.wire.http.Response;
import io.khlong.internal.wire.http.ResponseStream;
import io.khlong.internal.wire.query.XmlSink;
import io.khlong.internal.wire.shape.Member;
import io.khlong.internal.wire.shape.StructureShape;
import io.khlong.internal.wire.shape.TextMembers;
import io.netty.handler.codec.DateFormatter;
import java.net.URI;
import java.time.Instant;
import java.util.Date;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Turns an operation's output into the headers and the body of a reply. */
public final class RestXmlOutput {
    private static final String XML = "application/xml";
    private static final byte[] NO_BODY = new byte[0];

    private final Map<String, String> headers = new LinkedHashMap<>();
    private final String namespace;
    private final int status;
    private @Nullable Response payload;

    private RestXmlOutput(String namespace, int status) {
        this.namespace = namespace;
        this.status = status;
    }

    /** The root names the element that holds the members of the body. It is null if the output has none. */
    public static <O> Response write(
            StructureShape<O> shape,
            O output,
            RestCall call,
            RestRoute route,
            String namespace,
            @Nullable String root) {
        int status = call.statusOr(route.status());
        RestXmlOutput parts = new RestXmlOutput(namespace, status);
        TextMembers.forEach(shape, output, parts::add);
        Response response = parts.payload;
        if (response == null) {
            response = root == null
                    ? Response.bytes(status, NO_BODY)
                    : parts.document(root, xml -> writeBody(shape, output, root, xml));
        }
        parts.headers.forEach(response::header);
        Consumer<ResponseStream> rest = call.replyBody();
        return rest == null ? response : response.continuedToLength(rest);
    }

    /** A body whose only member has the root's name, as a bucket's location has, is that member alone. */
    private static <O> void writeBody(StructureShape<O> shape, O output, String root, XmlSink xml) {
        if (shape.indexOf(root) >= 0 && shape.members().size() == 1) {
            Optional.ofNullable(TextMembers.get(shape, output, root)).ifPresent(xml::string);
        } else {
            shape.write(xml, output);
        }
    }

    @SuppressWarnings("unchecked") // A member's value has its shape's type.
    private <T> void add(Member<T> member, Object value) {
        switch (member.location()) {
            case HEADER -> headers.put(member.queryName(), headerOf(value));
            case HEADERS ->
                ((Map<String, String>) value).forEach((key, text) -> headers.put(member.queryName() + key, text));
            case PAYLOAD -> {
                if (value instanceof byte[] data) {
                    payload = Response.bytes(status, data);
                } else if (value instanceof String json) {
                    payload = Response.text(status, "application/json", json);
                } else {
                    payload = document(member.queryName(), xml -> member.shape().write(xml, (T) value));
                }
            }
            case BODY, ATTRIBUTE, QUERYSTRING, URI -> {}
        }
    }

    private Response document(String root, Consumer<XmlSink> content) {
        return Response.of(status, XML, out -> XmlSink.restDocument(out, root, namespace, content));
    }

    public static String headerOf(Object value) {
        return value instanceof Instant time ? DateFormatter.format(Date.from(time)) : value.toString();
    }
}
