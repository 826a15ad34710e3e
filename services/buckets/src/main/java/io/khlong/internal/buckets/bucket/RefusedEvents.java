package io.khlong.internal.buckets.bucket;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.khlong.internal.buckets.settings.ExpiryRule;
import io.khlong.internal.engine.handoff.Refusal;
import io.khlong.internal.engine.handoff.Sender;
import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Machine;
import io.khlong.internal.engine.machine.StatePart;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.engine.store.Key;
import io.khlong.internal.engine.store.Scan;

/** Keeps each {@link RefusedEvent} of a bucket for as long as a queue would have. */
final class RefusedEvents implements StatePart {
    private static final long RETENTION_MILLIS = 4 * ExpiryRule.DAY_MILLIS;
    private static final int ROWS_PER_TURN = 500;

    private final Key space;
    private final BucketTotals totals;
    private final BucketTraffic traffic;

    RefusedEvents(Key space, BucketTotals totals, BucketTraffic traffic) {
        this.space = space;
        this.totals = totals;
        this.traffic = traffic;
    }

    void settle(Turn turn, Address receiver, Sender.Settlement settlement) {
        Refusal refusal = settlement.refusal();
        if (refusal == null) {
            traffic.notificationsDelivered++;
            traffic.lastRefusal = null;
            return;
        }
        String body = new String(Notifier.bodyOf(receiver, settlement.payload()), UTF_8);
        RefusedEvent event = new RefusedEvent(turn.now(), Notifier.arnOf(receiver), refusal.detail(), body);
        turn.put(space.number(turn.now()).number(totals.nextSequence(turn.now())), event.encode());
        if (totals.undelivered++ == 0) {
            totals.undeliveredSince = turn.now();
        }
        traffic.notificationsRefused++;
        traffic.lastRefusal = event.destination() + " refused a notification: " + event.reason();
    }

    @Override
    public long nextTimerAt() {
        return totals.undelivered == 0 ? Machine.NEVER : totals.undeliveredSince + RETENTION_MILLIS;
    }

    @Override
    public void onTimer(Turn turn) {
        for (Scan.Row row : turn.scan(space.number(totals.undeliveredSince), space.prefixEnd(), ROWS_PER_TURN, 1 << 20)
                .rows()) {
            totals.undeliveredSince = row.key().partsAfter(space).number();
            if (nextTimerAt() > turn.now()) {
                return;
            }
            turn.delete(row.key());
            totals.undelivered--;
            traffic.notificationsExpired++;
        }
    }
}
