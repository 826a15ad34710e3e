package io.khlong.internal.engine.runtime;

import io.khlong.internal.engine.machine.Cache;
import io.khlong.internal.engine.store.CommitOutcome;
import io.khlong.internal.engine.store.Section;
import io.khlong.internal.engine.store.StoreException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A loop's commit pipeline: one commit syncs while the next one fills, and replies leave when theirs is durable. */
final class GroupCommit {
    private static final long REPLY_BYTES_PER_COMMIT = 16 << 20;

    private final Loop loop;
    private final Committer committer;
    private final UnaryOperator<Section> prepare;
    private final Cache cache;
    private final BiConsumer<Partition, Throwable> onDoubt;
    private List<PartitionCommit> filling = new ArrayList<>();
    private List<PartitionCommit.Listener> barriers = new ArrayList<>();
    private List<Runnable> awaitingSeal = new ArrayList<>();
    private boolean busy;
    private long replyBytes;

    GroupCommit(
            Loop loop,
            Committer committer,
            UnaryOperator<Section> prepare,
            Cache cache,
            BiConsumer<Partition, Throwable> onDoubt) {
        this.loop = loop;
        this.committer = committer;
        this.prepare = prepare;
        this.cache = cache;
        this.onDoubt = onDoubt;
    }

    void include(PartitionCommit batch) {
        filling.add(batch);
        sealSoon();
    }

    /** Tells the listener when all that the loop has done so far is durable. */
    void afterEverything(PartitionCommit.Listener listener) {
        barriers.add(listener);
        sealSoon();
    }

    /** Runs the action once the next commit has been closed, which also shrinks the cache. */
    void afterNextSeal(Runnable action) {
        awaitingSeal.add(action);
        sealSoon();
    }

    boolean isIdle() {
        return filling.isEmpty();
    }

    long replyAllowance() {
        return REPLY_BYTES_PER_COMMIT - replyBytes;
    }

    void replyHolds(long bytes) {
        replyBytes += bytes;
    }

    // As a task, so that every request that the loop has already read joins this commit.
    private void sealSoon() {
        if (!busy) {
            busy = true;
            loop.execute(this::seal);
        }
    }

    private void seal() {
        List<PartitionCommit> batches = filling;
        List<PartitionCommit.Listener> waiting = barriers;
        filling = new ArrayList<>();
        barriers = new ArrayList<>();
        replyBytes = 0;
        List<PartitionCommit> sealed = new ArrayList<>(batches.size());
        List<Section> sections = new ArrayList<>(batches.size());
        for (PartitionCommit batch : batches) {
            Section section = seal(batch);
            if (section != null) {
                sealed.add(batch);
                if (!batch.writes.isEmpty()) {
                    sections.add(section);
                }
            }
        }
        cache.shrinkToCapacity();
        if (!awaitingSeal.isEmpty()) {
            awaitingSeal.forEach(loop::execute);
            awaitingSeal = new ArrayList<>();
        }
        if (sections.isEmpty()) {
            loop.execute(() -> finish(sealed, List.of(), waiting));
        } else {
            committer.commit(sections, outcomes -> loop.execute(() -> finish(sealed, outcomes, waiting)));
        }
    }

    /** Null if the partition has been dropped. */
    private @Nullable Section seal(PartitionCommit batch) {
        if (batch.partition.isDiscarded()) {
            return null;
        }
        try {
            // The lease is checked after the turns have run, because a reply that wrote nothing is not fenced by a
            // commit.
            if (!batch.partition.lease.holds()) {
                throw new StoreException("This node's lease has run out");
            }
            batch.partition.seal(batch);
            return batch.partition.isDiscarded()
                    ? null
                    : prepare.apply(new Section(batch.partition.number, batch.partition.epoch, batch.writes));
        } catch (RuntimeException | Error e) {
            onDoubt.accept(batch.partition, e);
            return null;
        }
    }

    private void finish(
            List<PartitionCommit> batches, List<CommitOutcome> outcomes, List<PartitionCommit.Listener> waiting) {
        List<PartitionCommit> durable = new ArrayList<>(batches.size());
        Iterator<CommitOutcome> next = outcomes.iterator();
        for (PartitionCommit batch : batches) {
            CommitOutcome outcome = batch.writes.isEmpty() ? CommitOutcome.DURABLE : next.next();
            batch.partition.synced();
            if (outcome instanceof CommitOutcome.Durable) {
                durable.add(batch);
            } else {
                onDoubt.accept(batch.partition, causeOf(outcome));
                batch.failed(notConfirmed());
            }
        }
        // The next commit starts first, so that it syncs while these replies are being written.
        busy = !filling.isEmpty() || !barriers.isEmpty() || !awaitingSeal.isEmpty();
        if (busy) {
            seal();
        }
        durable.forEach(PartitionCommit::committed);
        for (PartitionCommit.Listener barrier : waiting) {
            if (durable.size() == batches.size()) {
                barrier.committed();
            } else {
                barrier.failed(notConfirmed());
            }
        }
    }

    private static Throwable causeOf(CommitOutcome outcome) {
        return outcome instanceof CommitOutcome.Unknown unknown
                ? unknown.cause()
                : new StoreException("The partition has been claimed under a newer epoch");
    }

    private static UnavailableException notConfirmed() {
        return new UnavailableException("The store did not confirm the write. Please retry.");
    }
}
