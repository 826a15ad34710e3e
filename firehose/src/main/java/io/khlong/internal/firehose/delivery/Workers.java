package io.khlong.internal.firehose.delivery;

import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** A bounded pool whose threads exist only while there is work. Once it is closed, tasks are dropped. */
final class Workers implements Executor, AutoCloseable {
    private static final long IDLE_SECONDS = 30;
    private static final long STOP_SECONDS = 10;

    private final ThreadPoolExecutor pool;

    Workers(String name, int threads) {
        pool = new ThreadPoolExecutor(
                threads,
                threads,
                IDLE_SECONDS,
                TimeUnit.SECONDS,
                new LinkedBlockingQueue<>(),
                new DefaultThreadFactory(name, true),
                new ThreadPoolExecutor.DiscardPolicy());
        pool.allowCoreThreadTimeOut(true);
    }

    @Override
    public void execute(Runnable task) {
        pool.execute(task);
    }

    boolean isClosed() {
        return pool.isShutdown();
    }

    /** Interrupts the tasks, without waiting for them. */
    void abandon() {
        pool.shutdownNow();
    }

    @Override
    public void close() {
        abandon();
        try {
            var unused = pool.awaitTermination(STOP_SECONDS, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
