package io.khlong.internal.triggers.driver;

import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.outbound.CallBody;
import io.khlong.internal.outbound.CallMemory;
import io.khlong.internal.outbound.HttpReply;
import io.khlong.internal.triggers.settings.TriggerSettings;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** A trigger's ways to the outside. */
public interface TriggerTransport {
    /** As {@link Outbound#send}. The account is the trigger's. */
    CompletableFuture<HttpReply> call(
            String account, TriggerSettings settings, CallBody event, Duration timeout, CallMemory memory);

    /** Writes an object, and completes with the bucket's final refusal, if any. It fails if a later try may work. */
    CompletableFuture<Optional<String>> putObject(Address trigger, String bucket, String key, CallBody content);
}
