package io.khlong.internal.firehose.stream;

import io.khlong.internal.engine.codec.Decoder;
import io.khlong.internal.engine.codec.Encoder;
import io.khlong.internal.engine.handoff.Inbox;
import io.khlong.internal.engine.handoff.Origin;
import io.khlong.internal.engine.handoff.Receiver;
import io.khlong.internal.engine.handoff.Refusal;
import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Cache;
import io.khlong.internal.engine.machine.Resettable;
import io.khlong.internal.engine.machine.Storing;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.engine.store.StoreReader;
import io.khlong.internal.kit.ResourceMachine;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One delivery stream name, and the stream that has it now, if any. */
public final class DeliveryStreamMachine extends ResourceMachine<DeliveryStream>
        implements Receiver, Resettable, Storing {
    /** How long a stream is being created or deleted, while quotas are enforced. */
    private static final long TRANSITION_MILLIS = 500;

    private static final int VERSION = 1;
    private static final long STREAM_BYTES = 4_000;

    public enum Status {
        CREATING,
        ACTIVE,
        DELETING
    }

    final DeliveryStreams kind;

    DeliveryStreamMachine(Address address, Cache cache, DeliveryStreams kind) {
        super(address, cache);
        this.kind = kind;
    }

    @Override
    public void restore(byte[] root, StoreReader store) {
        resource = new DeliveryStream(this, Definition.decode(new Decoder(root, VERSION)));
        resource.restore(store);
    }

    @Override
    protected RuntimeException notFound() {
        return FirehoseError.notFound(address);
    }

    /** {@code otherwise} is the error while the stream is being created or deleted. */
    DeliveryStream activeStream(Turn turn, FirehoseError otherwise) {
        Status status = status(turn);
        if (status != Status.ACTIVE) {
            throw otherwise.because(FirehoseError.nameOf(address) + " is " + status + ", not ACTIVE.");
        }
        return resource();
    }

    Status status(Turn turn) {
        Definition definition = resource().definition;
        if (definition.goneAt() != NEVER) {
            return Status.DELETING;
        }
        boolean isNew = turn.now() < definition.createdAt() + TRANSITION_MILLIS;
        return kind.enforceQuotas() && isNew ? Status.CREATING : Status.ACTIVE;
    }

    DeliveryStream create(Turn turn, Definition definition) {
        if (resource != null) {
            throw FirehoseError.RESOURCE_IN_USE.because(
                    "Firehose " + address.name() + " under accountId " + address.account() + " already exists");
        }
        turn.reserveResident(BASE_BYTES + STREAM_BYTES + definition.footprint());
        resource = new DeliveryStream(this, definition);
        DeliveryStreams.list(turn, address, definition.source());
        redefine(turn, definition);
        return resource();
    }

    void redefine(Turn turn, Definition definition) {
        turn.reserveResident(definition.footprint() - resource().definition.footprint());
        resource().definition = definition;
        Encoder root = new Encoder(VERSION);
        definition.encode(root);
        turn.put(address.rootKey(), root.toBytes());
    }

    void delete(Turn turn) {
        if (!kind.enforceQuotas()) {
            remove(turn);
        } else if (status(turn) != Status.DELETING) {
            Definition definition = activeStream(turn, FirehoseError.RESOURCE_IN_USE).definition;
            redefine(turn, definition.goingAt(turn.now() + TRANSITION_MILLIS));
        }
    }

    private void remove(Turn turn) {
        resource().destroy(turn);
        resource = null;
        DeliveryStreams.all(address.account(), address.region()).remove(turn, address.name());
        turn.delete(address.rootKey());
    }

    @Override
    public long nextTimerAt() {
        return resource == null ? NEVER : Math.min(resource.nextTimerAt(), resource.definition.goneAt());
    }

    @Override
    public void onTimer(Turn turn) {
        if (resource().definition.goneAt() <= turn.now()) {
            remove(turn);
        } else {
            resource().onTimer(turn);
        }
    }

    @Override
    public void reset(Turn turn) {
        remove(turn);
    }

    @Override
    public long residentBytes() {
        return BASE_BYTES
                + (resource == null ? 0 : STREAM_BYTES + resource.definition.footprint() + resource.residentBytes());
    }

    @Override
    public @Nullable Inbox inbox() {
        return resource == null || resource.definition.goneAt() != NEVER ? null : resource.inbox;
    }

    @Override
    public Map<Integer, Refusal> accept(Turn turn, Origin sender, List<byte[]> payloads) {
        Map<Integer, Refusal> refusals = new HashMap<>();
        for (int i = 0; i < payloads.size(); i++) {
            byte[] data = payloads.get(i);
            if (!resource().takesPuts()) {
                refusals.put(
                        i, new Refusal(Refusal.Cause.INVALID, "The delivery stream's source is a Kinesis stream."));
            } else if (data.length > BufferedRecord.MAX_PUT_BYTES) {
                refusals.put(i, new Refusal(Refusal.Cause.TOO_LARGE, "A Firehose record can be at most 1,000 KiB."));
            } else {
                resource().buffers.accept(turn, new BufferedRecord(turn.now(), data, null));
            }
        }
        return refusals;
    }

    @Override
    public long storedBytes() {
        return resource == null ? 0 : resource.buffers.bytes();
    }
}
