package io.khlong.internal.engine.store;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An ordered map of bytes with fenced, atomic, durable batches. One thread at a time claims and commits. */
public interface Store extends StoreReader, AutoCloseable {
    int PARTITIONS = 256;

    /** Starts a new epoch for the partition and returns it. No section of an older epoch lands afterwards. */
    long claim(int partition);

    /** As {@link #claim} for each, for a store that can save round trips. */
    default long[] claimAll(int[] partitions) {
        return Arrays.stream(partitions).mapToLong(this::claim).toArray();
    }

    /** Does the part of a section's commit that any thread can do. It is optional, and takes work off the one that commits. */
    default Section prepare(Section section) {
        return section;
    }

    /** Applies the sections under one sync, and returns an outcome for each. It reports failure and never throws. */
    List<CommitOutcome> commit(List<Section> sections);

    /** For a writer that can do nothing about a failure but report it. */
    default void commitOrThrow(Section section) {
        CommitOutcome outcome = commit(List.of(section)).get(0);
        if (outcome instanceof CommitOutcome.Unknown unknown) {
            throw new StoreException(
                    "Cannot write to the store: " + unknown.cause().getMessage(), unknown.cause());
        }
        if (outcome instanceof CommitOutcome.Fenced) {
            throw new StoreException("Another Khlong has claimed the store's partition " + section.partition());
        }
    }

    /** Answers without I/O, so that an event loop may ask. False is certain; true may be wrong. */
    boolean mayContain(Key key);

    /** As of a moment ago, without I/O. Null for a store that cannot tell, such as a database on another machine. */
    default @Nullable Space space() {
        return null;
    }

    /** Whether values are encrypted, so that it is worth keeping users' text out of the keys too. */
    default boolean isSealed() {
        return false;
    }

    @Override
    void close();
}
