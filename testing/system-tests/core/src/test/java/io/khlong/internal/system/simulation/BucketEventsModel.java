package io.khlong.internal.system.simulation;

import io.khlong.internal.buckets.bucket.BucketCommands;
import io.khlong.internal.buckets.bucket.BucketStatus;
import io.khlong.internal.buckets.bucket.Buckets;
import io.khlong.internal.buckets.bucket.EventCause;
import io.khlong.internal.buckets.bucket.ObjectCommands;
import io.khlong.internal.buckets.object.BucketLayout;
import io.khlong.internal.buckets.object.WriteCondition;
import io.khlong.internal.buckets.settings.BucketSettings;
import io.khlong.internal.buckets.settings.EventRule;
import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.sns.settings.Protocol;
import io.khlong.internal.sns.topic.SubscriptionCommands;
import io.khlong.internal.sns.topic.TopicCommands;
import io.khlong.internal.sns.topic.Topics;
import io.khlong.internal.sqs.queue.Queues;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A bucket whose every object is announced exactly once to a queue, and to another through a topic. */
final class BucketEventsModel implements Actor {
    private final World world;
    private final Address address = Buckets.address("announced");
    private final Address topic = Topics.address(World.ACCOUNT, World.REGION, "bucket-events");
    private final BucketLayout layout;
    private final Feed feed;
    private final List<Outlet> outlets = new ArrayList<>();
    private final List<Item> items = new ArrayList<>();

    BucketEventsModel(Mix mix) {
        world = mix.world;
        feed = new Feed(world);
        layout = BucketModel.create(world, address);
        Address direct = consumed(mix, "bucket-events");
        world.ask(topic, new TopicCommands.Create(Map.of(), Map.of()));
        world.ask(
                topic,
                new SubscriptionCommands.Subscribe(
                        Protocol.SQS,
                        Queues.arn(consumed(mix, "published-events")).toString(),
                        Map.of("RawMessageDelivery", "true"),
                        World.ACCOUNT,
                        TopicModel.BASE_URL));
        List<EventRule> rules = Stream.of(direct, topic)
                .map(to -> new EventRule(to.kind(), to, List.of("s3:ObjectCreated:*"), "", ""))
                .toList();
        world.ask(
                address,
                new BucketCommands.Configure(
                        BucketSettings.NOTIFICATION, new BucketSettings(Map.of(), Map.of(), List.of(), rules)));
    }

    private Address consumed(Mix mix, String name) {
        Address queue = mix.createQueue(name);
        Outlet outlet = new Outlet(name, feed, Outlet.Order.NONE);
        outlets.add(outlet);
        mix.consume(2, outlet, queue);
        return queue;
    }

    @Override
    public void act() {
        for (Item item : feed.nextBatch()) {
            items.add(item);
            // The request id is the one text that reaches the event unchanged.
            EventCause cause =
                    new EventCause(EventCause.PUT, "", "", "item-" + item.number + ";", null, TopicModel.BASE_URL);
            world.call(
                    address,
                    new ObjectCommands.Put(
                            keyOf(item),
                            BucketModel.content(null, "data", 0),
                            BucketModel.NO_METADATA,
                            WriteCondition.NONE,
                            cause),
                    (written, span) -> feed.accept(List.of(item), span),
                    () -> {});
        }
    }

    private static String keyOf(Item item) {
        return "object-" + item.number;
    }

    @Override
    public boolean drain() {
        return items.stream()
                .allMatch(item -> !exists(item) || outlets.stream().allMatch(outlet -> outlet.copyOf(item) != null));
    }

    private boolean exists(Item item) {
        return world.store.committed().get(layout.objects().text(keyOf(item))) != null;
    }

    @Override
    public void audit() {
        items.forEach(item -> outlets.forEach(outlet -> World.require(
                exists(item) == (outlet.copyOf(item) != null),
                "an object and its event exist together",
                outlet.name,
                item)));
    }

    @Override
    public List<?> describe() {
        return List.of(world.ask(address, new BucketStatus.Get()).orElseThrow().objects());
    }

    @Override
    public void destroy() {
        world.ask(
                address,
                new ObjectCommands.DeleteAll(
                        items.stream()
                                .map(item -> new ObjectCommands.Target(keyOf(item), WriteCondition.NONE, null))
                                .toList(),
                        EventCause.ofService("ObjectRemoved:Delete", "test", "")));
        world.ask(address, new BucketCommands.Delete());
        world.ask(topic, new TopicCommands.Destroy());
    }
}
