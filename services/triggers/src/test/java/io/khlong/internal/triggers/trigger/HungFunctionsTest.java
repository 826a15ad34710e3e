package io.khlong.internal.triggers.trigger;

import static org.assertj.core.api.Assertions.assertThat;

import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.memory.MemoryBudget;
import io.khlong.internal.engine.simulation.Simulation;
import io.khlong.internal.kit.JsonDocuments;
import io.khlong.internal.sqs.message.MessageContent;
import io.khlong.internal.sqs.message.QueueTarget;
import io.khlong.internal.sqs.queue.QueueCommands;
import io.khlong.internal.sqs.queue.Queues;
import io.khlong.internal.sqs.queue.Send;
import io.khlong.internal.triggers.event.BatchResult;
import io.khlong.internal.triggers.settings.TriggerSettings;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ObjectNode;

/** More triggers hang than the server has connections for. */
class HungFunctionsTest {
    private static final String ACCOUNT = "000000000000";
    private static final String REGION = "us-east-1";

    private final List<TriggerDriver.Batch> calls = new ArrayList<>();
    private final TriggerDriver driver = new TriggerDriver() {
        @Override
        public Runnable dispatch(Batch batch) {
            calls.add(batch);
            batch.onSent().run();
            return () -> {};
        }

        @Override
        public boolean takesOneCall(String target) {
            return false;
        }
    };
    private final Simulation simulation =
            new Simulation(1, Simulation.LARGE_CACHE, new Queues(false), new Triggers(driver));

    @ParameterizedTest
    @ValueSource(strings = {"http://hung/all", "http://hung/%d", "http://hung-%d/"})
    void triggerThatWorksIsNotDelayed(String urls) {
        simulation.restartWithHeap(64 << 20);
        create("proven", "http://well/proven");
        deliver("proven");
        MemoryBudget budget = simulation.engine().memory();
        long connections = budget.pool(MemoryBudget.Use.INVOCATIONS).limitBytes() / budget.callBytes(false);
        for (int i = 0; i < connections + 100; i++) {
            create("hung" + i, urls.replace("%d", "" + i));
            send("hung" + i);
        }
        simulation.runUntilIdle();
        assertThat(budget.pool(MemoryBudget.Use.INVOCATIONS).waiters()).isPositive();
        assertThat(budget.pool(MemoryBudget.Use.EVENTS).usedBytes()).isZero();
        assertThat(budget.pool(MemoryBudget.Use.CALLS).usedBytes()).isZero();

        deliver("proven");
        // A new trigger is like the hung ones, except for its server.
        if (urls.startsWith("http://hung/")) {
            create("new", "http://well/new");
            deliver("new");
        }
    }

    private static Address queue(String name) {
        return Queues.address(ACCOUNT, REGION, name);
    }

    private void create(String name, String url) {
        simulation.call(queue(name), new QueueCommands.Create(Map.of("VisibilityTimeout", "900"), Map.of()));
        ObjectNode document = JsonDocuments.newObject()
                .put(TriggerSettings.SOURCE, QueueTarget.arn(queue(name)).toString())
                .put(TriggerSettings.URL, url)
                .put("BatchSize", 10)
                .put("MaximumBatchingWindowInSeconds", 0);
        simulation.call(
                Triggers.address(ACCOUNT, REGION, name),
                new TriggerCommands.Create(JsonDocuments.write(document), Map.of(), null));
    }

    private void send(String name) {
        MessageContent content = MessageContent.of(new byte[] {'m'}, List.of(), ACCOUNT, null, null, null);
        simulation.call(queue(name), new Send(List.of(new Send.Entry(content, null)), false));
    }

    /** Sends a message, and answers the call that must follow while no time passes. */
    private void deliver(String name) {
        calls.clear();
        send(name);
        simulation.runUntilIdle();
        assertThat(calls).extracting(call -> call.trigger().name()).containsExactly(name);
        TriggerDriver.Batch call = calls.get(0);
        simulation.call(
                call.trigger(),
                new TriggerCommands.Finish(call.id(), BatchResult.of(BatchResult.Kind.ANSWERED, "", 200, List.of())));
        simulation.runUntilIdle();
    }
}
