package io.khlong.internal.server;

import static org.assertj.core.api.Assertions.assertThat;

import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Cache;
import io.khlong.internal.engine.machine.Storing;
import io.khlong.internal.engine.memory.MemoryBudget;
import java.util.Map;
import org.junit.jupiter.api.Test;

class StorageCoverageTest {
    /** With the reason why each needs no counting. What they hold in memory is held to the account's share of that. */
    private static final Map<String, String> EXEMPT = Map.of(
            "SecretKeeper", "the server's own secret",
            "KeyKeeper", "the server's own signing key",
            "StorageTotals", "stores nothing",
            "AccountMachine", "one small record of settings for an account",
            "QueueNameMachine", "one name for a stream's queue",
            "SmsAccount", "settings and phone numbers, and no messages",
            "TriggerMachine",
                    "checkpoints and a bounded list of skipped batches; its outbox is counted, as every sender's is");

    @Test
    void everyKindOfMachineIsCountedAgainstTheStorageLimitOrIsExempt() {
        ServerOptions options = ServerOptions.builder().build();
        try (Services services = new Services(
                options, "http://127.0.0.1", new MemoryBudget(1 << 30, 1, 1), false, new LocalStackSupport(options))) {
            assertThat(services.machineKinds().stream()
                            .map(kind -> kind.vacant(
                                    new Address(kind.name(), "000000000000", "us-east-1", "name"), new Cache(1 << 20)))
                            .filter(machine -> !(machine instanceof Storing))
                            .map(machine -> machine.getClass().getSimpleName()))
                    .containsExactlyInAnyOrderElementsOf(EXEMPT.keySet());
        }
    }
}
