package io.khlong.internal.buckets.transfer;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.khlong.internal.engine.machine.Done;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/**
 * Bounds how many chunks the whole server has on their way to the store. They share commits with every other call, whose
 * replies would wait behind more of them. Any thread may use it.
 */
final class ChunkWindow {
    private static final int CHUNKS = 6;

    private final Deque<CompletableFuture<Done>> waiting = new ArrayDeque<>();
    private int free = CHUNKS;

    /** Those who wait are served in turn. */
    synchronized CompletableFuture<Done> enter() {
        if (free > 0) {
            free--;
            return completedFuture(Done.DONE);
        }
        CompletableFuture<Done> entered = new CompletableFuture<>();
        waiting.add(entered);
        return entered;
    }

    void leave(Executor next) {
        CompletableFuture<Done> first;
        synchronized (this) {
            first = waiting.poll();
            free += first == null ? 1 : 0;
        }
        if (first != null) {
            // Not on this thread, since calls that fail at once would each wake the next from within their own stack.
            var unused = first.completeAsync(() -> Done.DONE, next);
        }
    }
}
