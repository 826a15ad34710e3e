package io.khlong.internal.triggers.trigger;

import static java.util.Objects.requireNonNull;

import io.khlong.internal.engine.codec.Decoder;
import io.khlong.internal.engine.codec.Encoder;
import io.khlong.internal.engine.handoff.Origin;
import io.khlong.internal.engine.handoff.Outbox;
import io.khlong.internal.engine.handoff.Refusal;
import io.khlong.internal.engine.handoff.Sender;
import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Cache;
import io.khlong.internal.engine.machine.StatePart;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.engine.machine.Writes;
import io.khlong.internal.engine.store.Key;
import io.khlong.internal.engine.store.StoreReader;
import io.khlong.internal.kit.TopicHandover;
import io.khlong.internal.triggers.event.SkippedRange;
import io.khlong.internal.triggers.settings.TriggerSettings;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;

/** The record of what a stream trigger has given up, and the notices on their way to its queue or topic. */
final class SkippedRanges implements StatePart {
    private static final int VERSION = 1;
    private static final long MAX_KEPT = 1_000_000;
    private static final int PAGE = 100;

    final Outbox outbox;

    private final Address trigger;
    private final Key rows;
    private final Key totalsKey;
    private long ranges;
    private long records;

    SkippedRanges(Address trigger, long id, Key space, Cache cache) {
        this.trigger = trigger;
        this.rows = space.tag('k');
        this.totalsKey = space.tag('n');
        this.outbox = new Outbox(new Origin(trigger, null), id, space.tag('o'), cache);
        outbox.limitDeliveries(
                receiver -> receiver.kind().equals(TopicHandover.MACHINE_KIND), TopicHandover.MAX_PER_DELIVERY);
    }

    long records() {
        return records;
    }

    /** It is stored in the commit that moves the checkpoint past the range. */
    void add(Turn turn, SkippedRange range, byte[] handover) {
        long number = ranges++;
        records += range.records();
        turn.put(rows.number(number), range.encode());
        turn.put(totalsKey, new Encoder(VERSION).number(ranges).number(records).toBytes());
        if (number >= MAX_KEPT) {
            turn.delete(rows.number(number - MAX_KEPT));
        }
        if (handover.length > 0) {
            byte[] note =
                    new Encoder(VERSION).number(number).bytes(range.encode()).toBytes();
            outbox.add(requireNonNull(TriggerSettings.receiverOf(range.destination())), note, handover);
        }
        TriggerActivity.warn(
                turn,
                trigger,
                "has skipped records.",
                range.records() + " of " + range.shardId() + ": " + range.condition());
    }

    void settled(Turn turn, List<Sender.Settlement> settlements) {
        for (Sender.Settlement settlement : settlements) {
            Refusal refusal = settlement.refusal();
            Decoder note = new Decoder(settlement.note(), VERSION);
            long number = note.number();
            if (refusal != null && number >= ranges - MAX_KEPT) {
                turn.put(
                        rows.number(number),
                        SkippedRange.decode(note.bytes())
                                .refused(refusal.detail())
                                .encode());
                TriggerActivity.warn(turn, trigger, "was refused by its on-failure destination.", refusal.detail());
            }
        }
    }

    TriggerCommands.SkippedPage page(Turn turn, long before) {
        long oldest = Math.max(0, ranges - MAX_KEPT);
        long end = Math.min(before, ranges);
        long start = Math.max(oldest, end - PAGE);
        List<Key> keys = LongStream.iterate(end - 1, number -> number >= start, number -> number - 1)
                .mapToObj(rows::number)
                .toList();
        Map<Key, byte[]> found = turn.getAll(keys);
        return new TriggerCommands.SkippedPage(
                keys.stream()
                        .map(key -> SkippedRange.decode(requireNonNull(found.get(key))))
                        .toList(),
                start > oldest ? start : null);
    }

    @Override
    public void restore(StoreReader store) {
        byte[] stored = store.get(totalsKey);
        if (stored != null) {
            Decoder in = new Decoder(stored, VERSION);
            ranges = in.number();
            records = in.number();
        }
        outbox.restore(store);
    }

    @Override
    public void save(Writes writes) {
        outbox.save(writes);
    }

    @Override
    public long nextTimerAt() {
        return outbox.nextTimerAt();
    }

    @Override
    public void onTimer(Turn turn) {
        outbox.onTimer(turn);
    }
}
