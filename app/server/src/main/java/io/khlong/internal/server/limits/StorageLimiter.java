package io.khlong.internal.server.limits;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.khlong.internal.engine.DaemonThreads;
import io.khlong.internal.engine.machine.Storing;
import io.khlong.internal.engine.runtime.Engine;
import io.khlong.internal.kit.LogLimiter;
import io.khlong.internal.kit.StorageTotals;
import io.khlong.internal.kit.admin.AdminReplies;
import io.khlong.internal.kit.admin.AdminRoute;
import io.khlong.internal.plugin.OperationKind;
import io.khlong.internal.plugin.StorageRefusals;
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

    private static final long MIN_HEADROOM_BYTES = 256 << 10;
    private static final int LIMIT_PER_HEADROOM = 10;

    /** An account at its limit. Its tables may grow a little further, or no KCL could read the streams that fill it. */
    private record Full(long tableCeilingBytes, boolean tablesFull) {}

    private final Engine engine;
    private final Throttling throttling;
    private final LogLimiter warnings = new LogLimiter();
    private volatile AccountLimit limit = AccountLimit.NONE;
    private volatile Map<String, Full> full = Map.of();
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
        engine.accounts().setLimits(wanted.isSet() ? wanted::of : null);
        if (thread == null && engine.memory().isShared() && !closed) {
            node = UUID.randomUUID();
            thread = Executors.newSingleThreadScheduledExecutor(new DaemonThreads("khlong-limits"));
            var unused =
                    thread.scheduleWithFixedDelay(this::measure, MEASURE_MILLIS, MEASURE_MILLIS, TimeUnit.MILLISECONDS);
        }
        measure();
    }

    private synchronized void measure() {
        // It also brings idle resources into their accounts' shares of memory, so it runs under either limit.
        if (!engine.memory().isShared() || closed) {
            full = Map.of();
            return;
        }
        Map<String, Long> reserved = engine.accounts().beginMeasure();
        try {
            judge(engine.storedBytes()
                    .thenCompose(here -> {
                        reserved.forEach((account, bytes) -> here.merge(account, bytes, Long::sum));
                        return engine.submit(
                                StorageTotals.ADDRESS, new StorageTotals.Report(requireNonNull(node), here));
                    })
                    .get(PATIENCE_SECONDS, TimeUnit.SECONDS));
        } catch (ExecutionException | TimeoutException e) {
            // As during a takeover. The last verdicts stand.
            LOG.log(Level.DEBUG, "Cannot measure what the accounts store", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void judge(Map<String, Long> stored) {
        engine.accounts().endMeasure(stored);
        Map<String, Full> found = new HashMap<>();
        for (String account : engine.accounts().limited()) {
            if (stored.getOrDefault(account, 0L) >= limit.of(account)) {
                Full before = full.get(account);
                long inTables = stored.getOrDefault(account + Storing.IN_TABLES, 0L);
                long ceiling = before != null
                        ? before.tableCeilingBytes
                        : inTables + Math.max(MIN_HEADROOM_BYTES, limit.of(account) / LIMIT_PER_HEADROOM);
                found.put(account, new Full(ceiling, inTables >= ceiling));
                if (before == null && warnings.isNews(account, engine.now())) {
                    LOG.log(Level.WARNING, StorageRefusals.describe(engine.accounts(), account));
                }
            }
        }
        full = found;
    }

    @Override
    public boolean isActive() {
        return !full.isEmpty();
    }

    @Override
    public <I, O> CompletableFuture<O> intercept(AwsCall<I, O> call) {
        OperationKind kind = throttling.kindOf(call);
        if (kind != OperationKind.ADD && kind != OperationKind.CHECKPOINT) {
            return call.proceed();
        }
        String owner = ownerOf(call);
        Full state = full.get(owner);
        return state == null || (kind == OperationKind.CHECKPOINT && !state.tablesFull)
                ? call.proceed()
                : CompletableFuture.failedFuture(throttling.of(call, StorageRefusals.record(engine.accounts(), owner)));
    }

    private static String ownerOf(AwsCall<?, ?> call) {
        Resource resource = call.resource();
        return resource == null ? call.request().caller().account() : resource.account();
    }

    /** The same for a route outside the AWS APIs. */
    public AdminRoute guard(AdminRoute route) {
        return new AdminRoute(
                route.method(),
                route.path(),
                route.access(),
                request -> full.containsKey(request.account())
                        ? completedFuture(
                                AdminReplies.error(429, StorageRefusals.record(engine.accounts(), request.account())))
                        : route.handler().handle(request));
    }

    @Override
    public synchronized void close() {
        closed = true;
        if (thread != null) {
            thread.shutdownNow();
        }
    }
}
