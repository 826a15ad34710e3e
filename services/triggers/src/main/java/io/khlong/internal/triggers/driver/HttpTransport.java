package io.khlong.internal.triggers.driver;

import io.khlong.internal.buckets.receiver.BucketTarget;
import io.khlong.internal.engine.DaemonThreads;
import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.runtime.Engine;
import io.khlong.internal.outbound.CallBody;
import io.khlong.internal.outbound.CallMemory;
import io.khlong.internal.outbound.HttpCall;
import io.khlong.internal.outbound.HttpReply;
import io.khlong.internal.outbound.Lambda;
import io.khlong.internal.outbound.Outbound;
import io.khlong.internal.plugin.ServiceContext;
import io.khlong.internal.triggers.settings.TriggerSettings;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;

/** Calls functions and URLs, and writes to the server's buckets. */
public final class HttpTransport implements TriggerTransport, AutoCloseable {
    private static final Set<String> PASSING_REFUSALS =
            Set.of("InternalError", "InsufficientSpace", "ServiceUnavailable");

    /** Enough to recognise and quote an error. */
    private static final int UNUSED_REPLY_BYTES = 64 << 10;

    private final Outbound outbound;
    private final BucketTarget buckets;
    private final ExecutorService writers = new DaemonThreads("khlong-trigger-objects").pool(2);

    public HttpTransport(Engine engine, ServiceContext context) {
        this.outbound = context.outbound();
        this.buckets = new BucketTarget(engine, context);
    }

    @Override
    public CompletableFuture<HttpReply> call(
            String account, TriggerSettings settings, CallBody event, Duration timeout, CallMemory memory) {
        int maxReplyBytes = settings.reportsItemFailures() ? Lambda.MAX_REPLY_BYTES : UNUSED_REPLY_BYTES;
        if (settings.callsFunction()) {
            return outbound.lambda().call(account, settings.target(), event, timeout, maxReplyBytes, memory);
        }
        HttpCall call = new HttpCall(
                "POST",
                URI.create(settings.target()),
                Map.of("Content-Type", "application/json"),
                event,
                timeout,
                maxReplyBytes,
                memory);
        return outbound.send(call.withCredentialsFromUrl());
    }

    @Override
    public CompletableFuture<Optional<String>> putObject(Address trigger, String bucket, String key, CallBody content) {
        return CompletableFuture.supplyAsync(() -> put(trigger, bucket, key, content), writers);
    }

    private Optional<String> put(Address trigger, String bucket, String key, CallBody content) {
        try (InputStream data = content.open()) {
            buckets.put(new BucketTarget.Writer("lambda", trigger), bucket, key, data, content.length(), null, "");
            return Optional.empty();
        } catch (BucketTarget.RefusedException e) {
            if (PASSING_REFUSALS.contains(e.code())) {
                throw e;
            }
            return Optional.of(e.code() + ": " + e.getMessage());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public CompletableFuture<Boolean> hasBucket(String bucket) {
        return CompletableFuture.supplyAsync(() -> buckets.exists(bucket), writers);
    }

    @Override
    public void close() {
        writers.shutdownNow();
        buckets.close();
    }
}
