package io.khlong.internal.wire.aws;

import io.khlong.internal.wire.http.Response;
import io.khlong.internal.wire.json.Json;
import io.khlong.internal.wire.json.JsonSink;
import io.khlong.internal.wire.shape.Bound;
import io.khlong.internal.wire.shape.MalformedInputException;
import io.khlong.internal.wire.shape.StructureShape;
import io.khlong.internal.wire.text.XmlText;
import io.netty.util.AsciiString;
import java.util.function.Consumer;
import tools.jackson.core.JsonGenerator;

/** AWS JSON 1.0 and 1.1. */
record JsonProtocol(ServiceModel service, byte[] body) implements Protocol {
    private static final AsciiString JSON_1_0 = AsciiString.cached("application/x-amz-json-1.0");
    private static final AsciiString JSON_1_1 = AsciiString.cached("application/x-amz-json-1.1");

    @Override
    public <I> Bound<I> read(StructureShape<I> shape) {
        try {
            return Json.read(body, shape);
        } catch (MalformedInputException e) {
            throw ErrorCode.SERIALIZATION.because(e.getMessage());
        }
    }

    @Override
    public <O> Response result(Operation<?, O> operation, O output, String requestId) {
        return response(200, json -> operation.output().write(new JsonSink(json), output));
    }

    @Override
    public Response error(AwsException error, String requestId) {
        ErrorCode code = error.code();
        String namespace = service.isQueryCompatible() ? "com.amazonaws." + service.signingName() + "#" : "";
        Response response = response(
                code.status(),
                json -> json.writeStartObject()
                        .writeStringProperty("__type", namespace + code.shape())
                        .writeStringProperty("message", XmlText.replaceForbidden(error.getMessage()))
                        .writeEndObject());
        return service.isQueryCompatible()
                ? response.header("x-amzn-query-error", code.queryCode() + ";" + code.party())
                : response;
    }

    private Response response(int status, Consumer<JsonGenerator> document) {
        AsciiString contentType = "1.1".equals(service.jsonVersion()) ? JSON_1_1 : JSON_1_0;
        return Response.of(status, contentType, out -> Json.write(out, document));
    }
}
