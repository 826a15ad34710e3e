package io.khlong.internal.firehose.s3;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.khlong.internal.buckets.receiver.BucketTarget;
import io.khlong.internal.engine.runtime.AccountUsage;
import io.khlong.internal.engine.runtime.Engine;
import io.khlong.internal.firehose.stream.DeliveredObject;
import io.khlong.internal.plugin.ServiceContext;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The server's own buckets, whose objects are in the store. */
public final class OwnBuckets implements ObjectStore, AutoCloseable {
    private final BucketTarget buckets;
    private final LocalBuckets folder;
    private final boolean clustered;
    private final AccountUsage accounts;
    private final boolean copiesToFolder;
    private final StagingCipher staging = new StagingCipher();

    public OwnBuckets(Engine engine, ServiceContext context) {
        this.buckets = new BucketTarget(engine, context);
        this.folder = new LocalBuckets(context.dataFolder().resolve(LocalBuckets.FOLDER));
        this.clustered = context.clustered();
        this.accounts = engine.accounts();
        this.copiesToFolder = context.embedded();
    }

    /** A folder would be that of whichever node held the delivery stream, and would escape its account's storage limit. */
    private boolean creates(Name name) {
        return clustered || accounts.limitOf(name.stream().account()) != AccountUsage.UNLIMITED;
    }

    /** On a single server, the folder stands in for a bucket that does not exist. It blocks. */
    public ObjectStore storeFor(Name name) {
        try {
            return creates(name) || buckets.exists(name.bucket()) ? this : folder;
        } catch (BucketTarget.RefusedException unknown) {
            // The write then fails too, and is tried again.
            return this;
        }
    }

    @Override
    public DeliveredObject.Place place() {
        return DeliveredObject.Place.BUCKET;
    }

    @Override
    public OutputStream stage(Path file) throws IOException {
        return staging.create(file);
    }

    @Override
    public CompletableFuture<Void> put(Name name, Path file, @Nullable String contentEncoding) {
        BucketTarget.Writer writer = new BucketTarget.Writer("firehose", name.stream());
        long size = file.toFile().length();
        try (InputStream data = staging.read(file, 0, size)) {
            if (creates(name)) {
                buckets.createIfAbsent(writer, name.bucket());
            }
            buckets.put(writer, name.bucket(), name.key(), data, size, contentEncoding, name.kmsKey());
            return copiesToFolder ? copyToFolder(name, file, size) : completedFuture(null);
        } catch (BucketTarget.RefusedException e) {
            return CompletableFuture.failedFuture(
                    new StoreFailedException("S3." + e.code(), name, String.valueOf(e.getMessage())));
        } catch (IOException e) {
            return CompletableFuture.failedFuture(new StoreFailedException("S3.InternalError", name, e.toString()));
        }
    }

    /** The Java API shows a test each bucket's deliveries as files. */
    private CompletableFuture<Void> copyToFolder(Name name, Path file, long size) throws IOException {
        Path plain = file.resolveSibling(file.getFileName() + ".plain");
        try (InputStream data = staging.read(file, 0, size)) {
            Files.copy(data, plain);
        }
        return folder.put(name, plain, null);
    }

    @Override
    public void close() {
        buckets.close();
    }
}
