package io.khlong.internal.wire.aws;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.khlong.internal.wire.http.Exchange;
import io.khlong.internal.wire.http.Response;
import io.khlong.internal.wire.json.Cbor;
import io.khlong.internal.wire.json.Json;
import io.khlong.internal.wire.json.JsonSink;
import io.khlong.internal.wire.shape.Bound;
import io.khlong.internal.wire.shape.MalformedInputException;
import io.khlong.internal.wire.shape.StructureShape;
import io.khlong.internal.wire.text.XmlText;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.util.AsciiString;
import java.io.OutputStream;
import java.util.Base64;
import java.util.function.Consumer;
import tools.jackson.core.JsonGenerator;

/** AWS JSON 1.0 and 1.1, and the CBOR form of 1.1, which the Java SDKs speak to Kinesis. */
record JsonProtocol(ServiceModel service, byte[] body, boolean cbor) implements WireProtocol {
    private static final AsciiString EXTENDED_ID = AsciiString.cached("x-amz-id-2");
    private static final AsciiString JSON_1_0 = AsciiString.cached("application/x-amz-json-1.0");
    private static final AsciiString JSON_1_1 = AsciiString.cached("application/x-amz-json-1.1");
    private static final AsciiString CBOR_1_1 = AsciiString.cached("application/x-amz-cbor-1.1");

    static JsonProtocol of(ServiceModel service, Exchange exchange) {
        String type = isVersion11(service) ? exchange.header(HttpHeaderNames.CONTENT_TYPE) : null;
        return new JsonProtocol(
                service, exchange.body(), type != null && CBOR_1_1.regionMatches(true, 0, type, 0, CBOR_1_1.length()));
    }

    @Override
    public <I> Bound<I> read(StructureShape<I> shape) {
        try {
            return cbor ? Cbor.read(body, shape) : Json.read(body, shape);
        } catch (MalformedInputException e) {
            throw ErrorCode.SERIALIZATION.because(e.getMessage());
        }
    }

    @Override
    public <O> Response result(Operation<?, O> operation, O output, String requestId) {
        return identified(Response.of(200, contentType(), out -> write(out, operation.output(), output)), requestId);
    }

    @Override
    public Response error(AwsException error, String requestId) {
        ErrorCode code = error.code();
        return withQueryCode(
                identified(Response.of(code.status(), contentType(), out -> write(out, error)), requestId), code);
    }

    Response withQueryCode(Response response, ErrorCode code) {
        return service.isQueryCompatible()
                ? response.header("x-amzn-query-error", code.queryCode() + ";" + code.party())
                : response;
    }

    /** Kinesis and Firehose give each response a second, opaque id, which SDKs show as the extended request id. */
    Response identified(Response response, String requestId) {
        return isVersion11(service)
                ? response.header(EXTENDED_ID, Base64.getEncoder().encodeToString(requestId.getBytes(US_ASCII)))
                : response;
    }

    AsciiString contentType() {
        if (cbor) {
            return CBOR_1_1;
        }
        return isVersion11(service) ? JSON_1_1 : JSON_1_0;
    }

    <T> void write(OutputStream out, StructureShape<T> shape, T value) {
        writeDocument(out, json -> shape.write(cbor ? Cbor.sink(json) : new JsonSink(json), value));
    }

    void write(OutputStream out, AwsException error) {
        String namespace = service.isQueryCompatible() ? "com.amazonaws." + service.signingName() + "#" : "";
        writeDocument(out, json -> {
            json.writeStartObject()
                    .writeStringProperty("__type", namespace + error.code().shape());
            if (!error.writeMembers(new JsonSink(json))) {
                json.writeStringProperty("message", XmlText.replaceForbidden(error.getMessage()));
            }
            json.writeEndObject();
        });
    }

    private void writeDocument(OutputStream out, Consumer<JsonGenerator> document) {
        if (cbor) {
            Cbor.write(out, document);
        } else {
            Json.write(out, document);
        }
    }

    private static boolean isVersion11(ServiceModel service) {
        return "1.1".equals(service.jsonVersion());
    }
}
