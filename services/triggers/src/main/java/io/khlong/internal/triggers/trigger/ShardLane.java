package io.khlong.internal.triggers.trigger;

import io.khlong.internal.engine.codec.Decoder;
import io.khlong.internal.engine.codec.Encoder;
import java.util.ArrayDeque;
import java.util.Deque;

/** The records of a shard whose keys share one place in the parallelization factor. It has one batch open at a time. */
final class ShardLane {
    final ShardProgress shard;
    final int number;

    /** Its checkpoint: it has finished with all of its records below this. */
    long position;

    /** How often the batch at the checkpoint has failed. */
    int attempts;

    /** Where that batch ends, and then the batches that it was split from. Empty unless one has failed. */
    final Deque<Long> batchEnds = new ArrayDeque<>(1);

    boolean busy;
    int lastStatus;

    /** The size of a batch that did not fit its last read. Other lanes' small batches must not make it be forgotten. */
    long neededBytes;

    /** Failures in a row, with those that do not count as attempts. */
    int failures;

    /** It reads nothing before this time, unless the shard grows to {@link #wakeAtEnd}. */
    long wakeAt;

    long wakeAtEnd = Long.MAX_VALUE;

    ShardLane(ShardProgress shard, int number, long position) {
        this.shard = shard;
        this.number = number;
        this.position = position;
    }

    void moveTo(long next) {
        position = next;
        while (!batchEnds.isEmpty() && batchEnds.element() <= next) {
            batchEnds.pop();
            attempts = 0;
            failures = 0;
            lastStatus = 0;
        }
    }

    /** Has the next batch stop below this position. */
    void endBatchAt(long end) {
        if (batchEnds.isEmpty() || end < batchEnds.element()) {
            batchEnds.push(end);
        }
    }

    void encode(Encoder out) {
        out.number(position).number(attempts).list(batchEnds, (end, to) -> to.number(end));
    }

    void decode(Decoder in) {
        position = in.number();
        attempts = in.integer();
        batchEnds.addAll(in.list(Decoder::number));
    }
}
