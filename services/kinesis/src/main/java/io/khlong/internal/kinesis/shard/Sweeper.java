package io.khlong.internal.kinesis.shard;

import io.khlong.internal.engine.machine.Machine;
import io.khlong.internal.engine.machine.Turn;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Consumer;

/**
 * Frees the records and closed shards that have passed the retention period. Readers do not depend on it: each read
 * leaves out what is older than the horizon.
 */
public final class Sweeper {
    private static final int SHARDS_PER_TURN = 1_000;

    private final Shards shards;
    private final Consumer<Shard> onTrimmed;
    private final Deque<Shard> due = new ArrayDeque<>(0);

    /** No shard has anything to expire until the horizon passes this time. It may be too early, but never too late. */
    private long expiryStartsAfter = Machine.NEVER;

    private long resumeAt;

    /** {@code onTrimmed} is told of each shard that has lost records, or is gone. It must not read or write. */
    public Sweeper(Shards shards, Consumer<Shard> onTrimmed) {
        this.shards = shards;
        this.onTrimmed = onTrimmed;
    }

    /** Something that expires has happened at this time: a record has arrived, or a shard has closed. */
    public void note(long time) {
        expiryStartsAfter = Math.min(expiryStartsAfter, time);
    }

    public void survey() {
        expiryStartsAfter = Machine.NEVER;
        shards.all().forEach(shard -> note(shard.expiryStartsAfter()));
    }

    public long dueAt(long retentionMillis) {
        if (!due.isEmpty()) {
            return resumeAt;
        }
        // Whole seconds, so that shards that expire close together share one walk.
        return expiryStartsAfter == Machine.NEVER
                ? Machine.NEVER
                : (expiryStartsAfter + retentionMillis) / 1000 * 1000 + 1000;
    }

    /** Reads for one shard at most, and lets commands in before the next, since they wait while a timer runs. */
    public void sweep(Turn turn, long horizon) {
        if (due.isEmpty()) {
            shards.all().stream()
                    .filter(shard -> shard.expiryStartsAfter() < horizon)
                    .forEach(due::add);
        }
        boolean read = false;
        for (int left = SHARDS_PER_TURN; left > 0 && !read && !due.isEmpty(); left--) {
            read = due.element().log.straddles(horizon);
            shards.expire(turn, due.element(), horizon);
            onTrimmed.accept(due.remove());
        }
        resumeAt = turn.now() + 1;
        if (due.isEmpty()) {
            survey();
        }
    }
}
