package io.khlong.internal.sqs.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.khlong.internal.kit.admin.AdminReplies;
import io.khlong.internal.sqs.model.Message;
import io.khlong.internal.sqs.model.SqsModel;
import io.khlong.internal.wire.aws.AwsException;
import io.khlong.internal.wire.aws.AwsReplies;
import io.khlong.internal.wire.aws.AwsRouter;
import io.khlong.internal.wire.http.Exchange;
import io.khlong.internal.wire.http.Response;
import io.khlong.internal.wire.json.Json;
import io.khlong.internal.wire.json.JsonSink;
import io.khlong.internal.wire.query.XmlSink;
import io.khlong.internal.wire.shape.ListShape;
import io.khlong.internal.wire.shape.MapShape;
import io.khlong.internal.wire.shape.Member;
import io.khlong.internal.wire.text.XmlText;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import tools.jackson.core.JsonGenerator;

/** Writes the answer of {@link MessagesRoute}: as SQS would, but for the JSON that {@code Accept} asks for. */
final class MessagesReply {
    private enum Format {
        XML,
        JSON,
        XML_AS_JSON
    }

    private final AwsReplies asSqs;
    private final Format format;
    private final String requestId = UUID.randomUUID().toString();
    private boolean begun;

    MessagesReply(Exchange exchange) {
        boolean wantsJson = requireNonNullElse(exchange.header("accept"), "").startsWith("application/json");
        asSqs = AwsReplies.to(exchange, SqsModel.SERVICE);
        format = AwsRouter.targetOf(exchange) != null ? Format.JSON : wantsJson ? Format.XML_AS_JSON : Format.XML;
    }

    /** For no message, or one. */
    Response whole(List<Message> messages) {
        return response(out -> {
            write(out, opening(messages.size()));
            add(out, messages);
            write(out, closing(messages.size()));
        });
    }

    /** For more. The body is then made by {@link #part}. */
    Response start() {
        return response(out -> {});
    }

    void part(OutputStream out, List<Message> messages, boolean first, boolean last) {
        write(out, first ? opening(2) : "");
        add(out, messages);
        write(out, last ? closing(2) : "");
    }

    private Response response(Consumer<OutputStream> body) {
        String type = switch (format) {
            case XML -> "text/xml";
            case JSON -> "application/x-amz-json-1.0";
            case XML_AS_JSON -> "application/json";
        };
        return Response.of(200, type, body).header("x-amzn-RequestId", requestId);
    }

    private String opening(int messages) {
        return switch (format) {
            case XML ->
                "<?xml version='1.0' encoding='UTF-8'?><ReceiveMessageResponse xmlns=\""
                        + SqsModel.SERVICE.xmlNamespace() + "\"><ReceiveMessageResult>";
            case JSON -> messages == 0 ? "{" : "{\"Messages\":[";
            case XML_AS_JSON ->
                "{\"ReceiveMessageResponse\":{\"ReceiveMessageResult\":"
                        + List.of("null", "{\"Message\":", "{\"Message\":[").get(messages);
        };
    }

    private String closing(int messages) {
        return switch (format) {
            case XML ->
                "</ReceiveMessageResult><ResponseMetadata><RequestId>" + requestId
                        + "</RequestId></ResponseMetadata></ReceiveMessageResponse>";
            case JSON -> messages == 0 ? "}" : "]}";
            case XML_AS_JSON ->
                List.of("", "}", "]}").get(messages) + ",\"ResponseMetadata\":{\"RequestId\":\"" + requestId + "\"}}}";
        };
    }

    private void add(OutputStream out, List<Message> messages) {
        for (Message message : messages) {
            if (format == Format.XML) {
                XmlSink.fragment(out, "Message", xml -> Message.SHAPE.write(xml, message));
            } else {
                write(out, begun ? "," : "");
                Json.write(
                        out,
                        json -> Message.SHAPE.write(
                                format == Format.JSON ? new JsonSink(json) : new XmlTreeSink(json), message));
            }
            begun = true;
        }
    }

    private static void write(OutputStream out, String text) {
        try {
            out.write(text.getBytes(UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Response error(AwsException error) {
        if (format != Format.XML_AS_JSON) {
            return asSqs.error(error);
        }
        return AdminReplies.json(
                error.code().status(),
                json -> json.writeObjectPropertyStart("ErrorResponse")
                        .writeObjectPropertyStart("Error")
                        .writeStringProperty("Code", error.code().queryCode())
                        .writeStringProperty("Message", XmlText.replaceForbidden(error.getMessage()))
                        .writeEndObject()
                        .writeEndObject());
    }

    /** The XML's own tree, in which an element that stands alone is not an array. Scripts have come to rely on that. */
    private static final class XmlTreeSink extends JsonSink {
        XmlTreeSink(JsonGenerator json) {
            super(json);
        }

        @Override
        protected void writeName(Member<?> member) {
            json.writeName(member.queryName());
        }

        @Override
        public <T> void list(ListShape<T> shape, List<T> items) {
            repeated(items, item -> shape.item().write(this, item));
        }

        @Override
        public <V> void map(MapShape<V> shape, Map<String, V> entries) {
            repeated(entries.entrySet(), entry -> {
                json.writeStartObject()
                        .writeStringProperty(shape.keyName(), entry.getKey())
                        .writeName(shape.valueName());
                shape.value().write(this, entry.getValue());
                json.writeEndObject();
            });
        }

        private <T> void repeated(Collection<T> items, Consumer<T> write) {
            if (items.size() == 1) {
                items.forEach(write);
            } else {
                json.writeStartArray();
                items.forEach(write);
                json.writeEndArray();
            }
        }
    }
}
