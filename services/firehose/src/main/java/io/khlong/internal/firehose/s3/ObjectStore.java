package io.khlong.internal.firehose.s3;

import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.firehose.stream.AttemptOutcome;
import io.khlong.internal.firehose.stream.DeliveredObject;
import io.khlong.internal.firehose.stream.Failure;
import io.khlong.internal.outbound.retry.RetryLimit;
import io.khlong.internal.wire.aws.Failures;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** Somewhere to keep objects. Its methods are called on a worker thread. */
public interface ObjectStore {
    /** The stream is the delivery stream that writes it, and the KMS key is empty if there is none. */
    record Name(Address stream, String bucket, String key, String kmsKey) {}

    /**
     * Stores a file as an object, whole or not at all, in place of any of that name. It may move the file. It fails
     * with a {@link StoreFailedException}.
     */
    CompletableFuture<Void> put(Name name, Path file, @Nullable String contentEncoding);

    /** Opens a new file that will be given to {@link #put}. */
    OutputStream stage(Path file) throws IOException;

    DeliveredObject.Place place();

    /** An object could not be stored. */
    final class StoreFailedException extends RuntimeException {
        private final String code;

        StoreFailedException(String code, Name name, String reason) {
            super("Cannot write to the bucket " + name.bucket() + ": " + reason, null, false, false);
            this.code = code;
        }

        /** The outcome for a future's failure, which is thrown again if it is not one of these. */
        public static AttemptOutcome outcomeOf(Throwable failure, RetryLimit retry) {
            Throwable cause = Failures.causeOf(failure);
            if (cause instanceof StoreFailedException failed) {
                return new AttemptOutcome.Failed(new Failure(failed.code, String.valueOf(failed.getMessage())), retry);
            }
            throw new CompletionException(cause);
        }
    }
}
