package io.khlong.internal.sqs.queue;

import io.khlong.internal.backlog.Backlog;
import io.khlong.internal.backlog.Slot;
import io.khlong.internal.engine.handoff.Inbox;
import io.khlong.internal.engine.handoff.Origin;
import io.khlong.internal.engine.handoff.Outbox;
import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Cache;
import io.khlong.internal.engine.machine.StatePart;
import io.khlong.internal.engine.machine.StateParts;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.engine.machine.WaitList;
import io.khlong.internal.engine.machine.Writes;
import io.khlong.internal.engine.state.ExpiringMap;
import io.khlong.internal.engine.store.Key;
import io.khlong.internal.engine.store.Keyspace;
import io.khlong.internal.engine.store.StoreReader;
import io.khlong.internal.kit.Deduplication;
import io.khlong.internal.kit.RecentReaders;
import io.khlong.internal.sqs.message.StoredMessage;
import io.khlong.internal.sqs.settings.QueueSettings;
import java.time.Duration;

/** One queue, from its creation to its deletion: the parts that its commands work on. */
final class Queue implements StatePart {
    private static final Duration RECEIVE_ATTEMPT_WINDOW = Duration.ofMinutes(5);

    final Address address;
    final boolean enforceQuotas;
    final ExpiringMap deduplicationWindow;
    final ExpiringMap receiveAttempts;
    final Inbox inbox;
    final OutgoingMoves outgoing;
    final MoveTasks moveTasks;
    final WaitList polls = new WaitList();

    /** Unlike polls, these use nothing up, so all are woken. */
    final WaitList watches = new WaitList();

    final QueueTraffic traffic = new QueueTraffic();
    final RecentReaders receivers;
    QueueDefinition definition;
    Backlog backlog;
    private final FifoQuota quota = new FifoQuota();
    private final Key space;
    private final Cache cache;
    private final StateParts parts;

    private Queue(QueueMachine machine, QueueDefinition definition, Backlog backlog) {
        this.address = machine.address;
        this.enforceQuotas = machine.enforceQuotas;
        this.cache = machine.cache;
        this.receivers = new RecentReaders(cache);
        this.definition = definition;
        this.backlog = backlog;
        this.space = Keyspace.resource(definition.id());
        this.deduplicationWindow = new ExpiringMap(space.tag('d'), cache, Deduplication.WINDOW);
        this.receiveAttempts = new ExpiringMap(space.tag('a'), cache, RECEIVE_ATTEMPT_WINDOW);
        this.inbox = new Inbox(space.tag('i'), cache);
        this.outgoing =
                new OutgoingMoves(this, new Outbox(new Origin(address, null), definition.id(), space.tag('o'), cache));
        this.moveTasks = new MoveTasks(this, space.tag('t'));
        StatePart deadlines = StatePart.timer(() -> this.backlog.nextTimerAt(retentionMillis()), this::onDeadline);
        this.parts = definition.settings().fifo()
                ? new StateParts(deadlines, outgoing.outbox, moveTasks, deduplicationWindow, receiveAttempts)
                : new StateParts(deadlines, outgoing.outbox, moveTasks);
    }

    static Queue create(QueueMachine machine, QueueDefinition definition) {
        boolean fifo = definition.settings().fifo();
        return new Queue(machine, definition, Backlog.empty(backlogSpace(definition), machine.cache, fifo, 0));
    }

    static Queue restore(QueueMachine machine, QueueDefinition definition, StoreReader store) {
        boolean fifo = definition.settings().fifo();
        Queue queue =
                new Queue(machine, definition, Backlog.restore(backlogSpace(definition), machine.cache, fifo, store));
        queue.parts.restore(store);
        return queue;
    }

    private static Key backlogSpace(QueueDefinition definition) {
        return Keyspace.resource(definition.id()).tag('b');
    }

    QueueSettings settings() {
        return definition.settings();
    }

    /** Call it after the turn's last read, so that a turn that is run again is not counted again. */
    void throttle(FifoQuota.Action action, Turn turn) {
        if (enforceQuotas && settings().fifo() && !settings().isHighThroughput()) {
            quota.admit(action, turn.now());
        }
    }

    StoredMessage messageOf(Turn turn, Slot slot) {
        return StoredMessage.decode(backlog.entryOf(turn, slot));
    }

    /** Ends a turn that may have made a message servable. */
    void wakePolls() {
        if (backlog.counts().ready() > 0) {
            polls.wakeInTurn();
            watches.wakeAll();
        }
    }

    /** The inbox stays, or a repeated hand-off would bring a purged message back. So do the sequence numbers. */
    void purge(Turn turn) {
        traffic.purged(backlog);
        backlog.release();
        turn.deletePrefix(backlogSpace(definition));
        backlog = Backlog.empty(backlogSpace(definition), cache, settings().fifo(), backlog.nextSequence());
        deduplicationWindow.clear(turn);
        receiveAttempts.clear(turn);
    }

    void destroy(Turn turn) {
        backlog.release();
        outgoing.outbox.release();
        moveTasks.unlist(turn);
        turn.deletePrefix(space);
        polls.wakeAll();
        watches.wakeAll();
        outgoing.settlements.wakeAll();
    }

    @Override
    public void save(Writes writes) {
        backlog.save(writes);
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

    private void onDeadline(Turn turn) {
        backlog.onTimer(turn, retentionMillis(), settings().delaySeconds() * 1000L);
        wakePolls();
    }

    private long retentionMillis() {
        return settings().retentionSeconds() * 1000L;
    }
}
