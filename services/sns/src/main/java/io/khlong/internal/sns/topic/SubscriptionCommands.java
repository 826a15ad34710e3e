package io.khlong.internal.sns.topic;

import io.khlong.internal.engine.machine.Command;
import io.khlong.internal.engine.machine.Done;
import io.khlong.internal.engine.machine.Machine;
import io.khlong.internal.engine.machine.Rejection;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.kit.Arn;
import io.khlong.internal.kit.ResourceNames;
import io.khlong.internal.sns.message.Arns;
import io.khlong.internal.sns.message.Notice;
import io.khlong.internal.sns.message.SnsError;
import io.khlong.internal.sns.settings.Endpoints;
import io.khlong.internal.sns.settings.Protocol;
import io.khlong.internal.sns.settings.SubscriptionSettings;
import io.khlong.internal.sns.settings.TopicSettings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The commands about a topic's subscriptions. */
public final class SubscriptionCommands {
    private static final long PENDING_MILLIS = Duration.ofDays(3).toMillis();
    private static final long RESTORABLE_MILLIS = Duration.ofDays(2).toMillis();
    private static final int MAX_FILTER_POLICIES = 200;
    private static final int MAX_FIFO_SUBSCRIPTIONS = 100;

    private SubscriptionCommands() {}

    public record Subscribed(UUID id, boolean pending) {}

    /** Repeating it changes nothing, but sends a subscriber that has not confirmed a new token. */
    public record Subscribe(
            Protocol protocol, String endpoint, Map<String, String> attributes, String owner, String baseUrl)
            implements Command<TopicMachine, Subscribed> {
        @Override
        public Subscribed run(TopicMachine machine, Turn turn) {
            Topic topic = machine.resource();
            checkSuits(topic.settings);
            SubscriptionSettings settings = SnsError.inAttributes(
                    () -> checked(topic, new SubscriptionSettings(protocol, endpoint, Map.of()), attributes));
            Subscription found = topic.subscriptions.findSameTarget(settings);
            if (found != null && !found.settings.agreesWith(attributes)) {
                throw SnsError.invalid("Attributes", "Subscription already exists with different attributes");
            }
            Subscription subscription = found != null ? found : create(topic, turn, settings);
            boolean pending = subscription.state == Subscription.State.PENDING;
            if (pending) {
                topic.subscriptions.change(subscription, () -> subscription.lapsesAt = turn.now() + PENDING_MILLIS);
                topic.sendToken(turn, subscription, Notice.Type.SUBSCRIPTION_CONFIRMATION, baseUrl);
            }
            return new Subscribed(subscription.id, pending);
        }

        private void checkSuits(TopicSettings topic) {
            if (topic.fifo() && protocol != Protocol.SQS) {
                throw SnsError.invalid("Invalid protocol type: " + protocol.wireName());
            }
            if (!topic.fifo() && protocol == Protocol.SQS && ResourceNames.isFifo(endpoint)) {
                // AWS does say the first two words twice.
                throw SnsError.invalid(
                        "Invalid parameter: Endpoint", "FIFO SQS Queues can not be subscribed to standard SNS topics");
            }
            if (topic.maxBytes() > TopicSettings.USUAL_MAX_BYTES && !protocol.takesLargeMessages()) {
                throw SnsError.invalid(
                        "Protocol",
                        "a topic whose MaximumMessageSize is above " + TopicSettings.USUAL_MAX_BYTES
                                + " takes only sqs, lambda and firehose subscriptions");
            }
        }

        private Subscription create(Topic topic, Turn turn, SubscriptionSettings settings) {
            if (topic.machine.kind.enforceQuotas()
                    && topic.settings.fifo()
                    && topic.subscriptions.listed().size() >= MAX_FIFO_SUBSCRIPTIONS) {
                throw SnsError.SUBSCRIPTION_LIMIT_EXCEEDED.because(
                        "A FIFO topic can have at most " + MAX_FIFO_SUBSCRIPTIONS + " subscriptions");
            }
            checkFilterQuota(topic, settings);
            reserve(turn, Subscription.footprintOf(settings));
            Subscription subscription = new Subscription(
                    turn.newUuid(), topic.subscriptions.nextOrdinal(), owner, turn.newUuid(), settings);
            boolean othersQueue = protocol == Protocol.SQS
                    && !Endpoints.arnOf(endpoint).account().equals(owner);
            if (protocol.followsLinks() || othersQueue) {
                subscription.state = Subscription.State.PENDING;
                subscription.confirmedWithCredentials = false;
            }
            topic.subscriptions.add(subscription);
            topic.replays.restart(subscription);
            return subscription;
        }
    }

