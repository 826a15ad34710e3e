package io.khlong.internal.buckets.bucket;

import io.khlong.internal.buckets.object.BucketError;
import io.khlong.internal.buckets.object.NewContent;
import io.khlong.internal.buckets.object.ObjectMetadata;
import io.khlong.internal.buckets.object.StoredObject;
import io.khlong.internal.buckets.object.StoredPart;
import io.khlong.internal.buckets.object.WriteCondition;
import io.khlong.internal.buckets.settings.ExpiryRule;
import io.khlong.internal.engine.machine.Command;
import io.khlong.internal.engine.machine.Done;
import io.khlong.internal.engine.machine.Rejection;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.engine.runtime.UnavailableException;
import io.khlong.internal.engine.store.StoreReader;
import io.khlong.internal.kit.Digests;
import io.khlong.internal.kit.access.Claim;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The commands on a bucket's objects. */
public final class ObjectCommands {
    private ObjectCommands() {}

    /** An object, and when it expires, if it does. */
    public record Written(StoredObject object, ExpiryRule.@Nullable Due expiry) {
        static Written in(StoredBucket bucket, String key, StoredObject object) {
            return new Written(object, ExpiryRule.of(bucket.settings.expiry(), key, object));
        }
    }

    public record Put(
            String key, NewContent content, ObjectMetadata metadata, WriteCondition condition, EventCause cause)
            implements Command<BucketMachine, Written> {
        @Override
        public Written run(BucketMachine machine, Turn turn) {
            StoredBucket bucket = machine.resource();
            turn.requireSpace();
            StoredObject old = bucket.rows.get(turn, key);
            condition.check(key, old);
            StoredObject object = new StoredObject(
                    bucket.keep(turn, content).content(),
                    content.size(),
                    Digests.hex(content.md5()),
                    StoredBucket.timestamp(turn),
                    bucket.totals.nextSequence(turn.now()),
                    0,
                    content.checksum(),
                    bucket.completed(metadata));
            bucket.put(turn, key, old, object, cause);
            return Written.in(bucket, key, object);
        }
    }

    public record Delete(String key, WriteCondition condition, EventCause cause)
            implements Command<BucketMachine, Done> {
        @Override
        public Done run(BucketMachine machine, Turn turn) {
            StoredBucket bucket = machine.resource();
            StoredObject old = bucket.rows.get(turn, key);
            condition.check(key, old);
            bucket.delete(turn, key, old, cause);
            return Done.DONE;
        }
    }

    /**
     * One of many objects to delete.
     *
     * @param claim null on a server without access keys
     */
    public record Target(
            String key, WriteCondition condition, @Nullable Claim claim) {}

    /** Why one was not deleted. */
    public record Spared(String code, String message) {
        /** A rejection that is not S3's own is a policy's. */
        public static Spared by(Rejection refusal) {
            BucketError.Detailed own = BucketError.in(refusal);
            return new Spared((own == null ? BucketError.ACCESS_DENIED : own.error()).code, refusal.getMessage());
        }
    }

    /** Replies with those that were spared, by their index. */
    public record DeleteAll(List<Target> targets, EventCause cause)
            implements Command<BucketMachine, Map<Integer, Spared>> {
        @Override
        public Map<Integer, Spared> run(BucketMachine machine, Turn turn) {
            StoredBucket bucket = machine.resource();
            Map<String, StoredObject> found =
                    bucket.rows.getAll(turn, targets.stream().map(Target::key).toList());
            Map<Integer, Spared> spared = new HashMap<>();
            for (int i = 0; i < targets.size(); i++) {
                Target target = targets.get(i);
                try {
                    if (target.claim() != null) {
                        machine.admit(target.claim());
                    }
                    target.condition().check(target.key(), found.get(target.key()));
                } catch (Rejection e) {
                    spared.put(i, Spared.by(e));
                    continue;
                }
                bucket.delete(turn, target.key(), found.remove(target.key()), cause);
            }
            return spared;
        }
    }

    public record Retag(String key, Map<String, String> tags, EventCause cause)
            implements Command<BucketMachine, Done> {
        @Override
        public Done run(BucketMachine machine, Turn turn) {
            StoredBucket bucket = machine.resource();
            StoredObject old = bucket.rows.require(turn, key);
            StoredObject object = old.withTags(tags);
            bucket.totals.removeMetadata(key, old.metadata());
            bucket.totals.addMetadata(key, object.metadata());
            bucket.rows.put(turn, key, object);
            bucket.notifier.announce(turn, bucket.settings.events(), cause, key, object, 0);
            return Done.DONE;
        }
    }

    /** An object whose chunks stay until it is {@linkplain BlobCommands.Release released}. */
    public record Opened(BucketPlace place, StoredObject object) {
        /** None if it came whole. There can be megabytes of them, so they are read off the event loops, and not kept. */
        public List<StoredPart> parts(StoreReader store) {
            return object.partCount() == 0
                    ? List.of()
                    : StoredPart.decode(stillThere(store.get(place.layout().chunks(object.blob()))));
        }

        /** For a row of its data, which is gone if its bucket is, or if the reader has lost its lease. */
        public static byte[] stillThere(byte @Nullable [] row) {
            if (row == null) {
                throw new UnavailableException("The object was replaced while it was being read. Please retry.");
            }
            return row;
        }
    }

    public record Open(String key) implements Command<BucketMachine, Opened> {
        @Override
        public Opened run(BucketMachine machine, Turn turn) {
            StoredBucket bucket = machine.resource();
            StoredObject object = bucket.rows.require(turn, key);

            bucket.leases.hold(turn, object.blob());
            return new Opened(bucket.place(), object);
        }
    }
}
