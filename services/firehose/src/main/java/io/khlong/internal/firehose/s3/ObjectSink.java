package io.khlong.internal.firehose.s3;

import static java.util.Objects.requireNonNullElse;

import io.khlong.internal.firehose.job.Job;
import io.khlong.internal.firehose.job.Sink;
import io.khlong.internal.firehose.settings.Bucket;
import io.khlong.internal.firehose.settings.Compression;
import io.khlong.internal.firehose.settings.Destination;
import io.khlong.internal.firehose.stream.AttemptOutcome;
import io.khlong.internal.firehose.stream.BufferKey;
import io.khlong.internal.firehose.stream.DeliveredObject;
import io.khlong.internal.firehose.stream.ErrorLine;
import io.khlong.internal.firehose.stream.Failure;
import io.khlong.internal.firehose.stream.Lane;
import io.khlong.internal.firehose.stream.Routed;
import io.khlong.internal.outbound.retry.RetryLimit;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;

/** Writes a batch as one object: records joined byte for byte. It serves S3 destinations, backups and the error output. */
public record ObjectSink(ObjectWriter objects) implements Sink {
    @Override
    public CompletableFuture<AttemptOutcome> deliver(Job job) throws IOException {
        Destination destination = job.destination();
        BufferKey route = job.attempt().route();
        // What was to be backed up before an update ended backups still has to go somewhere.
        Bucket bucket = route.lane() == Lane.BACKUP
                ? requireNonNullElse(destination.backup(), destination.s3())
                : destination.s3();
        ObjectKeys keys = new ObjectKeys(job.attempt(), bucket);
        ObjectStore.Name name =
                route.lane() == Lane.ERRORS ? keys.errors(route.label()) : keys.data(bucket.compression().extension);
        RetryLimit retry = route.lane() == Lane.DESTINATION ? destination.retry() : RetryLimit.FOR_EVER;
        Failure cause = route.lane() == Lane.ERRORS
                ? ErrorLine.failureIn(job.entries().next().record())
                : null;
        return settle(
                job, write(job, name, bucket.compression()).thenAccept(object -> job.stored(object, cause)), retry);
    }

    public CompletableFuture<DeliveredObject.Location> write(Job job, ObjectStore.Name name, Compression compression)
            throws IOException {
        CompletableFuture<DeliveredObject.Location> stored =
                objects.write(name, compression, out -> job.forEach(entry -> out.write(job.delimited(entry))));
        // The records are in a file by now, however long its upload takes.
        job.memory().release();
        return stored;
    }

    @Override
    public long heapBytes(Job job) {
        return ObjectWriter.HEAP_BYTES + 2 * job.heapBytesOf(Integer.MAX_VALUE, Job.MAX_PAGE_BYTES);
    }

    @Override
    public boolean mayQuoteRecords() {
        return false;
    }

    /** The outcome of storing a whole batch. */
    public static CompletableFuture<AttemptOutcome> settle(Job job, CompletableFuture<Void> stored, RetryLimit retry) {
        return stored.handle((done, failure) -> failure == null
                ? new AttemptOutcome.Settled(job.batch().end())
                : ObjectStore.StoreFailedException.outcomeOf(failure, retry));
    }

    @Override
    public Routed failed(Job job, Job.Entry entry, Failure failure) {
        return ErrorLine.route(
                job.destination().target().errorType(), entry.record(), job.describe(entry.record(), failure));
    }
}
