package io.khlong.internal.system.simulation;

import io.khlong.internal.firehose.stream.DirectPut;
import io.khlong.internal.firehose.stream.Source;
import io.khlong.internal.kinesis.source.StreamSource;
import io.khlong.internal.kinesis.stream.Streams;
import java.util.List;

/** The resources of a simulation, and the operations on them. */
final class Workload {
    private final World world;
    private final Mix mix;
    private final TopicWorkload topics;

    Workload(World world) {
        this.world = world;
        this.mix = new Mix(world);
        this.topics = new TopicWorkload(mix);
        new QueueWorkload(mix).addAll();
        topics.addAll();
        addStream();
        addDeliveryStream();
        for (TriggerModel.Kind kind : TriggerModel.Kind.values()) {
            mix.add(2, new TriggerModel(mix, kind));
        }
        mix.add(6, new TableModel(world));
        mix.add(4, new BucketModel(world));
        mix.add(1, new BucketEventsModel(mix));
    }

    List<Actor> actors() {
        return mix.actors;
    }

    void operate() {
        world.oneOf(mix.operations).run();
        topics.afterOperation();
    }

    /** No call is under way any more, not even one that was given up on. */
    void settled() {
        topics.settled();
    }

    void destroy() {
        mix.actors.forEach(Actor::destroy);
        topics.destroy();
    }

    private void addStream() {
        StreamModel stream = mix.add(8, new StreamModel(world));
        Source source = new Source.Kinesis(Streams.arn(stream.address), "role");
        byte[] position = world.ask(stream.address, new StreamSource.Latest()).orElseThrow();
        mix.add(new DeliveryStreamModel(
                world, "from-stream", stream.feed, DeliveryStreamModel.Style.PARTITIONED, source, position));
    }

    private void addDeliveryStream() {
        Feed feed = new Feed(world);
        DeliveryStreamModel hose =
                mix.add(DeliveryStreamModel.direct(world, "direct", feed, DeliveryStreamModel.Style.GIVES_UP));
        mix.often(4, () -> {
            List<Item> batch = feed.nextBatch();
            world.call(
                    hose.address,
                    new DirectPut(batch.stream().map(Item::body).toList()),
                    (receipt, span) -> feed.accept(batch, span),
                    () -> {});
        });
    }
}
