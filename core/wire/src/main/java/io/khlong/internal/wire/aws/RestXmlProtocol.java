package io.khlong.internal.wire.aws;

import static java.util.Objects.requireNonNull;

import io.khlong.internal.wire.http.Response;
import io.khlong.internal.wire.query.XmlSink;
import io.khlong.internal.wire.rest.RestCall;
import io.khlong.internal.wire.rest.RestRoute;
import io.khlong.internal.wire.rest.RestXmlInput;
import io.khlong.internal.wire.rest.RestXmlOutput;
import io.khlong.internal.wire.shape.Bound;
import io.khlong.internal.wire.shape.MalformedInputException;
import io.khlong.internal.wire.shape.StructureShape;
import io.khlong.internal.wire.text.Excerpt;
import io.khlong.internal.wire.text.XmlText;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.util.AsciiString;
import java.util.HexFormat;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** One call in S3's protocol. */
final class RestXmlProtocol implements WireProtocol {
    private static final AsciiString REQUEST_ID = AsciiString.cached("x-amz-request-id");
    private static final AsciiString HOST_ID = AsciiString.cached("x-amz-id-2");
    private static final HexFormat HEX = HexFormat.of().withUpperCase();
    private static final byte[] NO_BODY = new byte[0];

    private final RestService service;
    private final RestCall call;
    private @Nullable RestRoute route;
    private byte[] document = NO_BODY;
    private @Nullable Runnable whenAnswered;

    RestXmlProtocol(RestService service, RestCall call) {
        this.service = service;
        this.call = call;
    }

    static String newRequestId() {
        return HEX.toHexDigits(ThreadLocalRandom.current().nextLong());
    }

    void bind(RestRoute found, byte[] body) {
        route = found;
        document = body;
    }

    void whenAnswered(Runnable action) {
        whenAnswered = action;
    }

    @Override
    public String requestId() {
        return call.requestId();
    }

    @Override
    public <I> Bound<I> read(StructureShape<I> shape) {
        try {
            return RestXmlInput.read(shape, call, document);
        } catch (MalformedInputException e) {
            throw document.length == 0
                    ? ErrorCode.of("InvalidArgument", 400).because(e.getMessage())
                    : RestService.malformedXml().withDetail("Detail", Excerpt.of(e.getMessage()));
        } finally {
            document = NO_BODY;
        }
    }

    @Override
    public <O> Response result(Operation<?, O> operation, O output, String requestId) {
        return RestXmlOutput.write(
                operation.output(),
                output,
                call,
                requireNonNull(route),
                service.xmlNamespace(),
                service.rootOf(operation.name()));
    }

    @Override
    public Response error(AwsException error, String requestId) {
        return errorOf(error, requestId);
    }

    @Override
    public Response finished(Response response, String requestId) {
        Runnable action = whenAnswered;
        whenAnswered = null;
        if (action != null) {
            action.run();
        }
        call.replyHeaders().forEach(response::header);
        return withIds(response, requestId);
    }

    static Response errorOf(AwsException error, String requestId) {
        int status = error.code().status();
        Response response = status == HttpResponseStatus.NOT_MODIFIED.code()
                ? Response.bytes(status, NO_BODY)
                : Response.of(
                        status,
                        "application/xml",
                        out -> XmlSink.restDocument(out, "Error", "", xml -> {
                            xml.element("Code", error.code().shape());
                            // An error that repeats bad input must still be readable.
                            xml.element("Message", XmlText.replaceForbidden(error.getMessage()));
                            error.details().forEach((name, text) -> xml.element(name, XmlText.replaceForbidden(text)));
                            xml.element("RequestId", requestId);
                            xml.element("HostId", requestId);
                        }));
        return withIds(response, requestId);
    }

    private static Response withIds(Response response, String requestId) {
        return response.capitalized().header(REQUEST_ID, requestId).header(HOST_ID, requestId);
    }
}
