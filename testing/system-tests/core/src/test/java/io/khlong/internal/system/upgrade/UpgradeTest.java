package io.khlong.internal.system.upgrade;

import io.khlong.internal.plugin.cli.ProgressBar;
import io.khlong.internal.server.DatabaseOptions;
import io.khlong.internal.server.KhlongServer;
import io.khlong.internal.server.OfflineStore;
import io.khlong.internal.server.ServerOptions;
import io.khlong.internal.server.Transfers;
import io.khlong.internal.store.postgres.LocalPostgres;
import io.khlong.internal.system.support.Destinations;
import io.khlong.internal.system.support.RawAws;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Whatever a release has written must open whole in every later one. A fixture is never changed or removed. */
class UpgradeTest {
    @TempDir
    private Path data;

    static Stream<Fixture> dataFolders() throws IOException {
        return fixtures().stream().filter(fixture -> !fixture.isDatabase());
    }

    static Stream<Fixture> databases() throws IOException {
        return fixtures().stream().filter(Fixture::isDatabase);
    }

    private static List<Fixture> fixtures() throws IOException {
        try (Stream<Path> folders = Files.list(Fixture.ALL)) {
            return folders.sorted().map(Fixture::new).toList();
        }
    }

    @ParameterizedTest
    @MethodSource("dataFolders")
    void aDataFolderOpensWithEveryKindOfState(Fixture fixture) throws IOException {
        fixture.unpack(data);
        check(data, fixture);
    }

    @ParameterizedTest
    @MethodSource("dataFolders")
    void anExportImportsWithEveryKindOfState(Fixture fixture) throws IOException {
        Transfers.importInto(new OfflineStore(data, null), fixture.exportFile(), false, ProgressBar.hidden());
        check(data, fixture);
    }

    @ParameterizedTest
    @MethodSource("databases")
    void aDatabaseOpensWithEveryKindOfState(Fixture fixture) throws IOException {
        checkDatabase(data, fixture);
    }

    static void checkDatabase(Path data, Fixture fixture) throws IOException {
        try (LocalPostgres database = LocalPostgres.create()) {
            fixture.restore(database);
            check(ServerOptions.builder().database(new DatabaseOptions(database.url(), null, null)), data, fixture);
        }
    }

    static void check(Path data, Fixture fixture) throws IOException {
        check(ServerOptions.builder(), data, fixture);
    }

    private static void check(ServerOptions.Builder store, Path data, Fixture fixture) throws IOException {
        // The server's clock never runs backwards, so with a wall clock in the past it stands where it was.
        ServerOptions options = store.port(0)
                .dataFolder(data)
                .testControls(true)
                .encryptionKeyFile(fixture.keyFile())
                .wallClock(InstantSource.fixed(Instant.EPOCH))
                .build();
        try (KhlongServer server = KhlongServer.start(options);
                Destinations destinations = new Destinations()) {
            Site site =
                    new Site(new RawAws(server.endpoint()), data, destinations, fixture.notes(), fixture.isDatabase());
            KeptState.all().forEach(state -> state.check(site));
            site.advance(Duration.ofMinutes(20));
            KeptState.all().forEach(state -> state.checkLater(site));
        }
    }
}
