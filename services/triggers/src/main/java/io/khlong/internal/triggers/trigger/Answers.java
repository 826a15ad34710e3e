package io.khlong.internal.triggers.trigger;

import io.khlong.internal.engine.machine.Command;
import io.khlong.internal.engine.machine.Done;
import io.khlong.internal.engine.machine.Turn;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** What a trigger will do with each answer that it awaits, from its source or its driver. */
final class Answers {
    private final Map<Long, BiConsumer<Turn, @Nullable Object>> awaited = new HashMap<>(4);

    /** The reply is empty if the source did not answer. */
    record Answer<R>(long id, Optional<R> reply) implements Command<TriggerMachine, Done> {
        static <R> Answer<R> of(long id, R reply) {
            return new Answer<>(id, Optional.of(reply));
        }

        @Override
        public Done run(TriggerMachine machine, Turn turn) {
            machine.answer(turn, id, reply.orElse(null));
            return Done.DONE;
        }
    }

    /** Returns the id that the answer must have. It is random, so an answer to an earlier owner of the trigger fits nothing. */
    @SuppressWarnings("unchecked") // An id is given to one question, whose answer has one type.
    <R> long expect(Turn turn, BiConsumer<Turn, @Nullable R> onReply) {
        long id = turn.newId();
        awaited.put(id, (later, reply) -> onReply.accept(later, (R) reply));
        return id;
    }

    void deliver(Turn turn, long id, @Nullable Object reply) {
        BiConsumer<Turn, @Nullable Object> onReply = awaited.remove(id);
        if (onReply != null) {
            onReply.accept(turn, reply);
        }
    }

    void forget(long id) {
        awaited.remove(id);
    }

    void forgetAll() {
        awaited.clear();
    }
}
