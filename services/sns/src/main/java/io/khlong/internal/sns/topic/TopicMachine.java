package io.khlong.internal.sns.topic;

import static java.util.Objects.requireNonNull;

import io.khlong.internal.engine.codec.Decoder;
import io.khlong.internal.engine.codec.Encoder;
import io.khlong.internal.engine.handoff.Inbox;
import io.khlong.internal.engine.handoff.Origin;
import io.khlong.internal.engine.handoff.Outbox;
import io.khlong.internal.engine.handoff.Receiver;
import io.khlong.internal.engine.handoff.Refusal;
import io.khlong.internal.engine.handoff.Sender;
import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Cache;
import io.khlong.internal.engine.machine.Resettable;
import io.khlong.internal.engine.machine.Storing;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.engine.machine.Writes;
import io.khlong.internal.engine.memory.Footprint;
import io.khlong.internal.engine.store.StoreReader;
import io.khlong.internal.kit.ResourceMachine;
import io.khlong.internal.kit.Tags;
import io.khlong.internal.kit.access.Claim;
import io.khlong.internal.kit.access.Protected;
import io.khlong.internal.sns.delivery.DeliveryFailure;
import io.khlong.internal.sns.delivery.DeliverySuccess;
import io.khlong.internal.sns.message.SnsError;
import io.khlong.internal.sns.settings.TopicSettings;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One topic name: the topic that has it now, if any, and the fan-out queue of what was published under it. The fan-out queue
 * outlives the topic until it has handed everything over.
 */
public final class TopicMachine extends ResourceMachine<Topic>
        implements Protected, Sender, Receiver, DeliveryFailure.Keeper, Resettable, Storing {
    private static final int VERSION = 1;
    private static final long TOPIC_BYTES = 3_000;

    final Topics kind;
    final TopicAccess access;
    private @Nullable FanoutQueue fanoutQueue;
    private long definitionBytes;

    TopicMachine(Address address, Cache cache, Topics kind) {
        super(address, cache);
        this.kind = kind;
        this.access = new TopicAccess(address.account(), kind.enforcePolicies());
    }

    @Override
    public void restore(byte[] root, StoreReader store) {
        Decoder in = new Decoder(root, VERSION);
        fanoutQueue = new FanoutQueue(address, in.fixed(), cache, kind.signer(), store);
        if (in.flag()) {
            long id = in.fixed();
            TopicSettings settings = new TopicSettings(Topics.arn(address), in.textMap());
            resource = new Topic(this, fanoutQueue, id, settings, Tags.decode(in));
            definitionBytes = footprintOf(settings, resource.tags);
            resource.restore(store);
        }
    }

    @Override
    protected RuntimeException notFound() {
        return SnsError.notFound("Topic");
    }

    @Nullable
    FanoutQueue fanoutIfAny() {
        return fanoutQueue;
    }

    /** Claims the memory for a new definition, or refuses it. It comes before any change. */
    void reserveFor(Turn turn, TopicSettings settings, Tags tags) {
        long bytes = footprintOf(settings, tags);
        turn.reserveResident(resource == null ? BASE_BYTES + TOPIC_BYTES + bytes : bytes - definitionBytes);
        definitionBytes = bytes;
    }

    private static long footprintOf(TopicSettings settings, Tags tags) {
        return Footprint.of(settings.values()) + tags.footprint();
    }

    void create(Turn turn, TopicSettings settings, Tags tags) {
        reserveFor(turn, settings, tags);
        if (fanoutQueue == null) {
            fanoutQueue = new FanoutQueue(address, turn.newId(), cache, kind.signer(), null);
        }
        fanoutQueue.history.clear();
        resource = new Topic(this, fanoutQueue, turn.newId(), settings, tags);
        resource.archive.configure(turn, settings.archiveMillis());
        Topics.all(address.account(), address.region()).add(turn, address.name());
        saveRoot(turn);
    }

    void delete(Turn turn) {
        resource().destroy(turn);
        resource = null;
        Topics.all(address.account(), address.region()).remove(turn, address.name());
        saveRoot(turn);
    }

    void saveRoot(Writes writes) {
        Encoder out = new Encoder(VERSION).fixed(requireNonNull(fanoutQueue).id).flag(resource != null);
        if (resource != null) {
            resource.tags.encode(out.fixed(resource.id).textMap(resource.settings.values()));
        }
        writes.put(address.rootKey(), out.toBytes());
    }

    @Override
    public void save(Writes writes) {
        super.save(writes);
        if (fanoutQueue != null) {
            fanoutQueue.save(writes);
        }
    }

    @Override
    public long nextTimerAt() {
        if (fanoutQueue == null) {
            return NEVER;
        }
        if (resource == null) {
            return fanoutQueue.isEmpty() ? 0 : fanoutQueue.nextTimerAt();
        }
        return Math.min(fanoutQueue.nextTimerAt(), resource.nextTimerAt());
    }

    @Override
    public void onTimer(Turn turn) {
        FanoutQueue current = requireNonNull(fanoutQueue);
        if (current.nextTimerAt() <= turn.now()) {
            current.onTimer(turn);
        } else if (resource != null) {
            resource.onTimer(turn);
        } else if (current.isEmpty()) {
            removeFanout(turn);
        }
    }

    private void removeFanout(Turn turn) {
        requireNonNull(fanoutQueue).destroy(turn);
        fanoutQueue = null;
        turn.delete(address.rootKey());
    }

    @Override
    public void reset(Turn turn) {
        if (resource != null) {
            delete(turn);
        }
        removeFanout(turn);
    }

    @Override
    public void admit(Claim claim) {
        access.admit(claim, resource);
    }

    @Override
    public boolean isVacant() {
        return fanoutQueue == null;
    }

    @Override
    public long residentBytes() {
        return BASE_BYTES
                + TOPIC_BYTES
                + (resource == null ? 0 : definitionBytes + resource.subscriptions.residentBytes())
                + (fanoutQueue == null ? 0 : fanoutQueue.handoffs.outbox.residentBytes());
    }

    @Override
    public @Nullable Inbox inbox() {
        return resource == null ? null : resource.inbox;
    }

    @Override
    public @Nullable Refusal refusalOf(Origin sender, long now) {
        return access.refusalOf(sender, resource(), now);
    }

    @Override
    public Map<Integer, Refusal> accept(Turn turn, Origin sender, List<byte[]> payloads) {
        return Publish.takeOver(resource(), turn, sender, payloads);
    }

    @Override
    public @Nullable Outbox outbox() {
        return fanoutQueue == null ? null : fanoutQueue.handoffs.outbox;
    }

    @Override
    public void settled(Turn turn, Address receiver, List<Settlement> settlements) {
        requireNonNull(fanoutQueue).settled(turn.now(), settlements);
    }

    @Override
    public void keep(DeliverySuccess success) {
        if (fanoutQueue != null) {
            fanoutQueue.history.succeeded(success);
        }
    }

    @Override
    public void keep(DeliveryFailure failure) {
        if (fanoutQueue != null) {
            fanoutQueue.history.failed(failure);
        }
    }

    @Override
    public long storedBytes() {
        return (resource == null ? 0 : resource.archive.bytes()) + (fanoutQueue == null ? 0 : fanoutQueue.logBytes);
    }
}
