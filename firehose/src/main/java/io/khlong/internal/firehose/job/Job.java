package io.khlong.internal.firehose.job;

import io.khlong.internal.engine.runtime.Engine;
import io.khlong.internal.firehose.settings.Destination;
import io.khlong.internal.firehose.settings.DestinationDocument;
import io.khlong.internal.firehose.stream.Attempt;
import io.khlong.internal.firehose.stream.Batch;
import io.khlong.internal.firehose.stream.DeliveryStreams;
import io.khlong.internal.firehose.stream.Lane;
import io.khlong.internal.firehose.stream.ReadBatch;
import io.khlong.internal.firehose.stream.StreamRecord;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** An attempt, with what it takes to carry it out. Its reads block, so only a worker thread may make them. */
public final class Job {
    /** The most record bytes that a job holds at once, but for a single record that is larger. */
    public static final int MAX_SLICE_BYTES = 8 << 20;

    /** A record, and its place in the buffer. */
    public record Entry(long sequence, StreamRecord record) {}

    /** The unsettled records from the attempt's start, and below {@code end}. */
    public record Slice(List<Entry> entries, long end) {}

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

    public Job(Attempt attempt, Engine engine, Executor workers) {
        this.attempt = attempt;
        this.destination = DestinationDocument.of(attempt.definition().plan()).meaning();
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

    /** The same for every attempt that starts at the same record. */
    public UUID requestId() {
        return batch().idOf("from " + attempt.start());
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
        for (long sequence = attempt.start(); sequence < batch().end(); ) {
            for (StreamRecord record : page(sequence)) {
                if (!isSettled(sequence)) {
                    visitor.visit(new Entry(sequence, record));
                }
                sequence++;
            }
        }
    }

    /** The start of what is left of the batch. Settled records count towards the limits, so a retry ends at the same place. */
    public Slice slice(int maxRecords, long maxBytes) {
        List<Entry> entries = new ArrayList<>();
        long end = Math.min(batch().end(), attempt.start() + maxRecords);
        long bytes = 0;
        long sequence = attempt.start();
        while (sequence < end) {
            for (StreamRecord record : page(sequence)) {
                bytes += record.data().length;
                if (sequence == end || (bytes > maxBytes && sequence > attempt.start())) {
                    return new Slice(entries, sequence);
                }
                if (!isSettled(sequence)) {
                    entries.add(new Entry(sequence, record));
                }
                sequence++;
            }
        }
        return new Slice(entries, sequence);
    }

    private boolean isSettled(long sequence) {
        return attempt.settled().get(Math.toIntExact(sequence - attempt.start()));
    }

    private List<StreamRecord> page(long from) {
        try {
            List<StreamRecord> page = engine.submit(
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
