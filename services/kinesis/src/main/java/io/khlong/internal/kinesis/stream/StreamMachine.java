package io.khlong.internal.kinesis.stream;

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
import io.khlong.internal.kinesis.record.KinesisError;
import io.khlong.internal.kinesis.record.RecordHandover;
import io.khlong.internal.kit.ResourceMachine;
import io.khlong.internal.kit.access.Claim;
import io.khlong.internal.kit.access.Protected;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One stream name, and the stream that has it now, if any. */
public final class StreamMachine extends ResourceMachine<DataStream>
        implements Protected, Receiver, Resettable, Storing {
    final boolean enforceQuotas;
    public final StreamAccess access;

    StreamMachine(Address address, Cache cache, Streams kind) {
        super(address, cache);
        this.enforceQuotas = kind.enforceQuotas();
        this.access = new StreamAccess(address, kind.enforcePolicies());
    }

    @Override
    public void restore(byte[] root, StoreReader store) {
        resource = DataStream.restore(this, root, store);
    }

    @Override
    protected RuntimeException notFound() {
        return Streams.notFound(address);
    }

    /** The stream, to be read or written. */
    DataStream serving() {
        if (resource().status() == Status.CREATING || resource().status() == Status.DELETING) {
            throw Streams.notFound(address);
        }
        return resource();
    }

    /** The stream, for a call that names only one of its queues. */
    DataStream ownerOf(String queueId) {
        if (resource == null) {
            throw StreamQueueArn.of(address, queueId).notFound();
        }
        return resource;
    }

    /** The stream, to be changed. */
    DataStream active() {
        Status status = resource().status();
        if (status != Status.ACTIVE) {
            throw KinesisError.RESOURCE_IN_USE.because(
                    "Stream " + Streams.label(address) + " not ACTIVE, instead in state " + status);
        }
        return resource();
    }

    void create(Turn turn, StreamSettings settings, Attachments attachments, int shardCount) {
        if (resource != null) {
            throw KinesisError.RESOURCE_IN_USE.because("Stream " + Streams.label(address) + " already exists.");
        }
        resource = DataStream.create(this, turn, settings, attachments, shardCount);
    }

    void delete(Turn turn) {
        DataStream deleted = resource();
        deleted.wakeAllReaders();
        if (enforceQuotas && deleted.status() != Status.DELETING) {
            deleted.begin(turn, Status.DELETING);
        } else {
            resource = null;
            deleted.destroy(turn);
        }
    }

    @Override
    public void onTimer(Turn turn) {
        if (resource().isGoneAt(turn.now())) {
            delete(turn);
        } else {
            resource().onTimer(turn);
        }
    }

    @Override
    public void reset(Turn turn) {
        resource().wakeAllReaders();
        resource().destroy(turn);
        resource = null;
    }

    @Override
    public void admit(Claim claim) {
        access.admit(claim, resource);
    }

    @Override
    public long residentBytes() {
        return BASE_BYTES + (resource == null ? 0 : resource.residentBytes());
    }

    @Override
    public @Nullable Inbox inbox() {
        return resource == null || resource.status() == Status.DELETING ? null : resource.inbox;
    }

    /** No quota applies, since the sender could not try again without breaking its order. */
    @Override
    public Map<Integer, Refusal> accept(Turn turn, Origin sender, List<byte[]> payloads) {
        DataStream stream = resource();
        String denial = access.refusalOf(sender, "kinesis:PutRecord", stream, turn.now());
        Map<Integer, Refusal> refusals = new HashMap<>();
        for (int i = 0; i < payloads.size(); i++) {
            RecordHandover record = RecordHandover.decode(payloads.get(i));
            Put.Entry entry = Put.Entry.of(record.partitionKey(), null, record.data());
            if (denial != null) {
                refusals.put(i, new Refusal(Refusal.Cause.DENIED, denial));
            } else if (entry.size() > stream.settings.maxRecordKiB() * 1024) {
                refusals.put(
                        i,
                        new Refusal(
                                Refusal.Cause.TOO_LARGE,
                                "The stream takes records of up to " + stream.settings.maxRecordKiB() + " KiB."));
            } else {
                Put.append(stream, entry, turn.now(), false);
            }
        }
        stream.appended(turn);
        return refusals;
    }

    @Override
    public long storedBytes() {
        return resource == null ? 0 : resource.shards.storedBytes();
    }

    @Override
    public long nextChangeAt() {
        return resource != null && resource.isChanging() ? nextTimerAt() : NEVER;
    }
}
