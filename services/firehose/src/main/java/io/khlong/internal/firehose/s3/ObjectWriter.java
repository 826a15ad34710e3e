package io.khlong.internal.firehose.s3;

import io.khlong.internal.firehose.settings.Compression;
import io.khlong.internal.firehose.stream.DeliveredObject;
import io.khlong.internal.kit.OwnerOnly;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Stream;

/** Makes objects as files in a staging folder, so that no batch is ever in memory whole, and then stores them. */
public final class ObjectWriter {
    /** The buffers of one object that is being written. */
    static final long HEAP_BYTES = 256 << 10;

    private static final String OWN_FOLDER = "firehose";

    public interface Content {
        void writeTo(OutputStream out) throws IOException;
    }

    private final Path staging;
    private final Function<ObjectStore.Name, ObjectStore> stores;
    private boolean swept;

    public ObjectWriter(Path staging, Function<ObjectStore.Name, ObjectStore> stores) {
        this.staging = staging;
        this.stores = stores;
    }

    /** Call it on a worker thread. */
    public CompletableFuture<DeliveredObject.Location> write(
            ObjectStore.Name name, Compression compression, Content content) throws IOException {
        StagedObject object = begin(name);
        try {
            try (OutputStream out = object.open(compression)) {
                content.writeTo(out);
            }
            return object.store(compression);
        } catch (IOException | RuntimeException | Error e) {
            object.discard();
            throw e;
        }
    }

    /** For a worker thread. Its file does not exist yet. */
    StagedObject begin(ObjectStore.Name name) throws IOException {
        return new StagedObject(name, newFile(), stores.apply(name));
    }

    /** The file does not exist yet. */
    synchronized Path newFile() throws IOException {
        if (!Files.isDirectory(staging.resolve(OWN_FOLDER))) {
            OwnerOnly.createFolder(staging);
            Files.createDirectories(staging.resolve(OWN_FOLDER));
        }
        if (!swept) {
            try (Stream<Path> leftByACrash = Files.list(staging.resolve(OWN_FOLDER))) {
                leftByACrash.forEach(ObjectWriter::discard);
            }
            swept = true;
        }
        return staging.resolve(OWN_FOLDER).resolve(UUID.randomUUID().toString());
    }

    static void discard(Path file) {
        // One that cannot be removed now is swept after the next start.
        var unused = file.toFile().delete();
    }
}
