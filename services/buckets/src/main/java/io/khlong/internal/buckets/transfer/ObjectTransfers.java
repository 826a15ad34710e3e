package io.khlong.internal.buckets.transfer;

import io.khlong.internal.buckets.bucket.BlobCommands;
import io.khlong.internal.buckets.object.Blob;
import io.khlong.internal.engine.DaemonThreads;
import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.runtime.Engine;
import java.util.concurrent.ExecutorService;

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

    /** If this is lost, the lease runs out. */
    public void release(Address bucket, Blob blob) {
        var unused = engine.submit(bucket, new BlobCommands.Release(blob));
    }

    @Override
    public void close() {
        hashers.shutdown();
    }
}
