package io.khlong.internal.sns.topic;

import io.khlong.internal.engine.codec.Decoder;
import io.khlong.internal.engine.codec.Encoder;
import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Machine;
import io.khlong.internal.firehose.receiver.DeliveryStreamTarget;
import io.khlong.internal.kit.Arn;
import io.khlong.internal.sns.courier.Courier;
import io.khlong.internal.sns.courier.Couriers;
import io.khlong.internal.sns.delivery.Route;
import io.khlong.internal.sns.message.Arns;
import io.khlong.internal.sns.settings.DeliveryTerms;
import io.khlong.internal.sns.settings.Endpoints;
import io.khlong.internal.sns.settings.Protocol;
import io.khlong.internal.sns.settings.ReplayPolicy;
import io.khlong.internal.sns.settings.SubscriptionSettings;
import io.khlong.internal.sns.settings.TopicSettings;
import io.khlong.internal.sqs.message.QueueTarget;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** One subscription. {@link Subscriptions#change} must surround any change of its settings or state. */
final class Subscription {
    private static final int VERSION = 1;

    /** With its route and its places in the topic's indexes. */
    private static final long BASE_BYTES = 900;

    enum State {
        PENDING,
        CONFIRMED,
        /** Gone for every purpose but being restored by its token. */
        UNSUBSCRIBED
    }

    final UUID id;

    /** Its place in the topic's listing. */
    final long ordinal;

    final String owner;

    /** The key of its confirmation tokens. */
    final UUID secret;

    SubscriptionSettings settings;
    State state = State.CONFIRMED;
    long lapsesAt = Machine.NEVER;
    boolean confirmedWithCredentials = true;
    boolean unsubscribeNeedsCredentials;
    Replays.Status replayStatus = Replays.Status.NONE;

    /** The next entry of the archive to replay. */
    long replayCursor;

    /** The {@link Subscriptions#revision} of its last change. Like the next, it is not stored. */
    long revision;

    /** How many publishes it has matched. */
    long matched;

    /** {@link LastFailures} changes and stores it. */
    @Nullable
    LastFailure lastFailure;

    /** Worked out when it is first needed. */
    @Nullable
    Route route;

    Subscription(UUID id, long ordinal, String owner, UUID secret, SubscriptionSettings settings) {
        this.id = id;
        this.ordinal = ordinal;
        this.owner = owner;
        this.secret = secret;
        this.settings = settings;
    }

    /** The memory of one with these settings. It includes its courier, which is made later and cannot be refused then. */
    static long footprintOf(SubscriptionSettings settings) {
        return BASE_BYTES + settings.footprint() + (settings.protocol().isOutside() ? Courier.RESIDENT_BYTES : 0);
    }

    boolean isFailing() {
        return state != State.UNSUBSCRIBED && lastFailure != null && !lastFailure.recovered();
    }

    /** False while a replay is still to reach the present, and after the end of one that has an end. */
    boolean takesMessagesAt(long now) {
        ReplayPolicy replay = settings.replay();
        return replay == null
                || replayStatus == Replays.Status.FAILED
                || (replayStatus == Replays.Status.COMPLETED && now >= replay.startAt() && now <= replay.endAt());
    }

    Route routeFrom(TopicSettings topic, boolean signsForQueues) {
        Protocol protocol = settings.protocol();
        Address receiver = switch (protocol) {
            case SQS -> QueueTarget.address(Endpoints.arnOf(settings.endpoint()));
            case FIREHOSE -> DeliveryStreamTarget.address(Endpoints.arnOf(settings.endpoint()));
            default -> Couriers.ofSubscription(topic.topic(), id);
        };
        boolean signed = switch (protocol) {
            case SQS -> signsForQueues && !settings.raw() && !topic.fifo();
            case HTTP, HTTPS -> !settings.raw();
            case LAMBDA, EMAIL_JSON -> true;
            case FIREHOSE, EMAIL, SMS, APPLICATION -> false;
        };
        Arn deadLetterQueue = settings.deadLetterQueue();
        return new Route(
                id,
                protocol,
                settings.endpoint(),
                settings.raw(),
                signed,
                receiver,
                deadLetterQueue == null ? null : QueueTarget.address(deadLetterQueue),
                protocol.isHttp()
                        ? topic.deliveryPolicy().termsWith(settings.deliveryPolicy())
                        : DeliveryTerms.fixedFor(protocol));
    }

    Listing listing(Arn topic) {
        return new Listing(
                state == State.PENDING ? "PendingConfirmation" : Arns.ofSubscription(topic, id),
                owner,
                settings.protocol().wireName(),
                settings.shownEndpoint(),
                topic.toString());
    }

    byte[] encode() {
        return new Encoder(VERSION)
                .uuid(id)
                .number(ordinal)
                .text(owner)
                .uuid(secret)
                .constant(settings.protocol())
                .text(settings.endpoint())
                .textMap(settings.values())
                .constant(state)
                .number(lapsesAt)
                .flag(confirmedWithCredentials)
                .flag(unsubscribeNeedsCredentials)
                .constant(replayStatus)
                .number(replayCursor)
                .toBytes();
    }

    static Subscription decode(byte[] stored) {
        Decoder in = new Decoder(stored, VERSION);
        Subscription subscription = new Subscription(
                in.uuid(),
                in.number(),
                in.text(),
                in.uuid(),
                new SubscriptionSettings(in.constant(Protocol.class), in.text(), in.textMap()));
        subscription.state = in.constant(State.class);
        subscription.lapsesAt = in.number();
        subscription.confirmedWithCredentials = in.flag();
        subscription.unsubscribeNeedsCredentials = in.flag();
        subscription.replayStatus = in.constant(Replays.Status.class);
        subscription.replayCursor = in.number();
        return subscription;
    }
}
