package io.khlong.internal.system.simulation;

import io.khlong.internal.backlog.Slot;
import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.sqs.queue.MessageScan;
import io.khlong.internal.sqs.queue.MessageSelection;
import io.khlong.internal.sqs.queue.MoveCommands;
import io.khlong.internal.sqs.queue.MoveSelected;
import io.khlong.internal.sqs.queue.QueueCommands;
import io.khlong.internal.sqs.queue.Queues;
import io.khlong.internal.sqs.settings.RedrivePolicy;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The queues that clients send to, and what is done to them. */
final class QueueWorkload {
    private final Mix mix;
    private final World world;

    QueueWorkload(Mix mix) {
        this.mix = mix;
        this.world = mix.world;
    }

    void addAll() {
        for (String suffix : List.of("", ".fifo")) {
            addQueue("lasting" + suffix, Retention.AMPLE, 5);
            // Its consumers fall behind.
            addQueue("expiring" + suffix, brief(), 2);
            addRedrivenQueue(suffix, world.chance(4) ? brief() : Retention.AMPLE);
        }
        addRegister();
    }

    private Retention brief() {
        return Retention.from(world, Duration.ofMinutes(world.oneOf(List.of(1, 4))));
    }

    private void addQueue(String name, Retention retention, int consumerWeight) {
        Address queue = mix.createQueue(name, retention, Map.of());
        QueueProducer producer = new QueueProducer(world, queue, retention);
        mix.often(4, producer::send);
        QueueConsumer consumer = mix.consume(consumerWeight, new Outlet(name, producer.feed, Mix.orderOf(name)), queue);
        mix.often(1, consumer::countMessages);
        mix.rarely(consumer::deleteSelected);
    }

    /** On a queue of its own, since any write there would show a former owner that it has been fenced. */
    private void addRegister() {
        Address queue = mix.createQueue("settings");
        mix.consume(5, new Outlet(queue.name(), new Feed(world), Outlet.Order.NONE), queue);
        mix.often(10, new Register(world, queue)::writeOrRead);
    }

    private void addRedrivenQueue(String suffix, Retention retention) {
        Address dead = mix.createQueue("dead" + suffix, retention, Map.of());
        RedrivePolicy policy = new RedrivePolicy(Queues.arn(dead), world.chance(4) ? 2 : 1);
        Address queue = mix.createQueue("poisoned" + suffix, retention, Map.of("RedrivePolicy", policy.toJson()));
        QueueProducer producer = new QueueProducer(world, queue, retention);
        mix.often(3, producer::send);
        QueueConsumer consumer =
                mix.consume(5, new Outlet(queue.name(), producer.feed, Outlet.Order.NONE), queue, dead);
        mix.often(3, consumer::receiveAndFail);
        mix.often(1, () -> startOrCancelMove(dead));
        mix.often(1, () -> moveSome(dead, queue));
        if (world.chance(2)) {
            mix.often(1, () -> allowOrRefuseDeadLetters(dead));
        }
    }

    /** As an operator does. A FIFO group keeps its order only if none of it is left out. */
    private void moveSome(Address dead, Address source) {
        String text = Queues.isFifo(dead.name()) || world.chance(2) ? "" : world.random.nextInt(10) + ";";
        MessageScan scan = new MessageScan(
                MessageSelection.of(Set.of(Slot.State.values()), text), 0, Long.MAX_VALUE, 1 + world.random.nextInt(8));
        world.call(
                dead,
                new MoveSelected(scan, world.chance(2) ? null : source.name(), Set.of(source.name()), false),
                (outcome, span) -> {
                    if (outcome.changed() > 0) {
                        world.count("moves of selected messages");
                    }
                },
                () -> {});
    }

    private void startOrCancelMove(Address dead) {
        if (world.chance(3)) {
            world.call(
                    dead,
                    new MoveCommands.ListRecent(),
                    (tasks, span) -> tasks.stream()
                            .limit(1)
                            .forEach(task -> world.attempt(dead, new MoveCommands.Cancel(task.id()))),
                    () -> {});
        } else {
            world.attempt(dead, new MoveCommands.Start(null, world.chance(2) ? null : 5));
        }
    }

    private void allowOrRefuseDeadLetters(Address dead) {
        String policy = "{\"redrivePermission\":\"" + (world.chance(3) ? "denyAll" : "allowAll") + "\"}";
        world.call(
                dead,
                new QueueCommands.SetAttributes(Map.of("RedriveAllowPolicy", policy)),
                (done, span) -> {},
                () -> {});
    }
}
