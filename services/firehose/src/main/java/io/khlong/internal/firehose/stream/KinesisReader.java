package io.khlong.internal.firehose.stream;

import static java.util.Objects.requireNonNull;

import io.khlong.internal.engine.codec.Decoder;
import io.khlong.internal.engine.codec.Encoder;
import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Command;
import io.khlong.internal.engine.machine.Done;
import io.khlong.internal.engine.machine.Machine;
import io.khlong.internal.engine.machine.Reservation;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.engine.machine.Writes;
import io.khlong.internal.engine.memory.MemoryBudget;
import io.khlong.internal.engine.store.Key;
import io.khlong.internal.engine.store.StoreReader;
import io.khlong.internal.kinesis.source.StreamSource;
import java.lang.System.Logger.Level;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads a delivery stream's Kinesis source. Its position is stored in the commit that takes the records. */
final class KinesisReader {
    private static final System.Logger LOG = System.getLogger(KinesisReader.class.getName());
    private static final int VERSION = 1;
    private static final long RETRY_MILLIS = 1_000;

    /** A reader that has caught up lets records gather. Each read stores the whole position, so a long one waits longer. */
    private static final long SHORTEST_REST_MILLIS = 20;

    private static final int POSITION_BYTES_PER_MILLI_OF_REST = 100;

    private static final int MAX_RECORDS = 5_000;
    private static final int MAX_BYTES = 256 << 10;

    /** A source that had nothing last time is asked for less, so that thousands of idle ones reserve little. */
    private static final int MAX_BYTES_WHEN_IDLE = 16 << 10;

    private static final int COPIES_OF_A_READ = 3;

    private final DeliveryStream stream;
    private final Address source;
    private final Key positionKey;
    private final SourceBatch batch;
    private final Reservation memory = new Reservation(MemoryBudget.Use.HAND_OFFS);
    private byte[] position = new byte[0];

    /** As {@link StreamSource.Batch#nextRecord}. */
    private long nextRecord;

    /** {@link Machine#NEVER} while an answer is awaited. */
    private long nextStepAt;

    /** Whether more records are expected straight away. */
    private boolean reading = true;

    private boolean idle = true;

    /** The size of the last record that exceeded a normal read, or zero once records are small again. */
    private long largeRecordBytes;

    private long newestArrival;

    /** Why the source refused the last read, if it did. */
    @Nullable
    String denial;

    /** Whether the last read found that the source does not exist. */
    boolean sourceGone;

    /** The read that is under way may have missed records that somebody is waiting for. */
    private boolean readAgain;

    /** From the last read, if that took all that the source had. */
    private StreamSource.@Nullable Await more;

    private @Nullable Runnable cancelWatch;
    private long restUntil;

    KinesisReader(DeliveryStream stream, Source.Kinesis source, Key positionKey) {
        this.stream = stream;
        this.source = requireNonNull(StreamSource.addressOf(source.streamArn()));
        this.positionKey = positionKey;
        this.batch = new SourceBatch(positionKey);
    }

    void restore(StoreReader store) {
        position = new Decoder(requireNonNull(store.get(positionKey)), VERSION).bytes();
        byte[] count = store.get(positionKey.tag('n'));
        nextRecord = count == null ? 0 : new Decoder(count, VERSION).number();
        batch.restore(store);
    }

    void moveTo(Turn turn, byte[] next) {
        if (!Arrays.equals(position, next)) {
            position = next;
            turn.put(positionKey, new Encoder(VERSION).bytes(next).toBytes());
        }
    }

    long residentBytes() {
        return position.length;
    }

    /** Whether records that arrived by then may be about to come in. */
    boolean isReadingUpTo(long arrivedBy) {
        return reading && (newestArrival <= arrivedBy || batch.isUnfinished());
    }

    /** Reads whatever the source has now, without a rest. */
    void catchUp() {
        more = null;
        if (!stopWatching() && nextStepAt == Machine.NEVER) {
            readAgain = true;
        } else {
            stepAt(0);
        }
    }

    long nextTimerAt() {
        return memory.isWaiting() ? Machine.NEVER : nextStepAt;
    }

    /** It may pause the turn, before it changes anything. */
    void onTimer(Turn turn) {
        if (stream.buffers.mustNotGrow(turn.spaceLevel())) {
            batch.unload();
            memory.releaseAll();
            stepAt(turn.now() + RETRY_MILLIS);
        } else if (batch.isUnfinished()) {
            goOnUnpacking(turn);
        } else {
            poll(turn);
        }
    }

    private void poll(Turn turn) {
        long maxBytes = Math.max(largeRecordBytes, idle ? MAX_BYTES_WHEN_IDLE : MAX_BYTES);
        long heapBytes = COPIES_OF_A_READ * maxBytes + position.length;
        if (!memory.ensure(turn, heapBytes)) {
            return;
        }
        memory.use(turn, heapBytes);
        readAgain = false;
        more = null;
        awaitAnswer();
        turn.askOnce(
                source,
                new StreamSource.ReadFor(stream.address(), new StreamSource.Read(position, MAX_RECORDS, maxBytes)),
                reply -> new Take(id(), reply),
                new Unanswered(id()));
    }

    private void goOnUnpacking(Turn turn) {
        if (!batch.isInMemory()) {
            if (!memory.ensure(turn, SourceBatch.BYTES_PER_SLICE)) {
                return;
            }
            batch.load(turn);
            memory.use(turn, SourceBatch.BYTES_PER_SLICE + batch.heapBytes());
        }
        takeSlice(turn);
    }

    private void takeSlice(Turn turn) {
        batch.takeSlice(part -> {
            stream.buffers.accept(turn, part);
            newestArrival = Math.max(newestArrival, part.arrivedAt());
        });
        // It resumes by a command to itself, so reading goes on after the commit and other commands run in between.
        awaitAnswer();
        turn.ask(stream.address(), new Resume(0), done -> new Resume(id()));
    }

