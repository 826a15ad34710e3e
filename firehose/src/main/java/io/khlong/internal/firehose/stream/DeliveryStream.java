package io.khlong.internal.firehose.stream;

import io.khlong.internal.engine.handoff.Inbox;
import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.engine.machine.Writes;
import io.khlong.internal.engine.store.Key;
import io.khlong.internal.engine.store.Keyspace;
import io.khlong.internal.engine.store.StoreReader;

/** A delivery stream that exists: its definition, its source and its buffers. */
final class DeliveryStream {
    final Inbox inbox;
    final Buffers buffers;
    Definition definition;

    private final DeliveryStreamMachine machine;
    private final Key space;

    DeliveryStream(DeliveryStreamMachine machine, Definition definition) {
        this.machine = machine;
        this.definition = definition;
        this.space = Keyspace.resource(definition.id());
        this.inbox = new Inbox(space.tag('i'), machine.cache);
        this.buffers = new Buffers(this, space, machine.cache);
    }

    void restore(StoreReader store) {
        buffers.restore(store);
    }

    Address address() {
        return machine.address;
    }

    boolean takesPuts() {
        return definition.source() instanceof Source.Direct;
    }

    boolean isReadingSourceUpTo(long arrivedBy) {
        return false;
    }

    void dispatch(Turn turn, Attempt attempt) {
        turn.afterCommit(() -> machine.kind.courier().dispatch(attempt));
    }

    long nextTimerAt() {
        return buffers.nextTimerAt();
    }

    void onTimer(Turn turn) {
        buffers.onTimer(turn);
    }

    void save(Writes writes) {
        buffers.save(writes);
    }

    void destroy(Turn turn) {
        buffers.release();
        turn.deletePrefix(space);
    }
}
