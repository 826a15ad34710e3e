package io.khlong.internal.wire.aws;

import io.khlong.internal.wire.shape.ShapeSink;
import io.khlong.internal.wire.shape.StructureShape;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** An error to send to the client. */
public final class AwsException extends RuntimeException {
    private final ErrorCode code;
    private final @Nullable Consumer<ShapeSink> members;

    AwsException(ErrorCode code, String message) {
        this(code, message, null);
    }

    private AwsException(ErrorCode code, String message, @Nullable Consumer<ShapeSink> members) {
        super(message, null, false, false);
        this.code = code;
        this.members = members;
    }

    /** The same error with its whole record from the model, message included, which the JSON protocols then send. */
    public <T> AwsException carrying(StructureShape<T> shape, T record) {
        return new AwsException(code, getMessage(), out -> shape.writeMembers(out, record));
    }

    /** Returns false if the error has only its message. */
    boolean writeMembers(ShapeSink out) {
        if (members != null) {
            members.accept(out);
        }
        return members != null;
    }

    public ErrorCode code() {
        return code;
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }
}