    /** Confirms a pending subscription, or restores one that was ended. */
    public record Confirm(ConfirmationToken token, boolean signed, boolean authenticateOnUnsubscribe)
            implements Command<TopicMachine, Done> {
        @Override
        public Done run(TopicMachine machine, Turn turn) {
            Topic topic = machine.resource();
            Subscription subscription = topic.subscriptions.find(token.subscriptionId());
            if (subscription == null || !token.isGoodFor(subscription, turn.now())) {
                throw SnsError.invalid("Token");
            }
            Subscription sameTarget = topic.subscriptions.findSameTarget(subscription.settings);
            if (sameTarget != null && !sameTarget.id.equals(subscription.id)) {
                throw SnsError.invalid("Token", "The endpoint has subscribed again since it was sent this token");
            }
            topic.subscriptions.change(subscription, () -> {
                subscription.state = Subscription.State.CONFIRMED;
                subscription.lapsesAt = Machine.NEVER;
                subscription.confirmedWithCredentials |= signed;
                subscription.unsubscribeNeedsCredentials |= authenticateOnUnsubscribe;
            });
            if (!topic.archive.isEnabled() && subscription.replayStatus == Replays.Status.PENDING) {
                subscription.replayStatus = Replays.Status.FAILED;
            }
            topic.replays.resume(subscription);
            return Done.DONE;
        }
    }

    /** Replies with a token that confirms the subscription, as the one that its subscriber was sent does. */
    public record IssueToken(UUID id) implements Command<TopicMachine, String> {
        @Override
        public String run(TopicMachine machine, Turn turn) {
            return ConfirmationToken.issue(machine.address, existing(machine, id), turn.now())
                    .toText();
        }
    }

    /** An unsigned call, as from the link in a message, can be undone with the token that the subscriber is then sent. */
    public record Unsubscribe(UUID id, boolean signed, String baseUrl) implements Command<TopicMachine, Done> {
        @Override
        public Done run(TopicMachine machine, Turn turn) {
            Topic topic = machine.resourceIfAny();
            Subscription subscription = topic == null ? null : topic.subscriptions.find(id);
            if (topic == null || subscription == null || subscription.state == Subscription.State.UNSUBSCRIBED) {
                return Done.DONE;
            }
            if (subscription.state == Subscription.State.PENDING) {
                throw SnsError.invalid(
                        "SubscriptionArn", "Cannot unsubscribe a subscription that is pending confirmation");
            }
            if (subscription.unsubscribeNeedsCredentials && !signed) {
                throw SnsError.AUTHORIZATION.because("The subscription can be ended only by a signed request");
            }
            topic.subscriptions.change(subscription, () -> {
                subscription.state = Subscription.State.UNSUBSCRIBED;
                subscription.lapsesAt = turn.now() + RESTORABLE_MILLIS;
            });
            topic.replays.resume(subscription);
            boolean restorable = !signed && subscription.settings.protocol().followsLinks();
            if (restorable) {
                topic.sendToken(turn, subscription, Notice.Type.UNSUBSCRIBE_CONFIRMATION, baseUrl);
            }
            topic.dismiss(turn, subscription, true);
            if (!restorable) {
                topic.subscriptions.remove(turn, subscription);
            }
            return Done.DONE;
        }
    }

    /** Ends a subscription that has not been confirmed, which AWS's API cannot. Its tokens no longer confirm it. */
    public record RemovePending(UUID id) implements Command<TopicMachine, Done> {
        @Override
        public Done run(TopicMachine machine, Turn turn) {
            Subscription subscription = existing(machine, id);
            if (subscription.state != Subscription.State.PENDING) {
                throw SnsError.INVALID_STATE.because("The subscription has been confirmed. Unsubscribe it instead.");
            }
            machine.resource().dismiss(turn, subscription, true);
            machine.resource().subscriptions.remove(turn, subscription);
            return Done.DONE;
        }
    }

