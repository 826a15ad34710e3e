package io.khlong.internal.firehose.job;

import io.khlong.internal.engine.runtime.Engine;
import io.khlong.internal.firehose.settings.Destination;
import io.khlong.internal.firehose.stream.Attempt;
import io.khlong.internal.firehose.stream.Batch;
import io.khlong.internal.firehose.stream.BufferedRecord;
import io.khlong.internal.firehose.stream.DeliveredObject;
import io.khlong.internal.firehose.stream.DeliveryStreams;
import io.khlong.internal.firehose.stream.ErrorLine;
import io.khlong.internal.firehose.stream.Failure;
import io.khlong.internal.firehose.stream.Lane;
import io.khlong.internal.firehose.stream.ReadBatch;
import io.khlong.internal.firehose.stream.Source;
import io.khlong.internal.outbound.CallBody;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.function.ToLongFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** An attempt, with what it takes to carry it out. Its reads block, so only a worker thread may make them. */
public final class Job {
    /** The most record bytes that a job holds at once, but for a single record that is larger. */
    public static final int MAX_SLICE_BYTES = 8 << 20;

    /** The most that one read brings. */
    public static final long MAX_PAGE_BYTES = 1 << 20;

    /** Room for what a request has around its records. */
    private static final int ENVELOPE_BYTES = 256;

    /** A record, and its place in the buffer. */
    public record Entry(long sequence, BufferedRecord record) {}

    /** The unsettled records from the attempt's start, and below {@code end}, and what they add to a request. */
    public record Slice(List<Entry> entries, long end, long requestBytes) {}

    public interface Visitor {
        void visit(Entry entry) throws IOException;
    }

    /** The stream has been deleted or loaded again, so nothing that the job does matters. */
    public static final class SupersededException extends RuntimeException {
        SupersededException(@Nullable Throwable cause) {
            super(null, cause, false, false);
        }
    }

    private final Attempt attempt;
    private final Destination destination;
    private final Engine engine;
    private final Executor workers;
    private final JobMemory memory;
    private final UnaryOperator<CallBody> spool;
    private final List<DeliveredObject> objects = new CopyOnWriteArrayList<>();

    public Job(
            Attempt attempt,
            Destination destination,
            Engine engine,
            Executor workers,
            JobMemory memory,
            UnaryOperator<CallBody> spool) {
        this.spool = spool;
        this.attempt = attempt;
        this.destination = destination;
        this.memory = memory;
        this.engine = engine;
        this.workers = workers;
    }

    public Attempt attempt() {
        return attempt;
    }

    public Batch batch() {
        return attempt.batch();
    }

    public Destination destination() {
        return destination;
    }

    public Executor workers() {
        return workers;
    }

    public JobMemory memory() {
        return memory;
    }

    /** Notes an object that has all that is left of the batch. The cause is for one of the error output. */
    public void stored(DeliveredObject.Location object, @Nullable Failure cause) {
        stored(new DeliveredObject(
                object, batch().end() - attempt.start() - attempt.settled().cardinality(), cause));
    }

    public void stored(DeliveredObject object) {
        objects.add(object);
    }

    public List<DeliveredObject> objects() {
        return List.copyOf(objects);
    }

    /** For a request that is complete, and whose records are no longer needed. A large one moves to a file. */
    @SuppressWarnings("ReferenceEquality") // The spool returns the very body that it leaves in memory.
    public CallBody forSending(CallBody request) {
        CallBody kept = spool.apply(request);
        if (kept != request) {
            memory.release();
        }
        return kept;
    }

    /** At most how much heap this many of the batch's records take, up to a limit. */
    public long heapBytesOf(int maxRecords, long maxBytes) {
        long records = Math.min(maxRecords, batch().end() - attempt.start());
        long overhead = attempt.definition().source() instanceof Source.Kinesis
                ? BufferedRecord.MAX_OVERHEAD_BYTES
                : BufferedRecord.BASE_BYTES;
        return Math.min(maxBytes, batch().bytes() + records * overhead);
    }

