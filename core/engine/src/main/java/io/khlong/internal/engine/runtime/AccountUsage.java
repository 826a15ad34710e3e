package io.khlong.internal.engine.runtime;

import io.khlong.internal.engine.machine.Storing;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** What each account stores and may store, as this node knows it, and how often it was refused. Any thread may use it. */
public final class AccountUsage {
    public static final long UNLIMITED = Long.MAX_VALUE;

    /** Without keys a client can claim any account. */
    private static final int MAX_COUNTERS = 10_000;

    public record Storage(long usedBytes, long limitBytes) {}

    /** The limit is {@code storage} or {@code requests}. */
    public record Refused(String account, String limit) {}

    private final Map<Refused, LongAdder> refusals = new ConcurrentHashMap<>();

    /** Room for uploads that are under way. */
    private final Map<String, Long> reserved = new HashMap<>();

    /** What has been reserved since the last measure began, less what has failed since. */
    private final Map<String, Long> unmeasured = new HashMap<>();

    private Map<String, Long> beingMeasured = Map.of();
    private Map<String, Long> measured = Map.of();
    private volatile @Nullable ToLongFunction<String> limits;

    /** Null if no account has a limit. */
    public void setLimits(@Nullable ToLongFunction<String> wanted) {
        limits = wanted;
    }

    public boolean hasLimits() {
        return limits != null;
    }

    public long limitOf(String account) {
        ToLongFunction<String> current = limits;
        return current == null ? UNLIMITED : current.applyAsLong(account);
    }

    public synchronized Storage storageOf(String account) {
        return new Storage(
                Math.max(0, measured.getOrDefault(account, 0L) + unmeasured.getOrDefault(account, 0L)),
                limitOf(account));
    }

    /** Those that store anything and have a limit. */
    public synchronized List<String> limited() {
        return measured.keySet().stream()
                .filter(key -> !key.endsWith(Storing.IN_TABLES) && limitOf(key) != UNLIMITED)
                .toList();
    }

    /** Returns the reserved bytes, which the measure must include. */
    public synchronized Map<String, Long> beginMeasure() {
        beingMeasured = Map.copyOf(unmeasured);
        return Map.copyOf(reserved);
    }

    public synchronized void endMeasure(Map<String, Long> onAllNodes) {
        measured = onAllNodes;
        beingMeasured.forEach((account, bytes) -> add(unmeasured, account, -bytes));
        beingMeasured = Map.of();
    }

    /** Takes room for data that is about to be written, or returns false if it does not fit. */
    public synchronized boolean tryReserve(String account, long bytes) {
        Storage storage = storageOf(account);
        if (Math.max(1, bytes) > storage.limitBytes - storage.usedBytes) {
            return false;
        }
        add(reserved, account, bytes);
        add(unmeasured, account, bytes);
        return true;
    }

    /** Data that was stored goes on counting, until a measure finds it in its resource. */
    public synchronized void release(String account, long bytes, boolean stored) {
        add(reserved, account, -bytes);
        add(unmeasured, account, stored ? 0 : -bytes);
    }

    private static void add(Map<String, Long> sums, String account, long bytes) {
        if (sums.merge(account, bytes, Long::sum) == 0) {
            sums.remove(account);
        }
    }

    public void countRefusal(String account, String limit) {
        Refused key = new Refused(account, limit);
        if (refusals.size() < MAX_COUNTERS || refusals.containsKey(key)) {
            refusals.computeIfAbsent(key, unused -> new LongAdder()).increment();
        }
    }

    public Map<Refused, LongAdder> refusals() {
        return Collections.unmodifiableMap(refusals);
    }
}
