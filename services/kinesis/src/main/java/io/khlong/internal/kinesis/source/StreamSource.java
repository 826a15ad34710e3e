package io.khlong.internal.kinesis.source;

import io.khlong.internal.engine.handoff.Origin;
import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Command;
import io.khlong.internal.engine.machine.Done;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.kinesis.record.StreamRecord;
import io.khlong.internal.kinesis.stream.DataStream;
import io.khlong.internal.kinesis.stream.ShardLag;
import io.khlong.internal.kinesis.stream.Status;
import io.khlong.internal.kinesis.stream.StreamMachine;
import io.khlong.internal.kinesis.stream.Streams;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How another service reads a whole stream: every shard in order, and parents before their children. The stream keeps
 * nothing for such a reader, and no quota applies. A reader that stores each new position in the same commit as the
 * records that came with it takes every record exactly once. No command here is ever rejected.
 */
public final class StreamSource {
    private static final long WATCH_MILLIS = 300_000;

    private StreamSource() {}

    /** Where to send the commands. Null unless the text is the ARN of a stream. */
    public static @Nullable Address addressOf(String streamArn) {
        return Streams.addressOf(streamArn);
    }

    public static String arnOf(Address stream) {
        return Streams.arn(stream);
    }

    /** Replies with the position after every record so far, or with nothing if there is no such stream. */
    public record Latest() implements Command<StreamMachine, Optional<byte[]>> {
        @Override
        public Optional<byte[]> run(StreamMachine machine, Turn turn) {
            return Optional.ofNullable(existing(machine))
                    .map(stream -> SourcePosition.latest(stream).encode());
        }
    }

    /** Replies with the position before the oldest retained record, or with nothing if there is no such stream. */
    public record Oldest() implements Command<StreamMachine, Optional<byte[]>> {
        @Override
        public Optional<byte[]> run(StreamMachine machine, Turn turn) {
            return Optional.ofNullable(existing(machine))
                    .map(stream -> SourcePosition.oldest(stream).encode());
        }
    }

    public sealed interface Reply {}

    /**
     * Records in the order in which to take them, and the position after them. It can be empty.
     *
     * @param nextRecord the number of the record at that position, counting all that the stream has ever taken from one,
     *     or zero if it is not known. Where it rises by more than the batch holds, records have expired unread
     * @param more what waits for further records, or null if there may be some already
     */
    public record Batch(
            List<StreamRecord> records,
            byte[] next,
            long nextRecord,
            @Nullable Await more) implements Reply {}

    /**
     * For {@link Turn#watch}: waits until the stream has taken more than so many records, or is gone. It answers after a
     * few minutes in any case, so that an idle reader is still seen, and learns of a new policy.
     */
    public record Await(long streamId, long records) implements Command<StreamMachine, Optional<Done>> {
        @Override
        public Optional<Done> run(StreamMachine machine, Turn turn) {
            DataStream stream = existing(machine);
            if (stream != null && stream.id == streamId && stream.shards.recordsEver() == records) {
                parkUntilChanged(stream, turn, this);
            }
            return Optional.of(Done.DONE);
        }
    }

    /** It returns once the watch is due to be renewed, so that one whose sender has gone does not stay for ever. */
    static void parkUntilChanged(DataStream stream, Turn turn, Command<StreamMachine, ?> watch) {
        if (turn.waitedMillis() < WATCH_MILLIS) {
            throw turn.park(stream.shards.watches, WATCH_MILLIS, watch);
        }
    }

    /** The stream that the position is in has been deleted. {@code recreated} says that another now has its name. */
    public record Gone(boolean recreated) implements Reply {}

    /** The stream's policy does not let the reader read. */
    public record Denied(String reason) implements Reply {}

    /** The next record alone is larger than the read allowed. */
    public record TooLarge(long recordBytes) implements Reply {}

    /** A read for another resource, to which the stream's policy applies. It never brings more than was asked for. */
    public record ReadFor(Address reader, Read read) implements Command<StreamMachine, Reply> {
        @Override
        public Reply run(StreamMachine machine, Turn turn) {
            DataStream stream = existing(machine);
            String refusal = stream == null
                    ? null
                    : machine.access.refusalOf(new Origin(reader, null), "kinesis:GetRecords", stream, turn.now());
            return refusal == null ? read.run(machine, turn, reader) : new Denied(refusal);
        }
    }

    /**
     * Reads on from a position. Records that have passed the stream's retention are skipped. A batch is within both
     * limits, except that a single record may be larger than {@code maxBytes}.
     */
    public record Read(byte[] position, int maxRecords, long maxBytes) implements Command<StreamMachine, Reply> {
        @Override
        public Reply run(StreamMachine machine, Turn turn) {
            return run(machine, turn, null);
        }

        private Reply run(StreamMachine machine, Turn turn, @Nullable Address reader) {
            DataStream stream = existing(machine);
            if (stream == null || stream.id != SourcePosition.streamIdOf(position)) {
                return new Gone(stream != null);
            }
            long room = Math.min(maxBytes, turn.replyAllowance());
            SourceRead read =
                    turn.progress(SourceRead.class, () -> new SourceRead(stream, SourcePosition.decode(position)));
            List<StreamRecord> records = read.run(turn, maxRecords, room);
            if (reader != null && records.size() == 1 && records.get(0).data().length > maxBytes) {
                return new TooLarge(records.get(0).data().length);
            }
            stream.shards.traffic.readAsSource(records);
            if (reader != null) {
                read.show(new ShardLag.Resource("firehose", reader.name(), null), turn.now());
            }
            long left = read.recordsLeft();
            long taken = stream.shards.recordsEver();
            return new Batch(records, read.next(), taken - left + 1, left == 0 ? new Await(stream.id, taken) : null);
        }
    }

    static @Nullable DataStream existing(StreamMachine machine) {
        DataStream stream = machine.resourceIfAny();
        return stream == null || stream.status() == Status.DELETING ? null : stream;
    }
}
