package io.khlong.internal.buckets.bucket;

import io.khlong.internal.buckets.object.BucketError;
import io.khlong.internal.buckets.object.StoredObject;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.engine.store.Key;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A bucket's objects by key. A write to a new key, which most are, needs no read from the store. */
final class ObjectRows {
    /** Compared by identity, so that an earlier commit leaves a later change to the same key in place. */
    private static final class Change {
        final @Nullable StoredObject object;

        Change(@Nullable StoredObject object) {
            this.object = object;
        }
    }

    private final Key space;

    /** The store's filter knows only what is committed. */
    private final Map<String, Change> uncommitted = new HashMap<>();

    ObjectRows(Key space) {
        this.space = space;
    }

    @Nullable
    StoredObject get(Turn turn, String key) {
        return getAll(turn, List.of(key)).get(key);
    }

    StoredObject require(Turn turn, String key) {
        StoredObject object = get(turn, key);
        if (object == null) {
            throw BucketError.NO_SUCH_KEY.about("Key", key);
        }
        return object;
    }

    /** Those that exist, in a map that the caller may change. */
    Map<String, StoredObject> getAll(Turn turn, List<String> keys) {
        Map<String, StoredObject> found = new HashMap<>();
        List<Key> unknown = new ArrayList<>(0);
        for (String key : keys) {
            Change change = uncommitted.get(key);
            Key row = space.text(key);
            if (change == null && turn.mayBeCommitted(row)) {
                unknown.add(row);
            } else if (change != null && change.object != null) {
                found.put(key, change.object);
            }
        }
        turn.getAll(unknown)
                .forEach((row, value) -> found.put(row.partsAfter(space).text(), StoredObject.decode(value)));
        return found;
    }

    /** Null deletes it. */
    void put(Turn turn, String key, @Nullable StoredObject object) {
        if (object == null) {
            turn.delete(space.text(key));
        } else {
            turn.put(space.text(key), object.encode());
        }
        Change change = new Change(object);
        uncommitted.put(key, change);
        turn.afterCommit(() -> uncommitted.remove(key, change));
    }
}
