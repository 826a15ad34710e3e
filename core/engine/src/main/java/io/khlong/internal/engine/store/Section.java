package io.khlong.internal.engine.store;

import java.util.List;

/**
 * One partition's part of a commit: applied in order, all or nothing, and only while its epoch is the newest.
 *
 * @param prepared whether {@link Store#prepare} has put the writes in their stored form
 */
public record Section(int partition, long epoch, List<Write> writes, boolean prepared) {
    public Section(int partition, long epoch, List<Write> writes) {
        this(partition, epoch, writes, false);
    }
}