    /** The fields that every line of the error output has. */
    public ObjectNode describe(BufferedRecord record, Failure failure) {
        return ErrorLine.describe(
                record, failure, attempt.failedAttempts() + (attempt.givenUp() == null ? 1 : 0), now());
    }

    public String region() {
        return attempt.stream().region();
    }

    public String streamArn() {
        return DeliveryStreams.arn(attempt.stream()).toString();
    }

    /** On the injected clock. */
    public long now() {
        return engine.now();
    }

    /**
     * The same for each retry of the same records, and different for other records, so a destination can drop repeats
     * by it.
     */
    public UUID requestId(long end) {
        return batch().idOf("from " + attempt.start() + (end == batch().end() ? "" : " to " + end));
    }

    /** The same for every attempt at this record. */
    public UUID recordId(Entry entry) {
        return batch().idOf("record " + entry.sequence());
    }

    /** A record's bytes as the destination gets them. */
    public byte[] delimited(Entry entry) {
        byte[] data = entry.record().data();
        if (attempt.route().lane() != Lane.DESTINATION
                || !destination.processing().appendsNewline()) {
            return data;
        }
        byte[] line = Arrays.copyOf(data, data.length + 1);
        line[data.length] = '\n';
        return line;
    }

    /** Goes through what is left of the batch, a page at a time. */
    public void forEach(Visitor visitor) throws IOException {
        for (Iterator<Entry> all = entries(); all.hasNext(); ) {
            Entry entry = all.next();
            if (!isSettled(entry.sequence())) {
                visitor.visit(entry);
            }
        }
    }

    /** The start of what is left of the batch. Settled records count towards the limits, so a retry ends at the same place. */
    public Slice slice(int maxRecords, long maxBytes) {
        return slice(maxRecords, maxBytes, entry -> 0, 0);
    }

    /** As much as one request can hold, once encoded: at most the buffer's size, and less if that has been refused. */
    public Slice request(int maxRecords, ToLongFunction<Entry> encodedBytes) {
        long limit = Math.min(attempt.maxRequestBytes(), destination.buffering().bytes() - ENVELOPE_BYTES);
        return slice(maxRecords, MAX_SLICE_BYTES, encodedBytes, limit);
    }

    private Slice slice(int maxRecords, long maxBytes, ToLongFunction<Entry> encodedBytes, long maxRequestBytes) {
        List<Entry> entries = new ArrayList<>();
        long end = attempt.start();
        long bytes = 0;
        long requestBytes = 0;
        for (Iterator<Entry> all = entries(); all.hasNext() && end - attempt.start() < maxRecords; end++) {
            Entry entry = all.next();
            bytes += entry.record().heapBytes();
            long grown = requestBytes + encodedBytes.applyAsLong(entry);
            if ((bytes > maxBytes || grown > maxRequestBytes) && end > attempt.start()) {
                break;
            }
            requestBytes = grown;
            if (!isSettled(end)) {
                entries.add(entry);
            }
        }
        return new Slice(entries, end, requestBytes);
    }

    /** What is left of the batch, settled records included. It reads a page at a time, as they are needed. */
    public Iterator<Entry> entries() {
        return new Iterator<>() {
            private long sequence = attempt.start();
            private Iterator<BufferedRecord> page = Collections.emptyIterator();

            @Override
            public boolean hasNext() {
                return sequence < batch().end();
            }

            @Override
            public Entry next() {
                page = page.hasNext() ? page : page(sequence).iterator();
                return new Entry(sequence++, page.next());
            }
        };
    }

    private boolean isSettled(long sequence) {
        return attempt.settled().get(Math.toIntExact(sequence - attempt.start()));
    }

    private List<BufferedRecord> page(long from) {
        try {
            List<BufferedRecord> page = engine.submit(
                            attempt.stream(), new ReadBatch(attempt.route(), attempt.ticket(), from))
                    .get();
            if (page.isEmpty()) {
                throw new SupersededException(null);
            }
            return page;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new SupersededException(e);
        } catch (ExecutionException e) {
            throw new SupersededException(e.getCause());
        }
    }
}
