package io.khlong.internal.buckets.bucket;

import io.khlong.internal.buckets.object.StoredObject;
import io.khlong.internal.buckets.settings.EventRule;
import io.khlong.internal.engine.handoff.Outbox;
import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Cache;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.engine.store.Keyspace;
import io.khlong.internal.kit.Arn;
import io.khlong.internal.kit.TopicHandover;
import io.khlong.internal.sqs.message.Handover;
import io.khlong.internal.sqs.message.MessageContent;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Hands a bucket's events to queues and topics, from the commit of the change that they tell of. */
final class Notifier {
    private static final String SUBJECT = "Amazon S3 Notification";
    private static final byte[] NO_NOTE = new byte[0];

    final BucketHome home;
    final long id;
    final Outbox outbox;

    Notifier(BucketHome home, long id, Cache cache) {
        this.home = home;
        this.id = id;
        this.outbox = new Outbox(home.origin(), id, Keyspace.resource(id), cache);
        outbox.limitDeliveries(Notifier::isTopic, TopicHandover.MAX_PER_DELIVERY);
    }

    /** The last two are as in {@link EventJson#record}. */
    void announce(
            Turn turn,
            List<EventRule> rules,
            EventCause cause,
            String key,
            @Nullable StoredObject object,
            long sequence) {
        for (EventRule rule : rules) {
            if (rule.covers(cause.event(), key)) {
                send(
                        rule.destination(),
                        EventJson.record(home, rule.id(), cause, turn.now(), key, object, sequence),
                        cause);
            }
        }
    }

    void sendTest(Turn turn, Address destination, EventCause cause) {
        send(destination, EventJson.test(home, cause, turn.now()), cause);
    }

    private void send(Address destination, byte[] body, EventCause cause) {
        byte[] payload = isTopic(destination)
                ? new TopicHandover(SUBJECT, body, cause.traceHeader(), cause.baseUrl()).encode()
                : new Handover.Sent(MessageContent.of(body, List.of(), home.owner(), cause.traceHeader(), null, null))
                        .encode();
        outbox.add(destination, NO_NOTE, payload);
    }

    static byte[] bodyOf(Address destination, byte[] payload) {
        return isTopic(destination)
                ? TopicHandover.decode(payload).body()
                : Handover.decode(payload).content().body();
    }

    static String arnOf(Address destination) {
        return Arn.of(isTopic(destination) ? "sns" : "sqs", destination).toString();
    }

    private static boolean isTopic(Address destination) {
        return destination.kind().equals(TopicHandover.MACHINE_KIND);
    }

    void destroy(Turn turn) {
        outbox.release();
        turn.deletePrefix(Keyspace.resource(id));
    }
}
