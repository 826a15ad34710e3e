package io.khlong.internal.wire.http;

import java.util.ArrayDeque;
import java.util.Deque;

/** Bounds the memory of all large requests in progress. One that does not fit waits its turn, unread. */
final class BodyBudget {
    private record Waiter(long bytes, Runnable onGranted) {}

    private final Deque<Waiter> waiters = new ArrayDeque<>();
    private long availableBytes;

    BodyBudget(long bytes) {
        availableBytes = Math.max(bytes, RequestBody.MAX_BYTES);
    }

    /** Returns true at once, or returns false and later calls back on any thread. Either way the bytes must be released. */
    synchronized boolean reserve(long bytes, Runnable onGranted) {
        if (waiters.isEmpty() && bytes <= availableBytes) {
            availableBytes -= bytes;
            return true;
        }
        waiters.add(new Waiter(bytes, onGranted));
        return false;
    }

    synchronized void release(long bytes) {
        availableBytes += bytes;
        while (!waiters.isEmpty() && waiters.element().bytes() <= availableBytes) {
            Waiter granted = waiters.remove();
            availableBytes -= granted.bytes();
            granted.onGranted().run();
        }
    }
}
