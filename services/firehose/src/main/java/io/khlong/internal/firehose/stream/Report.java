package io.khlong.internal.firehose.stream;

import static java.util.Objects.requireNonNullElse;

import io.khlong.internal.engine.machine.Command;
import io.khlong.internal.engine.machine.Done;
import io.khlong.internal.engine.machine.Turn;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Ends an attempt. It is safe to repeat, and does nothing if the attempt no longer counts. The objects are null from a node of an earlier release. */
public record Report(
        BufferKey route,
        long ticket,
        AttemptOutcome outcome,
        @Nullable List<DeliveredObject> objects) implements Command<DeliveryStreamMachine, Done> {
    public Report(BufferKey route, long ticket, AttemptOutcome outcome) {
        this(route, ticket, outcome, List.of());
    }

    @Override
    public Done run(DeliveryStreamMachine machine, Turn turn) {
        DeliveryStream stream = machine.resourceIfAny();
        Buffer buffer = stream == null ? null : stream.buffers.running(route, ticket);
        if (stream != null && buffer != null) {
            stream.buffers.endAttempt(turn, buffer, outcome, requireNonNullElse(objects, List.of()));
        }
        return Done.DONE;
    }
}
