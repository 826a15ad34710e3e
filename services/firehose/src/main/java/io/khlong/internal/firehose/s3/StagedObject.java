package io.khlong.internal.firehose.s3;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.khlong.internal.firehose.settings.Compression;
import io.khlong.internal.firehose.stream.DeliveredObject;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** An object that is being made as a file, for the store that it is to go to. */
record StagedObject(ObjectStore.Name name, Path file, ObjectStore destination) {
    private static final int BUFFER_BYTES = 64 << 10;

    OutputStream open(Compression compression) throws IOException {
        OutputStream out = new BufferedOutputStream(destination.stage(file), BUFFER_BYTES);
        return switch (compression) {
            case UNCOMPRESSED -> out;
            case GZIP -> new BufferedOutputStream(new GZIPOutputStream(out, BUFFER_BYTES), BUFFER_BYTES);
            case ZIP -> {
                ZipOutputStream zip = new ZipOutputStream(out);
                zip.putNextEntry(new ZipEntry(
                        UUID.nameUUIDFromBytes(name.key().getBytes(UTF_8)).toString()));
                yield new BufferedOutputStream(zip, BUFFER_BYTES);
            }
            case SNAPPY -> SnappyStream.snappyJava(out);
            case HADOOP_SNAPPY -> SnappyStream.hadoop(out);
        };
    }

    /** Removes the file afterwards, however it goes. */
    CompletableFuture<DeliveredObject.Location> store(Compression compression) {
        var location = new DeliveredObject.Location(
                destination.place(), name.bucket(), name.key(), file.toFile().length());
        return destination
                .put(name, file, compression.contentEncoding)
                .whenComplete((stored, failure) -> discard())
                .thenApply(stored -> location);
    }

    void discard() {
        ObjectWriter.discard(file);
    }
}
