package io.khlong.internal.kinesis.stream;

import static java.util.Objects.requireNonNull;

import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Machine;
import io.khlong.internal.engine.machine.Rejection;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.engine.machine.Writes;
import io.khlong.internal.engine.store.Key;
import io.khlong.internal.engine.store.Keyspace;
import io.khlong.internal.engine.store.StoreReader;
import io.khlong.internal.kinesis.record.KinesisError;
import java.util.Collection;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;

/** The consumers that are registered with one stream, each in a row of its own. */
final class Consumers {
    private final Address stream;
    private final Key space;
    private final NavigableMap<String, RegisteredConsumer> byName = new TreeMap<>();
    private long dueAt = Machine.NEVER;
    private long residentBytes;

    Consumers(Address stream, long streamId) {
        this.stream = stream;
        this.space = Keyspace.resource(streamId).tag('c');
    }

    void restore(StoreReader store) {
        store.forEach(space, row -> keep(RegisteredConsumer.decode(row.value())));
    }

    int count() {
        return byName.size();
    }

    long residentBytes() {
        return residentBytes;
    }

    List<String> names() {
        return List.copyOf(byName.keySet());
    }

    boolean has(String name) {
        return byName.containsKey(name);
    }

    boolean hasExactly(ConsumerName name) {
        RegisteredConsumer consumer = byName.get(name.name());
        return consumer != null && consumer.exactName().equals(name);
    }

    Collection<RegisteredConsumer> after(String name) {
        return byName.tailMap(name, false).values();
    }

    RegisteredConsumer get(ConsumerName name) {
        RegisteredConsumer consumer = byName.get(name.name());
        if (consumer == null
                || (name.createdSecond() != null && !consumer.exactName().equals(name))) {
            throw notFound(name);
        }
        return consumer;
    }

    Rejection notFound(ConsumerName name) {
        return KinesisError.RESOURCE_NOT_FOUND.because(
                "Consumer " + name.name() + " of stream " + Streams.label(stream) + " not found.");
    }

    void put(Writes writes, RegisteredConsumer consumer) {
        keep(consumer);
        writes.put(space.text(consumer.name()), consumer.encode());
    }

    void remove(Writes writes, String name) {
        residentBytes -= requireNonNull(byName.remove(name)).footprint();
        writes.delete(space.text(name));
    }

    long dueAt() {
        return dueAt;
    }

    void onTimer(Turn turn) {
        if (dueAt > turn.now()) {
            return;
        }
        dueAt = Machine.NEVER;
        for (RegisteredConsumer consumer : List.copyOf(byName.values())) {
            if (consumer.statusEndsAt() > turn.now()) {
                keep(consumer);
            } else if (consumer.status() == Status.DELETING) {
                remove(turn, consumer.name());
            } else {
                put(turn, consumer.withStatus(Status.ACTIVE, Machine.NEVER));
            }
        }
    }

    private void keep(RegisteredConsumer consumer) {
        RegisteredConsumer before = byName.put(consumer.name(), consumer);
        residentBytes += consumer.footprint() - (before == null ? 0 : before.footprint());
        dueAt = Math.min(dueAt, consumer.statusEndsAt());
    }
}
