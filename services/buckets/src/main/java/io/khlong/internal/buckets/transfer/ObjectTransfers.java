package io.khlong.internal.buckets.transfer;

import io.khlong.internal.buckets.bucket.BlobCommands;
import io.khlong.internal.buckets.object.Blob;
import io.khlong.internal.engine.DaemonThreads;
import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.runtime.Engine;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.function.Supplier;

/** What all of a server's uploads and downloads share. */
public final class ObjectTransfers implements AutoCloseable {
    public final Engine engine;
    final ChunkWindow window = new ChunkWindow();

    /** Hashing takes more time than all else in an upload, so it is kept off the event loops. */
    final ExecutorService hashers =
            new DaemonThreads("khlong-hash").pool(Runtime.getRuntime().availableProcessors());

    public ObjectTransfers(Engine engine) {
        this.engine = engine;
    }

    /** Sends a command that adds about a chunk to a commit, once the server has room for one more. */
    public <R> CompletableFuture<R> inWindow(Supplier<CompletableFuture<R>> command) {
        return window.enter()
                .thenCompose(entered -> command.get())
                .whenComplete((result, failure) -> window.leave(hashers));
    }

    /** If this is lost, the lease runs out. */
    public void release(Address bucket, Blob blob) {
        var unused = engine.submit(bucket, new BlobCommands.Release(blob));
    }

    @Override
    public void close() {
        hashers.shutdown();
    }
}
