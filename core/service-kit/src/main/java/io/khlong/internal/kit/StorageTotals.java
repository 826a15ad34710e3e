package io.khlong.internal.kit;

import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Command;
import io.khlong.internal.engine.machine.MachineKind;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.engine.machine.Untimed;
import io.khlong.internal.engine.store.StoreReader;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;

/** Adds up what each account stores on all nodes, from the nodes' own reports. It stores nothing itself. */
public final class StorageTotals implements Restorable, Untimed {
    private static final String KIND = "storage-totals";

    /** About as long as a lost node's partitions take to be loaded, and so reported, by the others. */
    private static final long REPORT_LIFETIME_MILLIS = 5_000;

    public static final MachineKind MACHINES = Restorable.kind(KIND, (address, cache) -> new StorageTotals());
    public static final Address ADDRESS = new Address(KIND, "", "", "");

    private record Held(long at, Map<String, Long> byAccount) {}

    private final Map<UUID, Held> byNode = new HashMap<>();

    private StorageTotals() {}

    /** Replaces the node's last report, and replies with the sums. */
    public record Report(UUID node, Map<String, Long> byAccount) implements Command<StorageTotals, Map<String, Long>> {
        @Override
        public Map<String, Long> run(StorageTotals totals, Turn turn) {
            totals.byNode.put(node, new Held(turn.now(), byAccount));
            totals.byNode.values().removeIf(held -> turn.now() - held.at > REPORT_LIFETIME_MILLIS);
            Map<String, Long> sums = new HashMap<>();
            totals.byNode
                    .values()
                    .forEach(held -> held.byAccount.forEach((account, bytes) -> sums.merge(account, bytes, Long::sum)));
            return sums;
        }
    }

    @Override
    public void restore(byte[] root, StoreReader store) {
        // It writes no root, so there is none to read.
    }

    @Override
    public boolean isVacant() {
        return byNode.isEmpty();
    }
}
