package io.khlong.internal.wire.aws;

import static java.util.Objects.requireNonNullElse;

import io.khlong.internal.wire.http.Exchange;
import io.khlong.internal.wire.http.Response;
import io.khlong.internal.wire.json.Cbor;
import io.khlong.internal.wire.json.Json;
import io.khlong.internal.wire.query.Parameters;
import io.khlong.internal.wire.query.XmlSink;
import io.khlong.internal.wire.text.Excerpt;
import io.khlong.internal.wire.text.XmlText;
import io.netty.handler.codec.http.HttpHeaderNames;
import java.util.Set;
import java.util.function.Consumer;
import tools.jackson.core.JsonGenerator;

/** Refuses a call to a service that is not served, in the form that its own SDK can read. */
record ForeignProtocol(String service, Exchange exchange) {

    private static final Set<String> XML_SERVICES = Set.of("route53", "cloudfront");
    private static final String NAMESPACE = "https://amazonaws.com/";

    void refuse() {
        refuse(ErrorCode.UNKNOWN_OPERATION.because("Khlong does not serve " + Excerpt.of(service)
                + ". Send that service's calls to an endpoint of its own."));
    }

    void refuse(AwsException error) {
        String requestId = Invocation.newRequestId();
        exchange.trace().concluded(requestId, error.code().shape());
        exchange.respond(error(error, requestId).header(Invocation.REQUEST_ID, requestId));
    }

    private Response error(AwsException error, String requestId) {
        int status = error.code().status();
        String code = error.code().shape();
        String message = XmlText.replaceForbidden(error.getMessage());
        String type = requireNonNullElse(exchange.header(HttpHeaderNames.CONTENT_TYPE), "");
        Consumer<JsonGenerator> document = json -> json.writeStartObject()
                .writeStringProperty("__type", code)
                .writeStringProperty("message", message)
                .writeEndObject();
        Consumer<XmlSink> members = xml -> {
            xml.element("Code", code);
            xml.element("Message", message);
        };
        if (type.contains("cbor")) {
            return Response.of(
                            status,
                            type.contains("amz") ? "application/x-amz-cbor-1.1" : "application/cbor",
                            out -> Cbor.write(out, document))
                    .header(RpcV2Protocol.HEADER, RpcV2Protocol.NAME);
        }
        if (service.startsWith("s3")) {
            return Response.of(status, "application/xml", out -> XmlSink.fragment(out, "Error", members));
        }
        if (service.equals("ec2")) {
            return Response.of(
                    status,
                    "text/xml",
                    out -> XmlSink.fragment(
                            out,
                            "Response",
                            xml -> xml.element("Errors", () -> xml.element("Error", () -> members.accept(xml)))));
        }
        if (XML_SERVICES.contains(service) || AwsRouter.hasAction(exchange)) {
            return new QueryProtocol(NAMESPACE, new Parameters(), false).error(error, requestId);
        }
        return Response.of(
                        status,
                        type.matches("application/x-amz-json-1\\.[01]") ? type : "application/json",
                        out -> Json.write(out, document))
                .header("x-amzn-ErrorType", code);
    }
}
