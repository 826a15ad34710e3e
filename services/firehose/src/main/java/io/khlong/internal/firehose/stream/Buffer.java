package io.khlong.internal.firehose.stream;

import static io.khlong.internal.engine.Invariants.check;
import static java.util.Objects.requireNonNull;

import io.khlong.internal.engine.codec.Decoder;
import io.khlong.internal.engine.codec.Encoder;
import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Cache;
import io.khlong.internal.engine.machine.Machine;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.engine.machine.Writes;
import io.khlong.internal.engine.state.Log;
import io.khlong.internal.engine.store.Key;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A log of records with a cursor, cut into batches. The batches are a second log, so a buffer takes the same memory
 * however long its destination is down. It makes one attempt at a time, at its oldest batch.
 */
final class Buffer {
    private static final int VERSION = 2;
    private static final long IDLE = 0;

    /**
     * With this many batches waiting, a new one is sealed only by size, so that a slow destination gets fewer and
     * larger ones.
     */
    private static final int MAX_BATCHES_SEALED_BY_AGE = 4;

    final long id;
    final BufferKey route;
    private final Log records;
    private final Log batches;

    // The records after the last batch.
    private long openBytes;
    private long openOldest = Machine.NEVER;

    /** Of all batches, apart from those that were stored in version 1, which kept no sum. */
    private long sealedBytes;

    private Progress progress = new Progress();
    private @Nullable Batch oldest;
    private long ticket = IDLE;

    private RequestSizeLimit requestLimit = new RequestSizeLimit();

    /** When the oldest record of any batch arrived, as far as is known without reading. */
    private long sealedOldest = Machine.NEVER;

    private Buffer(long id, BufferKey route, Log records, Log batches) {
        this.id = id;
        this.route = route;
        this.records = records;
        this.batches = batches;
    }

    static Buffer empty(Key logs, Cache cache, long id, BufferKey route) {
        Key own = logs.number(id);
        return new Buffer(id, route, new Log(own.tag('r'), cache, 0, 0), new Log(own.tag('b'), cache, 0, 0));
    }

    static Buffer decode(Key logs, Cache cache, long id, byte[] stored) {
        Key own = logs.number(id);
        Decoder in = new Decoder(stored, VERSION);
        Buffer buffer = new Buffer(
                id,
                BufferKey.decode(in),
                new Log(own.tag('r'), cache, in.number(), in.number()),
                new Log(own.tag('b'), cache, in.number(), in.number()));
        buffer.openBytes = in.number();
        buffer.openOldest = in.number();
        buffer.progress = Progress.decode(in);
        buffer.sealedBytes = in.version() < 2 ? 0 : in.number();
        return buffer;
    }

    void save(Writes writes, Key state) {
        records.save(writes);
        batches.save(writes);
        if (isEmpty()) {
            writes.delete(state);
            return;
        }
        Encoder out = new Encoder(VERSION);
        route.encode(out);
        out.number(records.start())
                .number(records.end())
                .number(batches.start())
                .number(batches.end());
        progress.encode(out.number(openBytes).number(openOldest));
        writes.put(state, out.number(sealedBytes).toBytes());
    }

    void release() {
        records.release();
        batches.release();
    }

    /** A batch counts whole until all of it has gone. */
    long bytes() {
        return sealedBytes + openBytes;
    }

    boolean isEmpty() {
        return records.start() == records.end();
    }

    void append(Turn turn, BufferedRecord record, Definition definition) {
        records.append(record.encode());
        // An empty record counts for a byte, so that a batch of them is bounded too.
        openBytes += Math.max(1, record.data().length);
        openOldest = Math.min(openOldest, record.arrivedAt());
        if (openBytes >= definition.plan().bufferingOf(route.lane()).bytes()) {
            seal(turn, definition);
        }
    }

    /** When age will make a batch of the open records. */
    long sealsAt(long intervalMillis) {
        boolean mustWait = openOldest == Machine.NEVER || batches.end() - batches.start() >= MAX_BATCHES_SEALED_BY_AGE;
        return mustWait ? Machine.NEVER : openOldest + intervalMillis;
    }

    void seal(Turn turn, Definition definition) {
        batches.append(new Batch(turn.newUuid(), records.end(), openBytes, openOldest, turn.now(), definition.version())
                .encode());
        sealedOldest = Math.min(sealedOldest, openOldest);
        sealedBytes += openBytes;
        openBytes = 0;
        openOldest = Machine.NEVER;
    }

    long nextAttemptAt() {
        return isRunning() || batches.start() == batches.end() ? Machine.NEVER : progress.dueAt;
    }

