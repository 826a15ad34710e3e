package io.khlong.internal.engine;

import java.util.concurrent.ThreadFactory;

/** Makes threads that do not keep the process alive, for code that cannot use Netty's factory. */
public record DaemonThreads(String name) implements ThreadFactory {
    @Override
    public Thread newThread(Runnable task) {
        Thread thread = new Thread(task, name);
        thread.setDaemon(true);
        return thread;
    }

    /** Runs the task on a thread of its own. */
    public void start(Runnable task) {
        newThread(task).start();
    }
}