    public record GetAttributes(UUID id) implements Command<TopicMachine, Map<String, String>> {
        @Override
        public Map<String, String> run(TopicMachine machine, Turn turn) {
            Subscription subscription = existing(machine, id);
            Arn topic = Topics.arn(machine.address);
            Map<String, String> shown = subscription.settings.shown();
            shown.put("SubscriptionArn", Arns.ofSubscription(topic, id));
            shown.put("TopicArn", topic.toString());
            shown.put("Owner", subscription.owner);
            // Which key subscribed is not kept, so one user stands for them all.
            shown.put("SubscriptionPrincipal", Arn.ofUser(subscription.owner, topic.region(), "khlong-client"));
            shown.put("PendingConfirmation", String.valueOf(subscription.state == Subscription.State.PENDING));
            shown.put("ConfirmationWasAuthenticated", String.valueOf(subscription.confirmedWithCredentials));
            if (subscription.settings.protocol().isHttp()) {
                shown.put(
                        "EffectiveDeliveryPolicy",
                        machine.resource().routeOf(subscription).terms().toJson());
            }
            if (subscription.replayStatus != Replays.Status.NONE) {
                shown.put("ReplayStatus", subscription.replayStatus.wireName);
            }
            return shown;
        }
    }

    public record SetAttribute(UUID id, String name, String value) implements Command<TopicMachine, Done> {
        @Override
        public Done run(TopicMachine machine, Turn turn) {
            Subscription subscription = existing(machine, id);
            Topic topic = machine.resource();
            SubscriptionSettings settings = checked(topic, subscription.settings, Map.of(name, value));
            if (subscription.settings.filter() == null) {
                checkFilterQuota(topic, settings);
            }
            reserve(turn, settings.footprint() - subscription.settings.footprint());
            topic.subscriptions.change(subscription, () -> subscription.settings = settings);
            if (name.equals(SubscriptionSettings.REPLAY_POLICY)) {
                topic.replays.restart(subscription);
            }
            return Done.DONE;
        }
    }

    /** {@code last} is where the next page goes on after, and is null on the last page. */
    public record Page(List<Listing> listings, @Nullable Long last) {}

    public record ListAfter(long ordinal, int limit) implements Command<TopicMachine, Page> {
        @Override
        public Page run(TopicMachine machine, Turn turn) {
            Arn topic = Topics.arn(machine.address);
            List<Listing> listings = new ArrayList<>();
            long last = ordinal;
            for (Subscription subscription : machine.resource()
                    .subscriptions
                    .listed()
                    .tailMap(ordinal, false)
                    .values()) {
                if (listings.size() == limit) {
                    return new Page(listings, last);
                }
                listings.add(subscription.listing(topic));
                last = subscription.ordinal;
            }
            return new Page(listings, null);
        }
    }

    static Subscription existing(TopicMachine machine, UUID id) {
        Topic topic = machine.resourceIfAny();
        Subscription subscription = topic == null ? null : topic.subscriptions.find(id);
        if (subscription == null || subscription.state == Subscription.State.UNSUBSCRIBED) {
            throw SnsError.notFound("Subscription");
        }
        return subscription;
    }

    private static SubscriptionSettings checked(
            Topic topic, SubscriptionSettings current, Map<String, String> changes) {
        SubscriptionSettings settings = current.with(changes).checkedFor(topic.settings.topic());
        if (changes.containsKey(SubscriptionSettings.REPLAY_POLICY)
                && settings.replay() != null
                && !topic.archive.isEnabled()) {
            throw SnsError.invalid("ReplayPolicy: the topic has no ArchivePolicy");
        }
        return settings;
    }

    private static void checkFilterQuota(Topic topic, SubscriptionSettings added) {
        if (topic.machine.kind.enforceQuotas()
                && added.filter() != null
                && topic.subscriptions.filteredCount() >= MAX_FILTER_POLICIES) {
            throw SnsError.FILTER_POLICY_LIMIT_EXCEEDED.because(
                    "A topic can have at most " + MAX_FILTER_POLICIES + " filter policies");
        }
    }

    private static void reserve(Turn turn, long bytes) {
        try {
            turn.reserveResident(bytes);
        } catch (Rejection noRoom) {
            throw SnsError.SUBSCRIPTION_LIMIT_EXCEEDED.because(noRoom.getMessage());
        }
    }
}
