package io.khlong.internal.kit.access;

import io.khlong.internal.engine.machine.Command;
import io.khlong.internal.engine.machine.Done;
import io.khlong.internal.engine.machine.Machine;
import io.khlong.internal.engine.machine.SetAside;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.engine.store.Key;
import io.khlong.internal.kit.policy.Policy;
import java.util.List;

/** A machine whose resource can have a policy. */
public interface Protected extends Machine {
    /** Applies {@link Claim#check} to the policy as it is now. It reads nothing from the store. */
    void admit(Claim claim);

    /** The check alone. */
    record Admit(Claim claim) implements Command<Protected, Done> {
        @Override
        public Done run(Protected machine, Turn turn) {
            machine.admit(claim);
            return Done.DONE;
        }

        /** Its policy cannot be read, so a deletion is open to the owner's account alone. */
        @Override
        public Done runSetAside(SetAside resource, Turn turn) {
            if (!claim.attempt().action().contains(":Delete")) {
                throw resource.refusal();
            }
            claim.check(resource.owner(), Policy.NONE);
            return Done.DONE;
        }
    }

    /** The check and a command in one turn, so that they cost one trip and wait for one commit. */
    record Guarded<M extends Protected, R>(Claim claim, Command<M, R> command) implements Command<M, R> {
        @Override
        public R run(M machine, Turn turn) {
            machine.admit(claim);
            return command.run(machine, turn);
        }

        @Override
        public List<Key> keysAhead(M machine, Turn turn) {
            return command.keysAhead(machine, turn);
        }
    }
}
