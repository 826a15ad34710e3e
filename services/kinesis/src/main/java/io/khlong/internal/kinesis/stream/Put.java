package io.khlong.internal.kinesis.stream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.khlong.internal.engine.machine.Command;
import io.khlong.internal.engine.machine.Rejection;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.kinesis.record.HashKey;
import io.khlong.internal.kinesis.record.KinesisError;
import io.khlong.internal.kinesis.record.SequenceNumbers;
import io.khlong.internal.kinesis.record.StreamRecord;
import io.khlong.internal.kinesis.shard.Shard;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * PutRecord and PutRecords.
 *
 * @param batch whether it is PutRecords, which only changes how errors name a record
 * @param orderedAfter {@code SequenceNumberForOrdering}
 */
public record Put(
        List<Entry> entries, boolean batch, @Nullable String orderedAfter, boolean dryRun)
        implements Command<StreamMachine, Put.Result> {
    /** The size counts the data and the partition key. There is a hash key whenever there is a partition key. */
    public record Entry(
            @Nullable String partitionKey, @Nullable HashKey hashKey, byte[] data, int size) {
        public static Entry of(@Nullable String partitionKey, @Nullable String explicitHashKey, byte[] data) {
            HashKey explicit = explicitHashKey == null ? null : HashKey.parse(explicitHashKey, "ExplicitHashKey");
            if (partitionKey == null) {
                return new Entry(null, explicit, data, data.length);
            }
            byte[] key = partitionKey.getBytes(UTF_8);
            return new Entry(
                    partitionKey,
                    explicit == null ? HashKey.ofPartitionKey(key) : explicit,
                    data,
                    data.length + key.length);
        }
    }

    /** Where an entry went. It has no sequence number if its shard throttled it. */
    public record Placement(String shardId, @Nullable String sequenceNumber) {}

    public record Result(List<Placement> placements, boolean encrypted) {}

    @Override
    public Result run(StreamMachine machine, Turn turn) {
        DataStream stream = machine.serving();
        for (int i = 0; i < entries.size(); i++) {
            checkEntry(stream.settings, i);
        }
        if (orderedAfter != null) {
            checkOrderable(stream, orderedAfter);
        }
        KinesisError.stopIf(dryRun);
        turn.requireSpace();

        List<Placement> placements = new ArrayList<>(entries.size());
        for (Entry entry : entries) {
            placements.add(append(stream, entry, turn.now(), stream.enforceQuotas));
        }
        stream.appended(turn);
        return new Result(placements, stream.settings.keyId() != null);
    }

    static Placement append(DataStream stream, Entry entry, long now, boolean throttled) {
        StreamSettings settings = stream.settings;
        Shard shard = settings.spreadEvenly()
                ? stream.shards.nextInTurn()
                : stream.shards.holding(requireNonNull(entry.hashKey));
        if (settings.onDemand()) {
            stream.hotShards.offered(shard, now, entry.size);
        }
        if (throttled && !shard.quota().tryWrite(now, entry.size)) {
            shard.traffic.writeThrottled();
            return new Placement(shard.id, null);
        }
        shard.traffic.written(entry.size);
        byte[] record = StreamRecord.encode(entry.partitionKey, now, settings.keyId() != null, entry.data);
        long position = stream.shards.append(shard, record, now);
        stream.queues.arrived(shard);
        return new Placement(shard.id, shard.numbers.ofRecord(position));
    }

    private void checkEntry(StreamSettings settings, int index) {
        Entry entry = entries.get(index);
        if (entry.partitionKey == null && !settings.spreadEvenly()) {
            throw violation("null ", index, "partitionKey", "Member must not be null");
        }
        int maxBytes = settings.maxRecordKiB() * 1024;
        if (entry.size > maxBytes) {
            throw violation(
                    "",
                    index,
                    "data",
                    "Member must have length less than or equal to " + maxBytes + ", counting its partition key");
        }
    }

    private Rejection violation(String value, int index, String member, String constraint) {
        String path = batch ? "records." + (index + 1) + ".member." + member : member;
        return KinesisError.VALIDATION.because("1 validation error detected: Value " + value + "at '" + path
                + "' failed to satisfy constraint: " + constraint);
    }

    // A key's sequence numbers always rise, so only a number from another stream can be too high for the new record.
    private static void checkOrderable(DataStream stream, String number) {
        SequenceNumbers numbers = stream.shards.holding(HashKey.MIN).numbers;
        if (!numbers.isOfSameStream(number)
                && new BigInteger(number).compareTo(new BigInteger(numbers.before(0))) > 0) {
            throw KinesisError.INVALID_ARGUMENT.because(
                    "SequenceNumberForOrdering " + number + " used in PutRecord on stream "
                            + Streams.label(stream.address) + " is invalid because it did not come from this stream.");
        }
    }
}
