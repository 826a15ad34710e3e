package io.khlong.internal.kinesis.stream;

import io.khlong.internal.engine.machine.Command;
import io.khlong.internal.engine.machine.Rejection;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.kinesis.record.KinesisError;
import io.khlong.internal.kinesis.shard.RecordPage;
import io.khlong.internal.kinesis.shard.Shard;
import io.khlong.internal.kinesis.shard.ShardInfo;
import io.khlong.internal.kinesis.shard.StreamTraffic;
import io.khlong.internal.wire.client.ClientIdentity;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The commands of a reader that polls. */
public final class Polling {
    public static final int MAX_RECORDS = 10_000;
    public static final long MAX_BYTES = 10 << 20;

    /** With less room than this, a record that does not fit waits for a later call instead of being sent regardless. */
    private static final long AMPLE_BYTES = 2 << 20;

    private static final long ITERATOR_LIFETIME_MILLIS = 300_000;

    private Polling() {}

    /** What a shard iterator holds. Nothing about it is stored, so it outlives a restart. */
    public record Cursor(long streamId, int shardIndex, long position, long issuedAt) {}

    /** GetShardIterator. */
    public record Open(String shardId, StartAt start, boolean dryRun) implements Command<StreamMachine, Cursor> {
        @Override
        public Cursor run(StreamMachine machine, Turn turn) {
            DataStream stream = machine.serving();
            Shard shard = stream.shard(shardId);
            long position = start.positionIn(stream, shard, turn);
            KinesisError.stopIf(dryRun);
            if (stream.enforceQuotas && !shard.quota().tryIterator(turn.now())) {
                throw throttled(stream, shard);
            }
            return new Cursor(stream.id, shard.info().index(), position, turn.now());
        }
    }

    public record Polled(RecordPage page, Cursor next) {}

    /** GetRecords. As on AWS, a page can be short, or empty, although there are more records. */
    public record Poll(
            Cursor cursor,
            int limit,
            long maxBytes,
            boolean dryRun,
            @Nullable ClientIdentity client) implements Command<StreamMachine, Polled> {
        public Poll(Cursor cursor, int limit, long maxBytes, boolean dryRun) {
            this(cursor, limit, maxBytes, dryRun, null);
        }

        @Override
        public Polled run(StreamMachine machine, Turn turn) {
            long now = turn.now();
            DataStream stream = machine.serving();
            Shard shard = shardIn(stream, now);
            KinesisError.stopIf(dryRun);
            if (stream.enforceQuotas && !shard.quota().mayRead(now)) {
                shard.traffic.readThrottled();
                throw throttled(stream, shard);
            }
            long room = Math.min(maxBytes, turn.replyAllowance());
            RecordPage page = shard.read(turn, cursor.position, stream.horizon(now), limit, room);
            if (page.bytes() > room && room < AMPLE_BYTES) {
                page = shard.read(turn, cursor.position, stream.horizon(now), limit, 0);
            }
            turn.replyHolds(page.bytes());
            shard.traffic.read(StreamTraffic.Reader.POLLING, page, now);
            if (client != null) {
                shard.positions.seen(client, now).position = page.next();
            }
            if (stream.enforceQuotas) {
                shard.quota().countRead(now, page.bytes());
            }
            return new Polled(page, new Cursor(stream.id, cursor.shardIndex, page.next(), now));
        }

        private Shard shardIn(DataStream stream, long now) {
            if (cursor.streamId != stream.id) {
                throw KinesisError.RESOURCE_NOT_FOUND.because("The iterator is for an earlier stream "
                        + Streams.label(stream.address) + ", which has been deleted.");
            }
            if (now - cursor.issuedAt > ITERATOR_LIFETIME_MILLIS) {
                throw KinesisError.EXPIRED_ITERATOR.because("Iterator expired. The iterator was created at time "
                        + Instant.ofEpochMilli(cursor.issuedAt) + " while right now it is " + Instant.ofEpochMilli(now)
                        + " which is further in the future than the tolerated delay of " + ITERATOR_LIFETIME_MILLIS
                        + " milliseconds.");
            }
            Shard shard = stream.shard(ShardInfo.idOf(cursor.shardIndex));
            if (cursor.position < 0 || cursor.position > shard.end()) {
                throw invalidIterator();
            }
            return shard;
        }
    }

    public static Rejection invalidIterator() {
        return KinesisError.INVALID_ARGUMENT.because("Invalid ShardIterator.");
    }

    private static Rejection throttled(DataStream stream, Shard shard) {
        return KinesisError.THROUGHPUT_EXCEEDED.because(Streams.rateExceeded(stream.address, shard.id));
    }
}
