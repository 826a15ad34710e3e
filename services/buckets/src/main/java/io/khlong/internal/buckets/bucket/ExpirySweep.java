package io.khlong.internal.buckets.bucket;

import static java.util.Objects.requireNonNullElse;

import io.khlong.internal.buckets.object.StoredObject;
import io.khlong.internal.buckets.object.StoredUpload;
import io.khlong.internal.buckets.settings.ExpiryRule;
import io.khlong.internal.engine.machine.Machine;
import io.khlong.internal.engine.machine.StatePart;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.engine.store.Key;
import io.khlong.internal.engine.store.Scan;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Applies a bucket's lifecycle rules when they change, and then each midnight: first to its uploads, then to its objects. */
final class ExpirySweep implements StatePart {
    private static final int ROWS_PER_TURN = 250;
    private static final int SLICES_BETWEEN_CALLS = 10;
    private static final long BYTES_PER_TURN = 256 << 10;

    private final StoredBucket bucket;
    private boolean uploadsDone;

    /** Null at the start of the uploads or the objects. A sweep that a restart cuts short begins again. */
    private @Nullable Key resumeAt;

    private long startedAt;
    private long slices;
    private long nextSliceAt;

    ExpirySweep(StoredBucket bucket) {
        this.bucket = bucket;
    }

    void beginAgain() {
        bucket.totals.sweepAt = 0;
        uploadsDone = false;
        resumeAt = null;
        nextSliceAt = 0;
    }

    @Override
    public long nextTimerAt() {
        return bucket.settings.expiry().isEmpty() ? Machine.NEVER : Math.max(bucket.totals.sweepAt, nextSliceAt);
    }

    @Override
    public void onTimer(Turn turn) {
        List<ExpiryRule> rules = bucket.settings.expiry();
        Key space = uploadsDone ? bucket.layout.objects() : bucket.layout.uploads();
        Key covered = rules.size() == 1 ? space.textStartingWith(rules.get(0).prefix()) : space;
        Scan slice =
                turn.scan(requireNonNullElse(resumeAt, covered), covered.prefixEnd(), ROWS_PER_TURN, BYTES_PER_TURN);
        if (!uploadsDone && resumeAt == null) {
            startedAt = turn.now();
            slices = 0;
        }
        for (Scan.Row row : slice.rows()) {
            String key = row.key().partsAfter(space).text();
            if (uploadsDone) {
                expire(turn, key, StoredObject.decode(row.value()));
            } else {
                expire(turn, StoredUpload.decode(key, row.value()));
            }
        }
        resumeAt = slice.resumeAt();
        if (resumeAt != null) {
            // Calls wait for the timers that were due when they came, so now and then the next slice is not due yet.
            nextSliceAt = ++slices % SLICES_BETWEEN_CALLS == 0 ? turn.now() + 1 : 0;
            return;
        }
        if (uploadsDone) {
            bucket.totals.sweepAt = ExpiryRule.nextMidnight(startedAt);
        }
        uploadsDone = !uploadsDone;
    }

    private void expire(Turn turn, String key, StoredObject object) {
        if (isDue(turn, ExpiryRule.of(bucket.settings.expiry(), key, object))) {
            bucket.remove(turn, key, object, EventCause.expiry(bucket.machine.kind.baseUrl()));
            bucket.traffic.objectsExpired++;
        }
    }

    private void expire(Turn turn, StoredUpload upload) {
        if (isDue(turn, ExpiryRule.of(bucket.settings.expiry(), upload))) {
            bucket.multiparts.abort(turn, upload);
            bucket.traffic.uploadsExpired++;
        }
    }

    private static boolean isDue(Turn turn, ExpiryRule.@Nullable Due due) {
        return due != null && due.at() <= turn.now();
    }
}
