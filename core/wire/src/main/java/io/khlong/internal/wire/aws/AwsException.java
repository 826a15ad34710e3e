package io.khlong.internal.wire.aws;

import io.khlong.internal.wire.shape.ShapeSink;
import io.khlong.internal.wire.shape.StructureShape;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** An error to send to the client. */
public final class AwsException extends RuntimeException {
    private final ErrorCode code;
    private final @Nullable Consumer<ShapeSink> members;
    private final Map<String, String> details;

    AwsException(ErrorCode code, String message) {
        this(code, message, null, Map.of());
    }

    private AwsException(
            ErrorCode code, String message, @Nullable Consumer<ShapeSink> members, Map<String, String> details) {
        super(message, null, false, false);
        this.code = code;
        this.members = members;
        this.details = details;
    }

    /** The same error with its whole record from the model, message included, which the JSON protocols then send. */
    public <T> AwsException carrying(StructureShape<T> shape, T record) {
        return new AwsException(code, getMessage(), out -> shape.writeMembers(out, record), details);
    }

    /** The same error with one more of the elements that S3 puts beside the message. */
    public AwsException withDetail(String name, String text) {
        Map<String, String> more = new LinkedHashMap<>(details);
        more.put(name, text);
        return new AwsException(code, getMessage(), members, more);
    }

    Map<String, String> details() {
        return details;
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
