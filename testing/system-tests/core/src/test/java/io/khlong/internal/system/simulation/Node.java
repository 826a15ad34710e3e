package io.khlong.internal.system.simulation;

import io.khlong.internal.buckets.bucket.Buckets;
import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Command;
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
                new DeliveryStreams(false, new FirehoseDriver(world, this)));
        engine = peers == null
                ? Engine.open(store, platform, kinds)
                : Engine.openInCluster(store, platform, kinds, peers);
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
