package io.khlong.internal.system.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.khlong.internal.kit.auth.AccessKey;
import io.khlong.internal.server.DatabaseOptions;
import io.khlong.internal.server.KhlongServer;
import io.khlong.internal.server.Reloader;
import io.khlong.internal.server.SecurityOptions;
import io.khlong.internal.server.ServerOptions;
import io.khlong.internal.store.postgres.LocalPostgres;
import io.khlong.internal.system.support.Keys;
import io.khlong.internal.system.support.LogLines;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReloadedNodesTest {
    @TempDir
    private Path folder;

    @Test
    void aNodeIsComparedWithTheOthersByTheKeysThatTheyHaveNow() {
        String database = LocalPostgres.shared().urlOf(LocalPostgres.shared().newSchema());
        Reloader.Reread rotated = new Reloader.Reread(node(database, "new"), List.of());
        try (LogLines log = new LogLines();
                KhlongServer first = KhlongServer.start(node(database, "old"), () -> rotated)) {
            first.reload().join();
            try (KhlongServer second = KhlongServer.start(
                    node(database, "new"), () -> new Reloader.Reread(node(database, "newer"), List.of()))) {
                second.reload().join();

                assertThat(log.await("is reloaded too"))
                        .contains(first.endpoint().toString(), "access-keys");
            }
        }
    }

    private ServerOptions node(String database, String keyId) {
        List<AccessKey> keys = List.of(new AccessKey(keyId, Keys.SECRET, Keys.OWNERS_ACCOUNT, null));
        return ServerOptions.builder()
                .port(0)
                .dataFolder(folder)
                .database(new DatabaseOptions(database, null, null))
                .security(new SecurityOptions(keys, false, Set.of(), Set.of()))
                .build();
    }
}
