package io.khlong.internal.wire.aws;

import io.khlong.internal.wire.http.Exchange;
import io.khlong.internal.wire.http.Response;
import io.khlong.internal.wire.json.Cbor;
import io.khlong.internal.wire.shape.Bound;
import io.khlong.internal.wire.shape.MalformedInputException;
import io.khlong.internal.wire.shape.StructureShape;
import io.netty.util.AsciiString;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Smithy RPC v2 CBOR, which newer SDKs speak to CloudWatch. The path names the service and the operation. */
record RpcV2Protocol(ServiceModel service, byte[] body) implements WireProtocol {
    static final AsciiString HEADER = AsciiString.cached("smithy-protocol");
    static final String NAME = "rpc-v2-cbor";

    private static final AsciiString CBOR = AsciiString.cached("application/cbor");

    /** An endpoint's own path may come first, and the service's name may have its namespace. */
    private static final Pattern PATH =
            Pattern.compile("/service/(?:[\\w.]{1,256}\\.)?(\\w{1,256})/operation/(\\w{1,256})$");

    static boolean isSpokenBy(Exchange exchange) {
        return NAME.equals(exchange.header(HEADER));
    }

    /** The path as the JSON protocols' target. One that names no operation stays as it is. */
    static String targetOf(Exchange exchange) {
        Matcher path = PATH.matcher(exchange.path());
        return path.find() ? path.group(1) + "." + path.group(2) : exchange.path();
    }

    @Override
    public <I> Bound<I> read(StructureShape<I> shape) {
        try {
            return Cbor.readWithSeconds(body, shape);
        } catch (MalformedInputException e) {
            throw ErrorCode.SERIALIZATION.because(e.getMessage());
        }
    }

    @Override
    public <O> Response result(Operation<?, O> operation, O output, String requestId) {
        return Response.of(
                        200,
                        CBOR,
                        out -> Cbor.write(out, cbor -> operation.output().write(Cbor.sinkWithSeconds(cbor), output)))
                .header(HEADER, NAME);
    }

    /** The document is that of AWS's other CBOR. */
    @Override
    public Response error(AwsException error, String requestId) {
        JsonProtocol document = new JsonProtocol(service, body, true);
        return document.withQueryCode(
                        Response.of(error.code().status(), CBOR, out -> document.write(out, error)), error.code())
                .header(HEADER, NAME);
    }
}
