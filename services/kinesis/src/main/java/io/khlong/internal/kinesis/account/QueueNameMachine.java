package io.khlong.internal.kinesis.account;

import io.khlong.internal.engine.codec.Decoder;
import io.khlong.internal.engine.codec.Encoder;
import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Command;
import io.khlong.internal.engine.machine.MachineKind;
import io.khlong.internal.engine.machine.Resettable;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.engine.machine.Untimed;
import io.khlong.internal.engine.store.StoreReader;
import io.khlong.internal.kit.Restorable;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One queue name of an account and region, and the queue that last claimed it. A crash can leave a claim whose queue
 * does not exist, so the claim's stream has the last word on whether the name is taken.
 */
public final class QueueNameMachine implements Restorable, Untimed, Resettable {
    private static final String KIND = "kinesis-queue-name";
    private static final int VERSION = 1;

    public static final MachineKind MACHINES = Restorable.kind(KIND, (address, cache) -> new QueueNameMachine(address));

    public record Holder(String streamName, String queueId) {}

    private final Address address;
    private @Nullable Holder holder;

    private QueueNameMachine(Address address) {
        this.address = address;
    }

    public static Address address(Address stream, String queueName) {
        return new Address(KIND, stream.account(), stream.region(), queueName);
    }

    public record GetHolder() implements Command<QueueNameMachine, Optional<Holder>> {
        @Override
        public Optional<Holder> run(QueueNameMachine machine, Turn turn) {
            return Optional.ofNullable(machine.holder);
        }
    }

    /** Gives the name to the next holder, or to none. It replies with false if some other than the expected one has it. */
    public record Replace(
            @Nullable Holder expected, @Nullable Holder next) implements Command<QueueNameMachine, Boolean> {
        @Override
        public Boolean run(QueueNameMachine machine, Turn turn) {
            if (machine.holder != null && !machine.holder.equals(expected)) {
                return false;
            }
            if (next == null) {
                machine.reset(turn);
            } else {
                turn.reserveResident(machine.isVacant() ? BASE_BYTES : 0);
                machine.holder = next;
                turn.put(
                        machine.address.rootKey(),
                        new Encoder(VERSION)
                                .text(next.streamName)
                                .text(next.queueId)
                                .toBytes());
            }
            return true;
        }
    }

    @Override
    public void restore(byte[] root, StoreReader store) {
        Decoder in = new Decoder(root, VERSION);
        holder = new Holder(in.text(), in.text());
    }

    @Override
    public void reset(Turn turn) {
        holder = null;
        turn.delete(address.rootKey());
    }

    @Override
    public boolean isVacant() {
        return holder == null;
    }
}
