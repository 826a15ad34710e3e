package io.khlong.internal.engine.handoff;

import io.khlong.internal.engine.machine.Machine;
import io.khlong.internal.engine.machine.Turn;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A machine that other machines hand entries to. It defines what their payloads mean. */
public interface Receiver extends Machine {
    /** Null while the resource does not exist, so that everything is refused as gone. */
    @Nullable
    Inbox inbox();

    /** Why it would refuse whatever this sender handed over, or null. It is asked only while it has an inbox. */
    default @Nullable Refusal refusalOf(Origin sender, long now) {
        return null;
    }

    /**
     * Takes or refuses each payload, in order; it sees each exactly once. It may read before it changes anything, and
     * throws no {@link Rejection}.
     *
     * @return the refusals, by index
     */
    Map<Integer, Refusal> accept(Turn turn, Origin sender, List<byte[]> payloads);
}
