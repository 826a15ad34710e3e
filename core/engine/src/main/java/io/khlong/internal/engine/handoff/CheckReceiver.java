package io.khlong.internal.engine.handoff;

import io.khlong.internal.engine.machine.Command;
import io.khlong.internal.engine.machine.Turn;
import java.util.Optional;

/** Asks whether a resource would take a sender's entries now, so that a setting that names it can be refused at once. */
public record CheckReceiver(Origin sender) implements Command<Receiver, Optional<Refusal>> {
    @Override
    public Optional<Refusal> run(Receiver receiver, Turn turn) {
        return Optional.ofNullable(receiver.inbox() == null ? Refusal.GONE : receiver.refusalOf(sender, turn.now()));
    }
}
