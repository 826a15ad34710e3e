package io.khlong.internal.firehose.delivery;

import java.util.ArrayDeque;
import java.util.Deque;

/** Makes jobs wait their turn, so that the records they hold fit in the heap together. Any thread may use it. */
final class MemoryBudget {
    /** Smaller jobs never wait, so that a destination that hangs on large batches does not hold up quiet streams. */
    private static final long NEGLIGIBLE_BYTES = 256 << 10;

    private record Waiter(long bytes, Runnable start) {}

    private final long capacityBytes;
    private final Deque<Waiter> waiters = new ArrayDeque<>();
    private long usedBytes;

    MemoryBudget(long capacityBytes) {
        this.capacityBytes = capacityBytes;
    }

    /** {@code start} must be quick. A job that is larger than the whole budget runs alone. */
    synchronized void acquire(long bytes, Runnable start) {
        if (bytes <= NEGLIGIBLE_BYTES) {
            start.run();
        } else {
            waiters.add(new Waiter(bytes, start));
            admit();
        }
    }

    synchronized void release(long bytes) {
        if (bytes > NEGLIGIBLE_BYTES) {
            usedBytes -= bytes;
            admit();
        }
    }

    private void admit() {
        while (!waiters.isEmpty() && (usedBytes == 0 || usedBytes + waiters.element().bytes <= capacityBytes)) {
            Waiter next = waiters.remove();
            usedBytes += next.bytes;
            next.start.run();
        }
    }
}
