package io.khlong.internal.buckets.bucket;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.khlong.internal.buckets.object.BucketError;
import io.khlong.internal.buckets.settings.BucketSettings;
import io.khlong.internal.engine.codec.Decoder;
import io.khlong.internal.engine.codec.Encoder;
import io.khlong.internal.engine.handoff.Outbox;
import io.khlong.internal.engine.handoff.Sender;
import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Cache;
import io.khlong.internal.engine.machine.Resettable;
import io.khlong.internal.engine.machine.Storing;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.engine.machine.Writes;
import io.khlong.internal.engine.store.StoreReader;
import io.khlong.internal.kit.ResourceMachine;
import io.khlong.internal.kit.access.Claim;
import io.khlong.internal.kit.access.Protected;
import io.khlong.internal.kit.policy.Policy;
import io.khlong.internal.kit.policy.PolicyCache;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One bucket name: the bucket that has it now, if any, and the notifications of the last one that are still on their way. */
public final class BucketMachine extends ResourceMachine<StoredBucket>
        implements Protected, Sender, Resettable, Storing {
    private static final long BUCKET_BYTES = 2_000;

    final Buckets kind;
    private final PolicyCache policies = new PolicyCache();
    private @Nullable Notifier notifier;

    /** Who last asked for the name, and so is charged for the memory while the bucket is being made. */
    private String creator = "";

    BucketMachine(Address address, Cache cache, Buckets kind) {
        super(address, cache);
        this.kind = kind;
    }

    @Override
    public void restore(byte[] root, StoreReader store) {
        Decoder in = BucketHome.decoderOf(root);
        BucketHome home = BucketHome.decode(in);
        notifier = new Notifier(home, in.fixed(), cache);
        notifier.outbox.restore(store);
        if (in.flag()) {
            resource = new StoredBucket(this, notifier, home, in.fixed(), BucketSettings.decode(in));
            resource.restore(store);
        }
    }

    @Override
    protected RuntimeException notFound() {
        return Buckets.notFound(address.name());
    }

    void create(Turn turn, BucketHome home, BucketSettings settings) {
        if (notifier != null && !notifier.home.isAt(home)) {
            // Another owner's notifications have yet to leave.
            throw BucketError.OPERATION_ABORTED.about();
        }
        creator = home.owner();
        turn.reserveResident(BASE_BYTES + BUCKET_BYTES + settings.footprint());
        if (notifier == null) {
            notifier = new Notifier(home, turn.newId(), cache);
        }
        resource = new StoredBucket(this, notifier, home, turn.newId(), settings);
        Buckets.ALL.put(turn, home.name(), home.encode().toBytes());
        Buckets.in(home.owner(), home.region()).add(turn, home.name());
        saveRoot(turn);
    }

    void delete(Turn turn) {
        StoredBucket deleted = resource();
        resource = null;
        turn.deletePrefix(deleted.layout.space());
        Buckets.ALL.remove(turn, address.name());
        Buckets.in(deleted.home.owner(), deleted.home.region()).remove(turn, address.name());
        saveRoot(turn);
    }

    void saveRoot(Writes writes) {
        Notifier current = requireNonNull(notifier);
        Encoder out = (resource == null ? current.home : resource.home)
                .encode()
                .fixed(current.id)
                .flag(resource != null);
        if (resource != null) {
            resource.settings.encode(out.fixed(resource.id));
        }
        writes.put(address.rootKey(), out.toBytes());
    }

    @Override
    public void save(Writes writes) {
        super.save(writes);
        if (notifier != null) {
            notifier.outbox.save(writes);
        }
    }

    @Override
    public long nextTimerAt() {
        if (notifier == null) {
            return NEVER;
        }
        return resource == null && notifier.outbox.isEmpty()
                ? 0
                : Math.min(notifier.outbox.nextTimerAt(), super.nextTimerAt());
    }

    @Override
    public void onTimer(Turn turn) {
        Outbox outbox = requireNonNull(notifier).outbox;
        if (outbox.nextTimerAt() <= turn.now()) {
            outbox.onTimer(turn);
        } else if (resource != null) {
            resource.onTimer(turn);
        } else if (outbox.isEmpty()) {
            removeNotifier(turn);
        }
    }

    private void removeNotifier(Turn turn) {
        requireNonNull(notifier).destroy(turn);
        notifier = null;
        turn.delete(address.rootKey());
    }

    @Override
    public void reset(Turn turn) {
        if (resource != null) {
            delete(turn);
        }
        removeNotifier(turn);
    }

    /** As on AWS, anyone whose own policy allows the call may learn that a name is free. */
    @Override
    public void admit(Claim claim) {
        if (resource == null) {
            claim.check(requireNonNullElse(claim.attempt().principal().account(), ""), Policy.NONE);
        } else {
            claim.check(
                    resource.home.owner(),
                    policies.of(resource.settings.documents().get(BucketSettings.POLICY)));
        }
    }

    @Override
    public boolean isVacant() {
        return notifier == null;
    }

    @Override
    public long residentBytes() {
        return BASE_BYTES
                + BUCKET_BYTES
                + (resource == null ? 0 : resource.residentBytes())
                + (notifier == null ? 0 : notifier.outbox.residentBytes());
    }

    @Override
    public @Nullable Outbox outbox() {
        return notifier == null ? null : notifier.outbox;
    }

    @Override
    public void settled(Turn turn, Address receiver, List<Settlement> settlements) {
        if (resource != null) {
            settlements.forEach(settlement -> resource.refusedEvents.settle(turn, receiver, settlement));
        }
    }

    @Override
    public long storedBytes() {
        return resource == null
                ? 0
                : resource.totals.bytes + resource.totals.uploadBytes + resource.totals.metadataBytes;
    }

    @Override
    public String ownerAt(Address place) {
        return notifier == null ? creator : notifier.home.owner();
    }
}
