package io.khlong.internal.wire.aws;

import io.khlong.internal.wire.http.Response;
import io.khlong.internal.wire.shape.Bound;
import io.khlong.internal.wire.shape.StructureShape;

/** How one call's input is read, and its result or error written. */
interface WireProtocol {
    /** Throws an {@link AwsException} if the input cannot be read. */
    <I> Bound<I> read(StructureShape<I> shape);

    <O> Response result(Operation<?, O> operation, O output, String requestId);

    Response error(AwsException error, String requestId);

    /** That of the reply that is about to be made. */
    default String requestId() {
        return Invocation.newRequestId();
    }

    /** Adds what every reply has. */
    default Response finished(Response response, String requestId) {
        return response.header(Invocation.REQUEST_ID, requestId);
    }
}
