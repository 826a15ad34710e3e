package io.khlong.internal.buckets.bucket;

import io.khlong.internal.buckets.object.Blob;
import io.khlong.internal.buckets.object.WriteCondition;
import io.khlong.internal.engine.machine.Command;
import io.khlong.internal.engine.machine.Done;
import io.khlong.internal.engine.machine.Turn;

/** The commands with which a request writes or reads data that is longer than a chunk. */
public final class BlobCommands {
    private BlobCommands() {}

    /** Begins an object's data. Its condition is checked now too, so that a doomed upload is not sent. */
    public record Stage(String key, WriteCondition condition) implements Command<BucketMachine, Blob> {
        @Override
        public Blob run(BucketMachine machine, Turn turn) {
            StoredBucket bucket = machine.resource();
            turn.requireSpace();
            if (!condition.isNone()) {
                condition.check(key, bucket.rows.get(turn, key));
            }
            return bucket.leases.stage(turn, new Blob(turn.newId(), 0));
        }
    }

    public record Write(Blob blob, long index, byte[] chunk) implements Command<BucketMachine, Done> {
        @Override
        public Done run(BucketMachine machine, Turn turn) {
            turn.requireSpace();
            machine.resource().leases.write(turn, blob, index, chunk);
            return Done.DONE;
        }
    }

    public record Renew(Blob blob) implements Command<BucketMachine, Done> {
        @Override
        public Done run(BucketMachine machine, Turn turn) {
            machine.resource().leases.renew(turn, blob);
            return Done.DONE;
        }
    }

    /** Ends a read, or a write that has failed. If that write has become an object after all, nothing is freed. */
    public record Release(Blob blob) implements Command<BucketMachine, Done> {
        @Override
        public Done run(BucketMachine machine, Turn turn) {
            machine.resource().leases.release(turn, blob);
            return Done.DONE;
        }
    }
}
