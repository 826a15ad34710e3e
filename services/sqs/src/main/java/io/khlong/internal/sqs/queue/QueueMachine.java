package io.khlong.internal.sqs.queue;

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
import io.khlong.internal.engine.store.StoreReader;
import io.khlong.internal.kit.NameIndex;
import io.khlong.internal.kit.ResourceMachine;
import io.khlong.internal.kit.Tags;
import io.khlong.internal.kit.access.Claim;
import io.khlong.internal.kit.access.Protected;
import io.khlong.internal.sqs.message.SqsError;
import io.khlong.internal.sqs.settings.QueueSettings;
import io.khlong.internal.sqs.settings.RedrivePolicy;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One queue name: the queue that has it now, if any, and the wait before the name can be used again. */
public final class QueueMachine extends ResourceMachine<Queue>
        implements Protected, Sender, Receiver, Resettable, Storing {
    static final long COOL_DOWN_MILLIS = 60_000;

    private static final int VERSION = 1;
    private static final long QUEUE_BYTES = 2_200;

    final boolean enforceQuotas;
    final QueueAccess access;
    private long definitionBytes;

    /** When a deleted queue's name comes free. It is set only while quotas are enforced. */
    private long reservedUntil = NEVER;

    QueueMachine(Address address, Cache cache, Queues kind) {
        super(address, cache);
        this.enforceQuotas = kind.enforceQuotas();
        this.access = new QueueAccess(address, kind.enforcePolicies());
    }

    @Override
    public void restore(byte[] root, StoreReader store) {
        Decoder in = new Decoder(root, VERSION);
        if (in.flag()) {
            resource = Queue.restore(this, QueueDefinition.decode(in), store);
            definitionBytes = resource.definition.footprint();
        } else {
            reservedUntil = in.number();
        }
    }

    @Override
    protected RuntimeException notFound() {
        return SqsError.noSuchQueue();
    }

    void create(Turn turn, QueueSettings settings, Tags tags) {
        if (enforceQuotas && reservedUntil != NEVER) {
            throw SqsError.QUEUE_DELETED_RECENTLY.because(
                    "You must wait 60 seconds after deleting a queue before you can create another with the same name.");
        }
        QueueDefinition definition = new QueueDefinition(turn.newId(), settings, tags, turn.now(), turn.now(), 0);
        definitionBytes = definition.footprint();
        turn.reserveResident(BASE_BYTES + QUEUE_BYTES + definitionBytes);
        reservedUntil = NEVER;
        resource = Queue.create(this, definition);
        Queues.all(address.account(), address.region()).add(turn, address.name());
        redefine(turn, resource.definition);
    }

    /** A larger definition can be refused, so this comes before any other change. */
    void redefine(Turn turn, QueueDefinition definition) {
        Queue current = resource();
        turn.reserveResident(definition.footprint() - definitionBytes);
        definitionBytes = definition.footprint();
        indexAsDeadLetterSource(turn, current.settings(), false);
        current.definition = definition;
        indexAsDeadLetterSource(turn, current.settings(), true);
        Encoder root = new Encoder(VERSION).flag(true);
        definition.encode(root);
        turn.put(address.rootKey(), root.toBytes());
    }

    void delete(Turn turn) {
        Queue deleted = resource();
        resource = null;
        deleted.destroy(turn);
        indexAsDeadLetterSource(turn, deleted.settings(), false);
        Queues.all(address.account(), address.region()).remove(turn, address.name());
        if (enforceQuotas) {
            reservedUntil = turn.now() + COOL_DOWN_MILLIS;
            turn.put(
                    address.rootKey(),
                    new Encoder(VERSION).flag(false).number(reservedUntil).toBytes());
        } else {
            turn.delete(address.rootKey());
        }
    }

    private void indexAsDeadLetterSource(Turn turn, QueueSettings settings, boolean present) {
        RedrivePolicy policy = settings.redrivePolicy();
        if (policy == null) {
            return;
        }
        NameIndex sources = Queues.deadLetterSources(Queues.address(policy.target()));
        if (present) {
            sources.add(turn, address.name());
        } else {
            sources.remove(turn, address.name());
        }
    }

    @Override
    public long nextTimerAt() {
        return resource == null ? reservedUntil : resource.nextTimerAt();
    }

    @Override
    public void onTimer(Turn turn) {
        if (resource == null) {
            reservedUntil = NEVER;
            turn.delete(address.rootKey());
        } else {
            resource.onTimer(turn);
        }
    }

    @Override
    public void reset(Turn turn) {
        if (resource != null) {
            delete(turn);
        }
        reservedUntil = NEVER;
        turn.delete(address.rootKey());
    }

    @Override
    public boolean isVacant() {
        return resource == null && reservedUntil == NEVER;
    }

    @Override
    public long residentBytes() {
        return resource == null
                ? BASE_BYTES
                : BASE_BYTES + QUEUE_BYTES + definitionBytes + resource.outgoing.outbox.residentBytes();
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
        Refusal denial = refusalOf(sender, turn.now());
        if (denial != null) {
            return IntStream.range(0, payloads.size())
                    .boxed()
                    .collect(Collectors.toMap(index -> index, index -> denial));
        }
        return new Intake(resource(), turn).takeOver(sender.address(), payloads);
    }

    @Override
    public void admit(Claim claim) {
        access.admit(claim, resource);
    }

    @Override
    public @Nullable Outbox outbox() {
        return resource == null ? null : resource.outgoing.outbox;
    }

    @Override
    public void settled(Turn turn, Address receiver, List<Settlement> settlements) {
        resource().outgoing.settled(turn, settlements);
    }

    @Override
    public long storedBytes() {
        return resource == null ? 0 : resource.backlog.bytes();
    }
}
