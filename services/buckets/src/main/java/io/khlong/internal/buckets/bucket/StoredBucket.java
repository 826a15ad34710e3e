package io.khlong.internal.buckets.bucket;

import io.khlong.internal.buckets.object.Blob;
import io.khlong.internal.buckets.object.BucketLayout;
import io.khlong.internal.buckets.object.NewContent;
import io.khlong.internal.buckets.object.ObjectMetadata;
import io.khlong.internal.buckets.object.StoredObject;
import io.khlong.internal.buckets.settings.BucketSettings;
import io.khlong.internal.engine.machine.StatePart;
import io.khlong.internal.engine.machine.StateParts;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.engine.machine.Writes;
import io.khlong.internal.engine.store.StoreReader;
import org.jspecify.annotations.Nullable;

/** A bucket that exists. Its objects are in the store alone. */
final class StoredBucket implements StatePart {
    final BucketMachine machine;
    final Notifier notifier;
    final BucketHome home;
    final long id;
    final BucketLayout layout;
    final BucketTotals totals;
    final ObjectRows rows;
    final BlobLeases leases;
    final Multiparts multiparts;
    final RefusedEvents refusedEvents;
    final BucketTraffic traffic = new BucketTraffic();
    BucketSettings settings;

    private final ExpirySweep sweep;
    private final StateParts parts;
    private long settingsBytes;

    StoredBucket(BucketMachine machine, Notifier notifier, BucketHome home, long id, BucketSettings settings) {
        this.machine = machine;
        this.notifier = notifier;
        this.home = home;
        this.id = id;
        this.settings = settings;
        this.settingsBytes = settings.footprint();
        this.layout = BucketLayout.of(id);
        this.totals = new BucketTotals(layout.totals());
        this.rows = new ObjectRows(layout.objects());
        this.leases = new BlobLeases(layout);
        this.multiparts = new Multiparts(this);
        this.refusedEvents = new RefusedEvents(layout.undelivered(), totals, traffic);
        this.sweep = new ExpirySweep(this);
        this.parts = new StateParts(totals, leases, refusedEvents, sweep);
    }

    BucketPlace place() {
        return new BucketPlace(id, home, settings.expiry());
    }

    void configure(Turn turn, BucketSettings changed) {
        turn.reserveResident(changed.footprint() - settingsBytes);
        settingsBytes = changed.footprint();
        if (!changed.expiry().equals(settings.expiry())) {
            sweep.beginAgain();
        }
        settings = changed;
        machine.saveRoot(turn);
    }

    /** Adds the bucket's default encryption. */
    ObjectMetadata completed(ObjectMetadata given) {
        return settings.encryption().isEmpty() || given.headers().containsKey(ObjectMetadata.ENCRYPTION)
                ? given
                : given.withHeaders(settings.encryption());
    }

    /** Writes the last chunk, and returns the blob, which the caller must now refer to. Nothing may be refused after it. */
    Blob keep(Turn turn, NewContent content) {
        Blob staged = content.staged();
        Blob blob = staged == null ? new Blob(turn.newId(), 0) : leases.adopt(turn, staged);
        if (content.lastChunk().length > 0) {
            turn.put(layout.chunk(blob, Blob.chunksIn(content.size()) - 1), content.lastChunk());
        }
        traffic.bytesUploaded += content.size();
        return blob;
    }

    void put(Turn turn, String key, @Nullable StoredObject old, StoredObject object, EventCause cause) {
        if (old != null) {
            forget(turn, key, old);
        }
        rows.put(turn, key, object);
        totals.objects++;
        totals.addMetadata(key, object.metadata());
        totals.bytes += object.size();
        traffic.objectsWritten++;
        notifier.announce(turn, settings.events(), cause, key, object, object.sequence());
    }

    /** For a client. As on AWS, it is announced even if there was no such object. */
    void delete(Turn turn, String key, @Nullable StoredObject old, EventCause cause) {
        traffic.objectsDeleted += old == null ? 0 : 1;
        remove(turn, key, old, cause);
    }

    void remove(Turn turn, String key, @Nullable StoredObject old, EventCause cause) {
        if (old != null) {
            forget(turn, key, old);
            rows.put(turn, key, null);
        }
        notifier.announce(turn, settings.events(), cause, key, null, totals.nextSequence(turn.now()));
    }

    private void forget(Turn turn, String key, StoredObject old) {
        totals.removeMetadata(key, old.metadata());
        leases.discard(turn, old.blob(), old.partCount() == 0 ? Blob.chunksIn(old.size()) : BlobLeases.UNCOUNTED);
        totals.objects--;
        totals.bytes -= old.size();
    }

    /** S3's times have whole seconds. */
    static long timestamp(Turn turn) {
        return turn.now() / 1000 * 1000;
    }

    long residentBytes() {
        return settingsBytes + leases.residentBytes();
    }

    @Override
    public void restore(StoreReader store) {
        parts.restore(store);
    }

    @Override
    public void save(Writes writes) {
        parts.save(writes);
    }

    @Override
    public long nextTimerAt() {
        return parts.nextTimerAt();
    }

    @Override
    public void onTimer(Turn turn) {
        parts.onTimer(turn);
    }
}
