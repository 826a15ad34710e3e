package io.khlong.internal.sns.topic;

import io.khlong.internal.engine.codec.Decoder;
import io.khlong.internal.engine.codec.Encoder;
import io.khlong.internal.engine.handoff.Inbox;
import io.khlong.internal.engine.machine.StatePart;
import io.khlong.internal.engine.machine.StateParts;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.engine.machine.Writes;
import io.khlong.internal.engine.state.ExpiringMap;
import io.khlong.internal.engine.store.Key;
import io.khlong.internal.engine.store.Keyspace;
import io.khlong.internal.engine.store.StoreReader;
import io.khlong.internal.filter.FilterRun;
import io.khlong.internal.kit.Arn;
import io.khlong.internal.kit.Deduplication;
import io.khlong.internal.kit.Tags;
import io.khlong.internal.sns.delivery.Route;
import io.khlong.internal.sns.message.Arns;
import io.khlong.internal.sns.message.Content;
import io.khlong.internal.sns.message.Draft;
import io.khlong.internal.sns.message.Notice;
import io.khlong.internal.sns.settings.TopicSettings;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A topic that exists: its settings, subscriptions, deduplication window and archive. */
final class Topic implements StatePart {
    private static final int VERSION = 1;

    final TopicMachine machine;
    final FanoutQueue fanoutQueue;
    final long id;
    final Subscriptions subscriptions;
    final ExpiringMap deduplicationWindow;
    final Inbox inbox;
    final Archive archive;
    final Replays replays;
    final FifoRates fifoRates = new FifoRates();
    TopicSettings settings;
    Tags tags;

    private final Key space;
    private final StateParts parts;

    private long lastSequenceNumber;
    private long savedSequenceNumber;

    Topic(TopicMachine machine, FanoutQueue fanoutQueue, long id, TopicSettings settings, Tags tags) {
        this.machine = machine;
        this.fanoutQueue = fanoutQueue;
        this.id = id;
        this.settings = settings;
        this.tags = tags;
        this.space = Keyspace.resource(id);
        this.subscriptions = new Subscriptions(settings.topic(), space.tag('s'), new LastFailures(space.tag('f')));
        fanoutQueue.history.follow(subscriptions);
        this.deduplicationWindow = new ExpiringMap(space.tag('d'), machine.cache, Deduplication.WINDOW);
        this.inbox = new Inbox(space.tag('i'), machine.cache);
        this.archive = new Archive(space.tag('a'), machine.cache);
        this.replays = new Replays(this);
        this.parts = new StateParts(
                StatePart.timer(subscriptions::nextLapseAt, this::removeLapsed), deduplicationWindow, archive, replays);
    }

    @Override
    public void restore(StoreReader store) {
        subscriptions.restore(store);
        if (settings.fifo()) {
            deduplicationWindow.restore(store);
            archive.restore(store, settings.archiveMillis());
            byte[] stored = store.get(space.tag('n'));
            lastSequenceNumber = stored == null ? 0 : new Decoder(stored, VERSION).number();
            savedSequenceNumber = lastSequenceNumber;
            subscriptions.all().forEach(replays::resume);
        }
    }

    /** Numbers follow the clock, so that they go on rising when a topic is deleted and made again. */
    long nextSequenceNumber(long now) {
        lastSequenceNumber = Math.max(lastSequenceNumber + 1, now * 1000);
        return lastSequenceNumber;
    }

    /** For each draft, its subscribers by the text that they are to get. It gives way to others if that takes long. */
    List<Map<String, List<Subscription>>> match(Turn turn, List<Draft> drafts) {
        FilterRun run = turn.progress(FilterRun.class, FilterRun::new);
        run.beginSlice(turn::giveWay);
        List<Map<String, List<Subscription>>> matches = new ArrayList<>(drafts.size());
        drafts.forEach(draft -> matches.add(subscriptions.matching(draft, turn.now(), run)));
        return matches;
    }

    void configure(Turn turn, TopicSettings changed) {
        machine.reserveFor(turn, changed, tags);
        settings = changed;
        subscriptions.all().forEach(subscription -> subscription.route = null);
        if (changed.archiveMillis() == 0) {
            replays.failAll();
        }
        archive.configure(turn, changed.archiveMillis());
        machine.saveRoot(turn);
    }

    Route routeOf(Subscription subscription) {
        if (subscription.route == null) {
            subscription.route = subscription.routeFrom(settings, machine.kind.signsForQueues());
        }
        return subscription.route;
    }

    /** Sends a subscriber a new token with which to confirm, or restore, its subscription. */
    void sendToken(Turn turn, Subscription subscription, Notice.Type type, String baseUrl) {
        Arn arn = settings.topic();
        String text = type == Notice.Type.SUBSCRIPTION_CONFIRMATION
                ? "You have chosen to subscribe to the topic " + arn
                        + ".\nTo confirm the subscription, visit the SubscribeURL included in this message."
                : "You have chosen to deactivate subscription " + Arns.ofSubscription(arn, subscription.id)
                        + ".\nTo cancel this operation and restore the subscription, visit the SubscribeURL included in this message.";
        Notice notice = new Notice(
                type,
                turn.newUuid(),
                turn.now(),
                arn,
                0,
                Content.plain(text, arn.account(), baseUrl),
                settings.displayName(),
                settings.signatureVersion(),
                ConfirmationToken.issue(machine.address, subscription, turn.now())
                        .toText(),
                false,
                false);
        fanoutQueue.send(turn, new Dispatch.Fanout(notice, List.of(routeOf(subscription))));
    }

    /** Tells a subscription's courier, if it has one, that nothing more will come. */
    void dismiss(Turn turn, Subscription subscription, boolean unsubscribed) {
        if (subscription.settings.protocol().isOutside()) {
            fanoutQueue.send(turn, new Dispatch.Dismissal(routeOf(subscription).receiver(), unsubscribed));
        }
    }

    @Override
    public long nextTimerAt() {
        return parts.nextTimerAt();
    }

    @Override
    public void onTimer(Turn turn) {
        parts.onTimer(turn);
    }

    private void removeLapsed(Turn turn) {
        for (Subscription lapsed : subscriptions.lapsedBy(turn.now())) {
            dismiss(turn, lapsed, true);
            subscriptions.remove(turn, lapsed);
        }
    }

    @Override
    public void save(Writes writes) {
        subscriptions.save(writes);
        parts.save(writes);
        if (savedSequenceNumber != lastSequenceNumber) {
            savedSequenceNumber = lastSequenceNumber;
            writes.put(
                    space.tag('n'),
                    new Encoder(VERSION).number(lastSequenceNumber).toBytes());
        }
    }

    void destroy(Turn turn) {
        fanoutQueue.history.follow(null);
        for (Subscription subscription : subscriptions.all()) {
            if (subscription.state != Subscription.State.UNSUBSCRIBED) {
                dismiss(turn, subscription, false);
            }
        }
        subscriptions.unlistAll(turn);
        turn.deletePrefix(space);
    }
}
