package io.khlong.internal.triggers.trigger;

import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.StatePart;
import io.khlong.internal.engine.machine.StateParts;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.engine.machine.WaitList;
import io.khlong.internal.engine.machine.Writes;
import io.khlong.internal.engine.store.Key;
import io.khlong.internal.engine.store.Keyspace;
import io.khlong.internal.engine.store.StoreReader;
import io.khlong.internal.triggers.settings.TriggerSettings;

/** One trigger, from its creation until its last call has ended. */
final class Trigger implements StatePart {
    final Address address;
    final TriggerDriver driver;
    final Answers answers;
    final Key space;
    final TriggerActivity activity;
    final SkippedRanges skipped;
    final Dispatcher dispatcher;
    final WaitList lagReaders = new WaitList();

    TriggerDefinition definition;
    TriggerSettings settings;
    boolean deleted;

    private final StateParts parts;

    Trigger(TriggerMachine machine, TriggerDefinition definition) {
        this.address = machine.address;
        this.driver = machine.kind.driver();
        this.answers = machine.answers;
        this.definition = definition;
        this.settings = TriggerSettings.of(definition.document());
        this.space = Keyspace.resource(definition.id());
        this.activity = new TriggerActivity(address);
        this.skipped = new SkippedRanges(address, definition.id(), space, machine.cache);
        this.dispatcher = settings.stream() == null ? new QueueDispatcher(this) : new StreamDispatcher(this);
        this.parts = new StateParts(skipped, dispatcher);
    }

    static long bytesOf(TriggerDefinition definition, TriggerSettings settings) {
        return definition.footprint() + settings.filter().heapBytes();
    }

    long residentBytes() {
        return bytesOf(definition, settings) + dispatcher.residentBytes() + skipped.outbox.residentBytes();
    }

    void redefine(Turn turn, TriggerDefinition changed, TriggerSettings meaning) {
        boolean retagged = changed.document().equals(definition.document());
        definition = changed;
        settings = meaning;
        if (!retagged) {
            dispatcher.restart(turn);
        }
    }

    void destroy(Turn turn) {
        deleted = true;
        dispatcher.advance(turn);
        skipped.outbox.release();
        lagReaders.wakeAll();
        turn.deletePrefix(space);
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
