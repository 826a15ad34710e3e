package io.khlong.internal.server.limits;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.khlong.internal.engine.DaemonThreads;
import io.khlong.internal.engine.runtime.Engine;
import io.khlong.internal.kit.LogLimiter;
import io.khlong.internal.kit.StorageTotals;
import io.khlong.internal.kit.admin.AdminReplies;
import io.khlong.internal.kit.admin.AdminRoute;
import io.khlong.internal.plugin.cli.Amounts;
import io.khlong.internal.wire.aws.AwsCall;
import io.khlong.internal.wire.aws.Interceptor;
import io.khlong.internal.wire.aws.Resource;
import java.lang.System.Logger.Level;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Refuses clients' new data for an account that stores as much as it may, on all nodes together. It stands before the
 * APIs, so nothing that moves inside the server is ever refused. Any thread may use it.
 */
public final class StorageLimiter implements Interceptor, AutoCloseable {
    private static final System.Logger LOG = System.getLogger(StorageLimiter.class.getName());
    private static final long MEASURE_MILLIS = 250;
    private static final long PATIENCE_SECONDS = 3;

    private final Engine engine;
    private final Throttling throttling;
    private final LogLimiter warnings = new LogLimiter();
    private volatile AccountLimit limit = AccountLimit.NONE;
    private volatile Map<String, String> refusalsByAccount = Map.of();
    private @Nullable ScheduledExecutorService thread;
    private @Nullable UUID node;
    private boolean closed;

    public StorageLimiter(Engine engine, Throttling throttling) {
        this.engine = engine;
        this.throttling = throttling;
    }

    /** The engine must be running. It returns when the limit is in force. Nothing is measured until there has been one. */
    public synchronized void setLimit(AccountLimit wanted) {
        limit = wanted;
        if (thread == null && wanted.isSet() && !closed) {
            node = UUID.randomUUID();
            thread = Executors.newSingleThreadScheduledExecutor(new DaemonThreads("khlong-limits"));
            var unused =
                    thread.scheduleWithFixedDelay(this::measure, MEASURE_MILLIS, MEASURE_MILLIS, TimeUnit.MILLISECONDS);
        }
        measure();
    }

    private synchronized void measure() {
        if (!limit.isSet() || closed) {
            refusalsByAccount = Map.of();
            return;
        }
        try {
            judge(engine.storedBytes()
                    .thenCompose(here ->
                            engine.submit(StorageTotals.ADDRESS, new StorageTotals.Report(requireNonNull(node), here)))
                    .get(PATIENCE_SECONDS, TimeUnit.SECONDS));
        } catch (ExecutionException | TimeoutException e) {
            // As during a takeover. The last verdicts stand.
            LOG.log(Level.DEBUG, "Cannot measure what the accounts store", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void judge(Map<String, Long> stored) {
        Map<String, String> refusals = new HashMap<>();
        stored.forEach((account, bytes) -> {
            if (bytes >= limit.of(account)) {
                String reason = "Account " + account + " has reached its limit of " + Amounts.bytes(limit.of(account))
                        + " stored (--account-storage-limit). New data is refused until some is deleted or expires.";
                refusals.put(account, reason);
                if (!refusalsByAccount.containsKey(account) && warnings.isNews(account, engine.now())) {
                    LOG.log(Level.WARNING, reason);
                }
            }
        });
        refusalsByAccount = refusals;
    }

    @Override
    public boolean isActive() {
        return !refusalsByAccount.isEmpty();
    }

    @Override
    public <I, O> CompletableFuture<O> intercept(AwsCall<I, O> call) {
        String refusal = throttling.moduleOf(call).addsData(call.operation().name(), call.input())
                ? refusalsByAccount.get(ownerOf(call))
                : null;
        return refusal == null ? call.proceed() : CompletableFuture.failedFuture(throttling.of(call, refusal));
    }

    private static String ownerOf(AwsCall<?, ?> call) {
        Resource resource = call.resource();
        return resource == null ? call.request().caller().account() : resource.account();
    }

    /** The same for a route outside the AWS APIs. */
    public AdminRoute guard(AdminRoute route) {
        return new AdminRoute(route.method(), route.path(), route.access(), request -> {
            String refusal = refusalsByAccount.get(request.account());
            return refusal == null
                    ? route.handler().handle(request)
                    : completedFuture(AdminReplies.error(429, refusal));
        });
    }

    @Override
    public synchronized void close() {
        closed = true;
        if (thread != null) {
            thread.shutdownNow();
        }
    }
}
