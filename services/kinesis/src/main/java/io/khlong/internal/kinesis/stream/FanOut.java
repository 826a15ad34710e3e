package io.khlong.internal.kinesis.stream;

import io.khlong.internal.engine.machine.Command;
import io.khlong.internal.engine.machine.Done;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.kinesis.record.KinesisError;
import io.khlong.internal.kinesis.shard.RecordPage;
import io.khlong.internal.kinesis.shard.Shard;
import io.khlong.internal.kinesis.shard.StreamTraffic;
import org.jspecify.annotations.Nullable;

/**
 * The commands behind SubscribeToShard. Whoever holds the connection asks for one event at a time, and only when the
 * client has room for it, so the machine keeps nothing for a reader that has stalled.
 */
public final class FanOut {
    /** A little under AWS's five seconds, so that a client never waits longer than that. */
    private static final long HEARTBEAT_MILLIS = 4_500;

    private static final long THROTTLED_RETRY_MILLIS = 20;

    private FanOut() {}

    /** A subscription, and how far it has got. */
    public record Ticket(long streamId, ConsumerName consumer, String shardId, long subscriptionId, long position) {
        private ShardSubscriptions.Slot slot() {
            return new ShardSubscriptions.Slot(consumer, shardId);
        }
    }

    /**
     * The last event of a subscription has no next ticket.
     *
     * @param neededBytes if not zero, there is nothing to send yet, because the next record needs this much room
     */
    public record Event(
            RecordPage page,
            String continuationNumber,
            @Nullable Ticket next,
            long neededBytes) {}

    public record Subscribe(ConsumerName consumer, String shardId, StartAt start, boolean dryRun)
            implements Command<StreamMachine, Ticket> {
        @Override
        public Ticket run(StreamMachine machine, Turn turn) {
            DataStream stream = machine.serving();
            Status status = stream.consumers.get(consumer).status();
            if (status != Status.ACTIVE) {
                throw KinesisError.RESOURCE_IN_USE.because(
                        "Consumer " + consumer.name() + " is not ACTIVE, instead in state " + status);
            }
            Shard shard = stream.shard(shardId);
            long position = start.positionIn(stream, shard, turn);
            ShardSubscriptions.Slot slot = new ShardSubscriptions.Slot(consumer, shardId);
            ShardSubscriptions.Subscription holder = stream.subscriptions.holderOf(slot);
            if (holder != null && turn.now() - holder.startedAt() < ShardSubscriptions.TAKEOVER_AFTER_MILLIS) {
                throw KinesisError.RESOURCE_IN_USE.because(
                        "Another active subscription exists for consumer " + consumer.name() + " and shard " + shardId
                                + ". It can be taken over 5 seconds after it began.");
            }
            KinesisError.stopIf(dryRun);
            shard.positions.seen(stream.consumers.get(consumer).exactName(), turn.now()).position = position;
            return new Ticket(stream.id, consumer, shardId, stream.subscriptions.start(turn, slot, shard), position);
        }
    }

    /** Waits for records, the end of the shard, the end of the subscription or the time for a heartbeat. */
    public record NextEvent(Ticket ticket, long roomBytes) implements Command<StreamMachine, Event> {
        @Override
        public Event run(StreamMachine machine, Turn turn) {
            DataStream stream = machine.serving();
            if (stream.id != ticket.streamId) {
                throw Streams.notFound(stream.address);
            }
            if (stream.consumers.get(ticket.consumer).status() != Status.ACTIVE) {
                throw stream.consumers.notFound(ticket.consumer);
            }
            Shard shard = stream.shard(ticket.shardId);
            ShardSubscriptions.Subscription holder = stream.subscriptions.holderOf(ticket.slot());
            if (holder != null && holder.id() != ticket.subscriptionId) {
                throw KinesisError.RESOURCE_IN_USE.because("A newer subscription of consumer " + ticket.consumer.name()
                        + " has taken over shard " + shard.id + ".");
            }
            // A server that is stopping reports every wait as over.
            if (holder == null || turn.waitedMillis() >= ShardSubscriptions.LIFETIME_MILLIS) {
                RecordPage nothing = read(stream, shard, turn, 0);
                return new Event(nothing, shard.numbers.before(nothing.next()), null, 0);
            }
            return nextOf(stream, holder, turn);
        }

        private Event nextOf(DataStream stream, ShardSubscriptions.Subscription subscription, Turn turn) {
            Shard shard = subscription.shard();
            boolean throttled = stream.enforceQuotas && !subscription.bytes().allows(turn.now(), 1);
            RecordPage page = read(stream, shard, turn, throttled ? 0 : Math.min(roomBytes, turn.replyAllowance()));
            if (page.bytes() > roomBytes) {
                RecordPage nothing = read(stream, shard, turn, 0);
                return new Event(nothing, shard.numbers.before(nothing.next()), ticket, page.bytes());
            }
            if (page.records().isEmpty() && !page.endsShard() && turn.waitedMillis() < HEARTBEAT_MILLIS) {
                boolean heldBack = page.next() < shard.end();
                throw turn.park(
                        shard.readers,
                        heldBack ? turn.waitedMillis() + THROTTLED_RETRY_MILLIS : HEARTBEAT_MILLIS,
                        this);
            }
            turn.replyHolds(page.bytes());
            shard.traffic.read(StreamTraffic.Reader.FAN_OUT, page, turn.now());
            shard.positions.seen(stream.consumers.get(ticket.consumer).exactName(), turn.now()).position = page.next();
            if (stream.enforceQuotas) {
                subscription.bytes().take(turn.now(), page.bytes());
            }
            Ticket next =
                    new Ticket(ticket.streamId, ticket.consumer, ticket.shardId, ticket.subscriptionId, page.next());
            return new Event(page, shard.numbers.before(page.next()), page.endsShard() ? null : next, 0);
        }

        private RecordPage read(DataStream stream, Shard shard, Turn turn, long maxBytes) {
            return shard.read(turn, ticket.position, stream.horizon(turn.now()), Polling.MAX_RECORDS, maxBytes);
        }
    }

    /** Lets the consumer subscribe again at once. With quotas it must wait out the five seconds, as on AWS. */
    public record Unsubscribe(Ticket ticket) implements Command<StreamMachine, Done> {
        @Override
        public Done run(StreamMachine machine, Turn turn) {
            DataStream stream = machine.resourceIfAny();
            if (stream != null && !stream.enforceQuotas) {
                ShardSubscriptions.Subscription holder = stream.subscriptions.holderOf(ticket.slot());
                if (holder != null && holder.id() == ticket.subscriptionId) {
                    stream.subscriptions.end(ticket.slot());
                }
            }
            return Done.DONE;
        }
    }
}
