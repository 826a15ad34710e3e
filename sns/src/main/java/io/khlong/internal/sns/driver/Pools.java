package io.khlong.internal.sns.driver;

import io.khlong.internal.engine.DaemonThreads;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Thread pools that cost nothing while they are idle. Their callers bound how much they queue. */
final class Pools {
    private Pools() {}

    /** After a shutdown it drops new work, which the next start of the server does again. */
    static ExecutorService onDemand(String name, int threads) {
        ThreadPoolExecutor pool = new ThreadPoolExecutor(
                threads,
                threads,
                30,
                TimeUnit.SECONDS,
                new LinkedBlockingQueue<>(),
                new DaemonThreads(name),
                new ThreadPoolExecutor.DiscardPolicy());
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }
}
