package io.khlong.internal.wire.aws;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.khlong.internal.wire.http.Response;
import io.khlong.internal.wire.json.Json;
import io.khlong.internal.wire.json.JsonSink;
import io.khlong.internal.wire.query.Parameters;
import io.khlong.internal.wire.rest.RestCall;
import io.khlong.internal.wire.shape.Bound;
import io.khlong.internal.wire.shape.ListShape;
import io.khlong.internal.wire.shape.MalformedInputException;
import io.khlong.internal.wire.shape.Member;
import io.khlong.internal.wire.shape.NoOutput;
import io.khlong.internal.wire.shape.Scalars;
import io.khlong.internal.wire.shape.StructureShape;
import io.khlong.internal.wire.text.Alphabet;
import io.khlong.internal.wire.text.XmlText;
import java.io.ByteArrayOutputStream;
import java.net.URI;
import tools.jackson.core.JsonGenerator;

/** AWS's REST-JSON. Inputs in the path and the query join those of the body, and the whole is read as one document. */
record RestJsonProtocol(RestCall call, int status) implements WireProtocol {
    private static final String JSON = "application/json";

    @Override
    public <I> Bound<I> read(StructureShape<I> shape) {
        ByteArrayOutputStream inUrl = new ByteArrayOutputStream();
        Json.write(inUrl, json -> {
            json.writeStartObject();
            shape.members().forEach(member -> writeFromUrl(json, member));
            json.writeEndObject();
        });
        try {
            return Json.read(joined(call.exchange().body(), inUrl.toByteArray(), shape), shape);
        } catch (MalformedInputException e) {
            throw ErrorCode.SERIALIZATION.because(e.getMessage());
        }
    }

    /** The URL's members come last, so the body cannot stand in for them. */
    private static byte[] joined(byte[] body, byte[] inUrl, StructureShape<?> shape) {
        if (body.length == 0
                || shape.members().stream().noneMatch(member -> member.location() == Member.Location.BODY)) {
            return inUrl;
        }
        // Alone first, to be sure that it is one object.
        var unused = Json.read(body, shape);
        String own = new String(body, ISO_8859_1).strip();
        String members = own.substring(1, own.length() - 1);
        String rest = new String(inUrl, 1, inUrl.length - 1, ISO_8859_1);
        return ("{" + members + (members.isBlank() || rest.equals("}") ? "" : ",") + rest).getBytes(ISO_8859_1);
    }

    private void writeFromUrl(JsonGenerator json, Member<?> member) {
        String text = switch (member.location()) {
            case URI -> call.label(member.queryName());
            case QUERYSTRING -> call.parameter(member.queryName());
            default -> null;
        };
        if (text == null) {
            return;
        }
        json.writeName(member.name());
        if (member.shape() instanceof ListShape<?>) {
            json.writeStartArray();
            Parameters.forEachIn(call.exchange().query().getBytes(ISO_8859_1), (name, value) -> {
                if (name.equals(member.queryName())) {
                    json.writeString(value);
                }
            });
            json.writeEndArray();
        } else if (member.shape() instanceof Scalars.OfInteger && Alphabet.DIGITS.spells(text, 18)) {
            json.writeNumber(Long.parseLong(text));
        } else {
            json.writeString(text);
        }
    }

    @Override
    public <O> Response result(Operation<?, O> operation, O output, String requestId) {
        return output instanceof NoOutput
                ? Response.bytes(status, new byte[0])
                : Response.of(
                        status,
                        JSON,
                        out -> Json.write(out, json -> operation.output().write(new JsonSink(json), output)));
    }

    @Override
    public Response error(AwsException error, String requestId) {
        return errorOf(error);
    }

    static Response errorOf(AwsException error) {
        ErrorCode code = error.code();
        return Response.of(
                        code.status(),
                        JSON,
                        out -> Json.write(
                                out,
                                json -> json.writeStartObject()
                                        .writeStringProperty("Type", code.status() < 500 ? "User" : "Service")
                                        .writeStringProperty("message", XmlText.replaceForbidden(error.getMessage()))
                                        .writeEndObject()))
                .header("x-amzn-ErrorType", code.shape());
    }
}
