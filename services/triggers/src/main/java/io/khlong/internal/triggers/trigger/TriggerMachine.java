package io.khlong.internal.triggers.trigger;

import static java.util.Objects.requireNonNull;

import io.khlong.internal.engine.handoff.Outbox;
import io.khlong.internal.engine.handoff.Sender;
import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Cache;
import io.khlong.internal.engine.machine.Resettable;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.engine.store.StoreReader;
import io.khlong.internal.kinesis.source.ShardSource;
import io.khlong.internal.kit.ResourceMachine;
import io.khlong.internal.kit.Tags;
import io.khlong.internal.triggers.settings.TriggerError;
import io.khlong.internal.triggers.settings.TriggerSettings;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One UUID, and the trigger that has it now, if any. */
public final class TriggerMachine extends ResourceMachine<Trigger> implements Sender, Resettable {
    private static final long TRIGGER_BYTES = 3_000;

    final Triggers kind;
    final Answers answers = new Answers();

    /** Deleted triggers whose last calls are still open. Those keep their memory, and their messages are still deleted. */
    private final List<Trigger> leaving = new ArrayList<>(0);

    TriggerMachine(Address address, Cache cache, Triggers kind) {
        super(address, cache);
        this.kind = kind;
    }

    @Override
    public void restore(byte[] root, StoreReader store) {
        resource = new Trigger(this, TriggerDefinition.decode(root));
        resource.restore(store);
    }

    @Override
    protected RuntimeException notFound() {
        return Triggers.notFound();
    }

    void create(Turn turn, String document, Tags tags, ShardSource.@Nullable Changes latest) {
        if (resource != null) {
            throw TriggerError.CONFLICT.because("The event source mapping " + address.name() + " already exists.");
        }
        Trigger trigger = new Trigger(this, new TriggerDefinition(turn.newId(), document, turn.now(), tags));
        if (trigger.dispatcher instanceof StreamDispatcher stream) {
            stream.begin(requireNonNull(latest));
        }
        turn.reserveResident(BASE_BYTES + TRIGGER_BYTES + trigger.residentBytes());
        resource = trigger;
        store(turn, trigger);
    }

    void redefine(Turn turn, TriggerDefinition definition) {
        Trigger trigger = resource();
        TriggerSettings settings = TriggerSettings.of(definition.document());
        turn.reserveResident(
                Trigger.bytesOf(definition, settings) - Trigger.bytesOf(trigger.definition, trigger.settings));
        Triggers.between(address, trigger.settings).remove(turn, address.name());
        trigger.redefine(turn, definition, settings);
        store(turn, trigger);
    }

    private void store(Turn turn, Trigger trigger) {
        Triggers.list(turn, address, trigger.settings);
        turn.put(address.rootKey(), trigger.definition.encode());
    }

    void delete(Turn turn) {
        Trigger trigger = resource();
        resource = null;
        trigger.destroy(turn);
        kind.unlist(address, turn);
        Triggers.between(address, trigger.settings).remove(turn, address.name());
        turn.delete(address.rootKey());
        leaving.add(trigger);
        forgetTheFinished();
    }

    void answer(Turn turn, long id, @Nullable Object reply) {
        answers.deliver(turn, id, reply);
        forgetTheFinished();
    }

    private void forgetTheFinished() {
        leaving.removeIf(trigger -> trigger.dispatcher.memory.openBatches() == 0);
    }

    @Override
    public void onTimer(Turn turn) {
        resource().onTimer(turn);
    }

    @Override
    public void reset(Turn turn) {
        if (resource != null) {
            delete(turn);
        }
        leaving.forEach(trigger -> trigger.dispatcher.abandon());
        leaving.clear();
        answers.forgetAll();
    }

    @Override
    public boolean isVacant() {
        return resource == null && leaving.isEmpty();
    }

    @Override
    public long residentBytes() {
        return BASE_BYTES + (resource == null ? 0 : TRIGGER_BYTES + resource.residentBytes());
    }

    @Override
    public @Nullable Outbox outbox() {
        return resource == null ? null : resource.skipped.outbox;
    }

    @Override
    public void settled(Turn turn, Address receiver, List<Settlement> settlements) {
        resource().skipped.settled(turn, settlements);
    }
}
