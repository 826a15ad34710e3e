package io.khlong.internal.triggers.driver;

import io.khlong.internal.engine.memory.MemoryBudget;
import io.khlong.internal.engine.memory.MemoryPool;
import io.khlong.internal.outbound.CallMemory;

/** Gives a batch's memory back once it has been sent, and borrows again for a large reply. Any thread may use it. */
final class EventMemory implements CallMemory {
    /** As it arrives, as bytes, and as text. */
    private static final int COPIES_OF_A_REPLY = 3;

    private final MemoryPool pool;
    private final MemoryPool largePool;
    private final MemoryPool.Share reply;
    private final Runnable onSent;
    private volatile boolean sending = true;
    private volatile boolean written;
    private volatile boolean replying;
    private boolean closed;

    EventMemory(MemoryBudget budget, String endpoint, Runnable onSent) {
        this.pool = budget.pool(MemoryBudget.Use.EVENTS);
        this.largePool = budget.pool(MemoryBudget.Use.LARGE_EVENTS);
        this.reply = largePool.newShare(endpoint);
        this.onSent = onSent;
    }

    @Override
    public void sent() {
        sending = false;
        onSent.run();
    }

    @Override
    public synchronized void beforeLargeReply(long bytes, Runnable proceed) {
        if (!closed) {
            reply.await(COPIES_OF_A_REPLY * bytes, () -> {
                replying = true;
                proceed.run();
            });
        }
    }

    @Override
    public boolean isWanted() {
        return (sending || replying) && pool.waiters() + largePool.waiters() > 0;
    }

    @Override
    public void written() {
        written = true;
    }

    boolean wasWritten() {
        return written;
    }

    void close() {
        synchronized (this) {
            closed = true;
        }
        reply.release();
    }
}