    private void resume(Turn turn) {
        if (batch.isUnfinished()) {
            stepAt(0);
        } else {
            memory.releaseAll();
            goOn(turn, 0);
        }
    }

    /** Reads again at that time, unless the source has nothing more. Then it waits to be told. */
    private void goOn(Turn turn, long time) {
        if (readAgain || more == null) {
            stepAt(readAgain ? 0 : time);
            return;
        }
        restUntil = turn.now()
                + Math.min(RETRY_MILLIS, SHORTEST_REST_MILLIS + position.length / POSITION_BYTES_PER_MILLI_OF_REST);
        cancelWatch = turn.watch(source, more, done -> new News(id()));
        stepAt(Machine.NEVER);
    }

    private void news(Turn turn) {
        if (stopWatching()) {
            stepAt(turn.now() < restUntil ? restUntil : 0);
        }
    }

    /** Returns whether it was watching. */
    private boolean stopWatching() {
        Runnable cancel = cancelWatch;
        cancelWatch = null;
        if (cancel != null) {
            cancel.run();
        }
        return cancel != null;
    }

    private void take(Turn turn, StreamSource.Reply reply) {
        noteDenial(reply instanceof StreamSource.Denied denied ? denied.reason() : null);
        sourceGone = reply instanceof StreamSource.Gone gone && !gone.recreated();
        memory.releaseAll();
        if (reply instanceof StreamSource.Batch read) {
            noteExpiry(turn, read);
            moveTo(turn, read.next());
            more = read.more();
            idle = more != null || read.records().isEmpty();
            largeRecordBytes = read.records().size() == 1 ? largeRecordBytes : 0;
            if (!read.records().isEmpty()) {
                batch.begin(read.records());
                memory.use(turn, batch.heapBytes());
                takeSlice(turn);
                return;
            }
        } else if (reply instanceof StreamSource.TooLarge next) {
            largeRecordBytes = next.recordBytes();
            readAgain = true;
        } else if (reply instanceof StreamSource.Gone gone && gone.recreated()) {
            // The ARN now means the new stream, and all of its records are new.
            readAgain = true;
            turn.ask(
                    source,
                    new StreamSource.Oldest(),
                    start -> new Take(
                            id(),
                            start.<StreamSource.Reply>map(next -> new StreamSource.Batch(List.of(), next, 1, null))
                                    .orElse(new StreamSource.Gone(false))));
            return;
        }
        goOn(turn, turn.now() + RETRY_MILLIS);
    }

    /** No memory is held while the source is out of reach. */
    private void awaitSource(Turn turn) {
        memory.releaseAll();
        turn.ask(source, new StreamSource.Oldest(), ignored -> new Resume(id()));
    }

    private void awaitAnswer() {
        nextStepAt = Machine.NEVER;
        reading = true;
    }

    private void stepAt(long time) {
        nextStepAt = time;
        reading = time == 0;
        stream.buffers.reconsider();
    }

    private void noteExpiry(Turn turn, StreamSource.Batch read) {
        long expired = nextRecord == 0
                ? 0
                : read.nextRecord() - nextRecord - read.records().size();
        if (expired > 0) {
            stream.buffers.traffic.expiredAtSource(expired);
            String line = DeliveryStreams.arn(stream.address()) + " has missed " + expired
                    + " records, which outlasted the retention period of its source before it could read them";
            turn.afterCommit(() -> LOG.log(Level.WARNING, line));
        }
        if (nextRecord != read.nextRecord()) {
            nextRecord = read.nextRecord();
            turn.put(
                    positionKey.tag('n'),
                    new Encoder(VERSION).number(nextRecord).toBytes());
        }
    }

    /** The records stay in the stream, and are read once its policy allows it. */
    private void noteDenial(@Nullable String reason) {
        if (reason != null && denial == null) {
            LOG.log(Level.WARNING, DeliveryStreams.arn(stream.address()) + " cannot read its source. " + reason);
        }
        denial = reason;
    }

    void save(Writes writes) {
        batch.save(writes);
    }

    void release() {
        stopWatching();
        memory.releaseAll();
    }

    /** It keeps an answer from reaching a later delivery stream of the same name. */
    private long id() {
        return stream.definition.id();
    }

    private static Done withReader(DeliveryStreamMachine machine, long id, Consumer<KinesisReader> action) {
        DeliveryStream stream = machine.resourceIfAny();
        if (stream != null && stream.definition.id() == id) {
            action.accept(requireNonNull(stream.reader));
        }
        return Done.DONE;
    }

    private record Take(long id, StreamSource.Reply reply) implements Command<DeliveryStreamMachine, Done> {
        @Override
        public Done run(DeliveryStreamMachine machine, Turn turn) {
            return withReader(machine, id, reader -> reader.take(turn, reply));
        }
    }

    private record News(long id) implements Command<DeliveryStreamMachine, Done> {
        @Override
        public Done run(DeliveryStreamMachine machine, Turn turn) {
            return withReader(machine, id, reader -> reader.news(turn));
        }
    }

    private record Unanswered(long id) implements Command<DeliveryStreamMachine, Done> {
        @Override
        public Done run(DeliveryStreamMachine machine, Turn turn) {
            return withReader(machine, id, reader -> reader.awaitSource(turn));
        }
    }

    /** With the id zero, which no stream has, it does nothing. */
    private record Resume(long id) implements Command<DeliveryStreamMachine, Done> {
        @Override
        public Done run(DeliveryStreamMachine machine, Turn turn) {
            return withReader(machine, id, reader -> reader.resume(turn));
        }
    }
}
