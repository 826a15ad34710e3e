package io.khlong.internal.kinesis.stream;

import io.khlong.internal.engine.machine.Cache;
import io.khlong.internal.engine.machine.Machine;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.engine.machine.Writes;
import io.khlong.internal.engine.store.Key;
import io.khlong.internal.engine.store.Keyspace;
import io.khlong.internal.engine.store.StoreReader;
import io.khlong.internal.kinesis.queue.QueueDelivery;
import io.khlong.internal.kinesis.shard.Shard;
import io.khlong.internal.kit.NameIndex;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The queues of one stream. They are part of its machine, so they read its records in place and share its commits. */
final class StreamQueues {
    static final long BYTES_PER_SHARD = 64;

    private static final long QUEUE_BYTES = 12_000;

    private static final int TIMER_STEPS_PER_TURN = 64;

    private final DataStream stream;
    private final Cache cache;
    private final Key definitionSpace;
    private final Map<String, StreamQueue> byId = new LinkedHashMap<>();
    private final Set<StreamQueue> unsaved = new LinkedHashSet<>();

    /** The shards that every queue knows to have unread records, so that a put need not tell them again. */
    private final Set<Shard> announced = new HashSet<>();

    /** Never later than the truth. */
    private long dueAt = Machine.NEVER;

    private long attachmentBytes;

    /** A creation may finish only while this is what it began with. It is not stored, and zero matches none. */
    long creationEpoch;

    StreamQueues(DataStream stream, Cache cache) {
        this.stream = stream;
        this.cache = cache;
        this.definitionSpace = Keyspace.resource(stream.id).tag('q');
    }

    void restore(StoreReader store) {
        store.forEach(definitionSpace, row -> install(StreamQueueDefinition.decode(row.value()), store));
        reschedule();
    }

    int count() {
        return byId.size();
    }

    Collection<StreamQueue> all() {
        return Collections.unmodifiableCollection(byId.values());
    }

    /** Without their part of each shard's bytes. */
    long residentBytes() {
        return byId.size() * QUEUE_BYTES + attachmentBytes;
    }

    long bytesOfNewQueue() {
        return QUEUE_BYTES + stream.shards.count() * BYTES_PER_SHARD;
    }

    @Nullable
    StreamQueue find(String id) {
        return byId.get(id);
    }

    StreamQueue get(String id) {
        StreamQueue queue = byId.get(id);
        if (queue == null) {
            throw StreamQueueArn.of(stream.address, id).notFound();
        }
        return queue;
    }

    /** The queue, for a turn that may change its delivery. The turn ends with {@link #served}. */
    StreamQueue serving(String id) {
        StreamQueue queue = get(id);
        if (queue.definition.status() == Status.CREATING || queue.definition.status() == Status.DELETING) {
            throw StreamQueueArn.of(stream.address, id).notFound();
        }
        unsaved.add(queue);
        return queue;
    }

    void served(StreamQueue queue) {
        queue.delivery.wakePolls();
        schedule(queue);
    }

    StreamQueue add(Turn turn, StreamQueueDefinition definition) {
        StreamQueue queue = install(definition, null);
        if (definition.startType() == StartAt.Type.LATEST) {
            queue.delivery.startAtEnds();
        }
        unsaved.add(queue);
        begin(turn, queue, definition, Status.CREATING);
        return queue;
    }

    /** Stores a change, which takes effect at once. With quotas, the queue then shows a passing status. */
    void begin(Turn turn, StreamQueue queue, StreamQueueDefinition changed, Status passing) {
        redefine(
                turn,
                queue,
                stream.enforceQuotas ? changed.withStatus(passing, turn.now() + Status.TRANSITION_MILLIS) : changed);
    }

    void redefine(Writes writes, StreamQueue queue, StreamQueueDefinition changed) {
        attachmentBytes += changed.attachments().footprint()
                - queue.definition.attachments().footprint();
        queue.definition = changed;
        schedule(queue);
        StreamQueueListing listing = listingOf(changed);
        writes.put(definitionSpace.text(changed.id()), changed.encode());
        writes.put(StreamQueueArn.of(stream.address, changed.id()).rowKey(), listing.encode());
        listings().put(writes, listing.rowName(), listing.encode());
    }

    void remove(Writes writes, StreamQueue queue) {
        String id = queue.definition.id();
        byId.remove(id);
        unsaved.remove(queue);
        announced.clear();
        attachmentBytes -= queue.definition.attachments().footprint();
        queue.delivery.release();
        writes.deletePrefix(spaceOf(id));
        writes.delete(definitionSpace.text(id));
        writes.delete(StreamQueueArn.of(stream.address, id).rowKey());
        listings().remove(writes, listingOf(queue.definition).rowName());
    }

    void removeAll(Writes writes) {
        List.copyOf(byId.values()).forEach(queue -> remove(writes, queue));
    }

    /** The shard has a new record. */
    void arrived(Shard shard) {
        if (!byId.isEmpty() && announced.add(shard)) {
            byId.values().forEach(queue -> queue.delivery.arrived(shard));
        }
    }

    void trimmed(Shard shard) {
        byId.values().forEach(queue -> queue.delivery.trimmed(shard));
        unsaved.addAll(byId.values());
    }

    long dueAt() {
        return dueAt;
    }

    void reschedule() {
        dueAt = Machine.NEVER;
        byId.values().forEach(this::schedule);
    }

    void onTimer(Turn turn) {
        long retentionMillis = stream.settings.retentionMillis();
        // First, because these steps read. Each is right on its own, and is no longer due if the turn runs again.
        int steps = 0;
        for (StreamQueue queue : byId.values()) {
            if (queue.delivery.nextTimerAt(retentionMillis) <= turn.now() && steps++ < TIMER_STEPS_PER_TURN) {
                unsaved.add(queue);
                queue.delivery.onTimer(turn, retentionMillis);
            }
        }
        for (StreamQueue queue : byId.values().stream()
                .filter(each -> each.definition.statusEndsAt() <= turn.now())
                .toList()) {
            if (queue.definition.status() == Status.DELETING) {
                remove(turn, queue);
            } else {
                redefine(turn, queue, queue.definition.withStatus(Status.ACTIVE, Machine.NEVER));
            }
        }
        reschedule();
    }

    void save(Writes writes) {
        if (!unsaved.isEmpty()) {
            unsaved.forEach(queue -> queue.delivery.save(writes));
            unsaved.clear();
        }
    }

    private StreamQueue install(StreamQueueDefinition definition, @Nullable StoreReader store) {
        StreamQueue queue = new StreamQueue(
                definition,
                new QueueDelivery(
                        spaceOf(definition.id()),
                        cache,
                        stream.shards,
                        definition.startTime(),
                        announced::remove,
                        store));
        byId.put(definition.id(), queue);
        attachmentBytes += definition.attachments().footprint();
        return queue;
    }

    void schedule(StreamQueue queue) {
        long delivery = queue.delivery.nextTimerAt(stream.settings.retentionMillis());
        dueAt = Math.min(dueAt, Math.min(delivery, queue.definition.statusEndsAt()));
    }

    private Key spaceOf(String id) {
        return Keyspace.resource(stream.id).tag('u').text(id);
    }

    private NameIndex listings() {
        return StreamQueueListing.all(stream.address.account(), stream.address.region());
    }

    private StreamQueueListing listingOf(StreamQueueDefinition queue) {
        return new StreamQueueListing(
                queue.id(), queue.name(), queue.status(), queue.createdAt(), stream.address.name(), stream.createdAt);
    }
}
