package io.khlong.internal.server;

import java.util.concurrent.Executor;

/**
 * Runs each task on the thread that brings it, one at a time. A commit to memory takes less time than waking another
 * thread and being woken by it, which is most of what a client that waits for each reply would feel.
 */
final class InTurnExecutor implements Executor {
    @Override
    public synchronized void execute(Runnable task) {
        task.run();
    }
}