    boolean hasBatches() {
        return batches.start() < batches.end();
    }

    boolean isRunning() {
        return ticket != IDLE;
    }

    /** Whether an attempt is about to pass on records that arrived by then. */
    boolean isPassingOn(long arrivedBy) {
        return batches.start() < batches.end()
                && !progress.isPaused()
                && progress.receipt == null
                && (oldest == null || oldest.oldestArrival() <= arrivedBy);
    }

    /** It may pause the turn, before it changes anything. */
    Attempt beginAttempt(Turn turn, Address stream, Definition definition) {
        if (oldest == null) {
            oldest = Batch.decode(batches.get(turn, batches.start()));
        }
        sealedOldest = oldest.oldestArrival();
        ticket = turn.newId();
        progress.attemptBegins(turn.now());
        return new Attempt(
                stream,
                definition,
                route,
                ticket,
                oldest,
                records.start(),
                (BitSet) progress.settled.clone(),
                progress.failedAttempts,
                progress.givenUp,
                progress.receipt,
                requestLimit.bytes());
    }

    boolean isRunning(long attemptTicket) {
        return ticket == attemptTicket;
    }

    List<BufferedRecord> read(Turn turn, long from, long maxRecords, long maxBytes) {
        long to = Math.min(requireNonNull(oldest).end(), from + maxRecords);
        return records.read(turn, from, to, maxBytes).stream()
                .map(BufferedRecord::decode)
                .toList();
    }

    /** Returns what the attempt passes on to other buffers. */
    List<Routed> endAttempt(Turn turn, AttemptOutcome outcome) {
        ticket = IDLE;
        if (outcome instanceof AttemptOutcome.Settled settled) {
            requestLimit.taken();
            advanceTo(settled.end());
            return settled.routed();
        }
        if (outcome instanceof AttemptOutcome.Failed failed) {
            failed.settled().forEach(sequence -> progress.settled.set(Math.toIntExact(sequence - records.start())));
            progress.failed(turn, failed.failure(), failed.retry());
            return failed.routed();
        }
        if (outcome instanceof AttemptOutcome.TooLarge refused) {
            requestLimit.refused(refused.requestBytes());
        } else {
            progress.awaitConfirmation(turn.now(), (AttemptOutcome.Pending) outcome);
        }
        return List.of();
    }

    private void advanceTo(long end) {
        long batchEnd = requireNonNull(oldest).end();
        check(end > records.start() && end <= batchEnd, "an attempt settles records of its own batch");
        progress.advanced(Math.toIntExact(end - records.start()));
        records.trimTo(end);
        if (end == batchEnd) {
            batches.trimTo(batches.start() + 1);
            sealedBytes = Math.max(0, sealedBytes - oldest.bytes());
            sealedOldest = batches.start() == batches.end() ? Machine.NEVER : sealedOldest;
            oldest = null;
            progress = new Progress();
        }
    }

    boolean hasOpenRecordsFrom(long arrivedBy) {
        return openOldest <= arrivedBy;
    }

    /** Whether it may still hold a record that arrived by then. */
    boolean holds(long arrivedBy) {
        return hasOpenRecordsFrom(arrivedBy)
                || (batches.start() < batches.end() && (oldest == null || oldest.oldestArrival() <= arrivedBy));
    }

    /** The last failure of the oldest batch, if that has run out of retries. */
    @Nullable
    Failure givenUp() {
        return progress.givenUp;
    }

    boolean isWaitingToRetry(long now) {
        return progress.isPaused() && progress.dueAt > now;
    }

    /** How many records have yet to be dealt with. */
    long unsettled() {
        return records.end() - records.start() - progress.settled.cardinality();
    }

    BufferStatus status(long sealsAt) {
        long oldestArrival = Math.min(sealedOldest, openOldest);
        return new BufferStatus(
                id,
                route.lane(),
                route.label(),
                unsettled(),
                batches.end() - batches.start(),
                oldestArrival == Machine.NEVER ? null : oldestArrival,
                sealsAt == Machine.NEVER ? null : sealsAt,
                isRunning(),
                progress.failedAttempts,
                progress.isPaused() ? progress.dueAt : null);
    }

    /** The oldest records. It may pause the turn. */
    List<BufferedRecord> peek(Turn turn, int maxRecords, long maxBytes) {
        long to = Math.min(records.end(), records.start() + maxRecords);
        return records.read(turn, records.start(), to, maxBytes).stream()
                .map(BufferedRecord::decode)
                .toList();
    }

    void hurry() {
        requestLimit = new RequestSizeLimit();
        progress.hurry();
    }
}
