package io.khlong.internal.system.simulation;

import io.khlong.internal.buckets.bucket.Buckets;
import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Command;
import io.khlong.internal.engine.machine.Done;
import io.khlong.internal.engine.machine.MachineKind;
import io.khlong.internal.engine.runtime.Engine;
import io.khlong.internal.engine.runtime.Peers;
import io.khlong.internal.engine.runtime.Platform;
import io.khlong.internal.engine.runtime.UnavailableException;
import io.khlong.internal.engine.simulation.SimulatedProcess;
import io.khlong.internal.engine.simulation.Simulation;
import io.khlong.internal.engine.store.Store;
import io.khlong.internal.firehose.stream.DeliveryStreams;
import io.khlong.internal.kinesis.stream.Streams;
import io.khlong.internal.sns.courier.Couriers;
import io.khlong.internal.sns.delivery.Undelivered;
import io.khlong.internal.sns.topic.Topics;
import io.khlong.internal.sqs.queue.Queues;
import io.khlong.internal.tables.table.Tables;
import io.khlong.internal.triggers.driver.BatchRunner;
import io.khlong.internal.triggers.trigger.TriggerDriver;
import io.khlong.internal.triggers.trigger.Triggers;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** One run of one server process, with the services' machines and stand-ins for their drivers. */
final class Node {
    final SimulatedProcess process;
    final Engine engine;

    /** How far its own wall clock is from the world's. */
    long skewMillis;

    private final Set<Runnable> openCalls = new LinkedHashSet<>();

    /** The engine is not started. With no peers it is alone. */
    Node(World world, Store store, Peers peers) {
        process = new SimulatedProcess(world.scheduler);
        long cacheBytes = world.oneOf(List.of(Simulation.NO_CACHE, 20_000L, Simulation.LARGE_CACHE));
        Platform platform = process.platform(() -> world.wallClock().plusMillis(skewMillis), cacheBytes);
        SnsDrivers sns = new SnsDrivers(world, this);
        List<MachineKind> kinds = List.of(
                new Queues(false),
                new Topics(sns, false, true),
                new Couriers(sns),
                Undelivered.MACHINES,
                new Streams(false),
                new Buckets(false, TopicModel.BASE_URL),
                new Tables(),
                new Triggers(triggerDriver(world)),
                new DeliveryStreams(false, false, new FirehoseDriver(world, this)));
        engine = peers == null
                ? Engine.open(store, platform, kinds)
                : Engine.openInCluster(store, platform, kinds, peers);
    }

    /** The real driver, which is made when it is needed because it takes the engine. */
    private TriggerDriver triggerDriver(World world) {
        TriggerFunction function = new TriggerFunction(world, this);
        return new TriggerDriver() {
            @Override
            public Runnable dispatch(Batch batch) {
                return new BatchRunner(engine, function, process.outside(), Node.this::report, TopicModel.BASE_URL)
                        .dispatch(batch);
            }

            @Override
            public boolean takesOneCall(String target) {
                return false;
            }
        };
    }

    /** As {@code DriverReports}, on simulated time. */
    private void report(Address address, Command<?, Done> command) {
        var unused = engine.submit(address, command).exceptionally(failure -> {
            later(1_000, () -> report(address, command));
            return Done.DONE;
        });
    }

    /** A client's call, which fails if the process dies first. */
    <R> CompletableFuture<R> call(Address address, Command<?, R> command) {
        CompletableFuture<R> answer = new CompletableFuture<>();
        Runnable breakOff = () -> answer.completeExceptionally(new UnavailableException("The connection broke."));
        openCalls.add(breakOff);
        var unused = engine.submit(address, command).whenComplete((reply, failure) -> {
            openCalls.remove(breakOff);
            if (failure == null) {
                answer.complete(reply);
            } else {
                answer.completeExceptionally(failure);
            }
        });
        return answer;
    }

    /** A driver's call, whose reply does not matter. */
    void tell(Address address, Command<?, ?> command) {
        var unused = engine.submit(address, command);
    }

    void later(long millis, Runnable task) {
        process.outside().schedule(task, millis);
    }

    void kill() {
        process.kill();
        openCalls.forEach(Runnable::run);
    }
}
