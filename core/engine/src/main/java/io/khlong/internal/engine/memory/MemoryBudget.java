package io.khlong.internal.engine.memory;

import static java.util.Objects.requireNonNull;

import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The heap that one server's resources and their work may use between them. Each kind of work has a pool of its own, so
 * that none waits for another: calls that hang cannot hold up the hand-off. Any thread may use it.
 */
public final class MemoryBudget {
    /** Entries in transit are written in the same commits as clients' calls, so more of them would only slow those. */
    private static final long MAX_HAND_OFF_BYTES_PER_LOOP = 3 << 20;

    private static final long MAX_STAGING_BYTES_PER_LOOP = 16 << 20;

    /** What an open connection to the outside holds, apart from its message. */
    private static final long CONNECTION_BYTES = 16 << 10;

    public enum Use {
        /** Entries on their way from one resource to another. */
        HAND_OFFS,
        /** Subscribers' copies of a notification that have been made, and have yet to set out. */
        COPIES,
        /** Notifications that wait for a signature, or for their turn to be copied to subscribers. */
        DISPATCH,
        /** Connections to the outside, and the notifications on them. */
        CALLS,
        /** Attempts that a delivery stream makes beside its first, for its other partitions. */
        ATTEMPTS,
        /** Records that are being processed or delivered. */
        BATCHES,
        /** The same for batches that would take much of that pool, and so would hold up the small ones. */
        LARGE_BATCHES,
        /** Triggers' connections to their functions, which can take minutes to answer. */
        INVOCATIONS,
        /** Events that triggers are making or sending. */
        EVENTS,
        /** The same for events that would hold up the small ones, and large replies. */
        LARGE_EVENTS,
        /** Records that a stream has stored together, and has yet to store by shard. */
        STAGING
    }

    private final Map<Use, MemoryPool> pools = new EnumMap<>(Use.class);
    private final long residentLimitBytes;
    private final long restoredLimitBytes;
    private final long callBytes;
    private final AtomicLong residentBytes = new AtomicLong();
    private final Map<String, Long> residentByAccount = new ConcurrentHashMap<>();
    private volatile boolean shared;
    private volatile boolean refused;

    /** {@code maxCalls} is how many connections to the outside the process has files for. */
    public MemoryBudget(long heapBytes, int loops, long maxCalls) {
        long handOffBytes = Math.min(heapBytes / 32, MAX_HAND_OFF_BYTES_PER_LOOP * loops);
        pools.put(Use.HAND_OFFS, new MemoryPool(handOffBytes));
        pools.put(Use.COPIES, new MemoryPool(handOffBytes));
        pools.put(Use.DISPATCH, new MemoryPool(heapBytes / 32));
        pools.put(Use.CALLS, new MemoryPool(heapBytes / 9));
        pools.put(Use.ATTEMPTS, new MemoryPool(heapBytes / 64));
        pools.put(Use.BATCHES, new MemoryPool(heapBytes / 20));
        pools.put(Use.LARGE_BATCHES, new MemoryPool(heapBytes / 20));
        pools.put(Use.INVOCATIONS, new MemoryPool(heapBytes / 18));
        pools.put(Use.EVENTS, new MemoryPool(heapBytes / 32));
        pools.put(Use.LARGE_EVENTS, new MemoryPool(heapBytes / 32));
        pools.put(Use.STAGING, new MemoryPool(Math.min(heapBytes / 64, MAX_STAGING_BYTES_PER_LOOP * loops)));
        residentLimitBytes = heapBytes / 10 * 3;
        restoredLimitBytes = heapBytes / 2;
        callBytes = Math.max(CONNECTION_BYTES, bytesForCalls() / maxCalls);
    }

    public MemoryPool pool(Use use) {
        return requireNonNull(pools.get(use));
    }

    /** What a call takes of its pool for its connection. Where files are scarcer than memory, it stands for those. */
    public long callBytes(boolean secure) {
        return Math.max(callBytes, secure ? 2 * CONNECTION_BYTES : CONNECTION_BYTES);
    }

    /** How many calls to the outside can be open at once. */
    public int maxCalls() {
        return (int) Math.max(1, bytesForCalls() / callBytes);
    }

    private long bytesForCalls() {
        return pool(Use.CALLS).limitBytes() + pool(Use.INVOCATIONS).limitBytes();
    }

    /** What resources hold for as long as they exist: their settings, subscriptions and shards. */
    public long residentBytes() {
        return residentBytes.get();
    }

    public long residentLimitBytes() {
        return residentLimitBytes;
    }

    /** For a resource that is being created or is growing. */
    public boolean tryAddResident(long bytes) {
        return tryAdd(bytes, residentLimitBytes);
    }

    /** For a resource that is being loaded. It gets more room, so that what fitted before a restart fits after it. */
    public boolean tryAddRestored(long bytes) {
        return tryAdd(bytes, restoredLimitBytes);
    }

    public void adjustResident(long changeBytes) {
        residentBytes.addAndGet(changeBytes);
    }

    private boolean tryAdd(long bytes, long limitBytes) {
        long before = residentBytes.getAndUpdate(used -> used + bytes <= limitBytes ? used + bytes : used);
        boolean fits = before + bytes <= limitBytes;
        if (!fits) {
            refused = true;
        }
        return fits;
    }

    /** Whether a resource has ever been refused memory. */
    public boolean hasRefused() {
        return refused;
    }

    /** A budget for copies of resources. It has what this one has free, and at least a third of its limit. */
    public MemoryBudget forTrial() {
        return new MemoryBudget(Math.max(residentLimitBytes / 3, residentLimitBytes - residentBytes()) / 3 * 10, 1, 1);
    }

    public void shareBetweenAccounts(boolean wanted) {
        shared = wanted;
    }

    /** While it is, an account's resources grow only if as much stays free as the account would then hold. */
    public boolean isShared() {
        return shared;
    }

    public boolean isWithinShare(String account, long moreBytes) {
        return residentByAccount.getOrDefault(account, 0L) + moreBytes
                <= residentLimitBytes - residentBytes() - moreBytes;
    }

    public void adjustShare(String account, long changeBytes) {
        residentByAccount.merge(account, changeBytes, (held, change) -> held + change == 0 ? null : held + change);
    }
}
