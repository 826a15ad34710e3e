package io.khlong.internal.system.durability;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.khlong.internal.server.KhlongServer;
import io.khlong.internal.server.ServerOptions;
import io.khlong.internal.system.support.RawAws;
import io.khlong.internal.system.support.ServerProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What an operator sees of a damaged data folder. The store's own {@code DamageTest} tries every kind of damage. */
class DamagedFolderTest {
    @TempDir
    private Path folder;

    private Path data;
    private NumberedQueue queue;

    @BeforeEach
    void fill() {
        data = folder.resolve("data");
        try (KhlongServer server = startHere()) {
            queue = new NumberedQueue(server.endpoint(), 10_000);
            assertThat(queue.send(server.endpoint(), 10)).isNull();
        }
    }

    @Test
    void damageInTheJournalStopsTheStartWithOneLineAndARepairBringsEverythingBack() throws Exception {
        Path log = flipMiddleOfFirstSegment();

        ServerProcess.Exit exit = ServerProcess.runToExit(Map.of(), "serve", "--port", "0", "--data", data.toString());
        assertThat(exit.status()).isOne();
        assertThat(exit.errorLines())
                .singleElement()
                .asString()
                .contains("damaged", log.getFileName().toString());

        flipMiddleOfFirstSegment();
        try (KhlongServer server = startHere()) {
            queue.assertHoldsExactlyWhatWasAcknowledged(server.endpoint());
        }
    }

    @Test
    void damageThatAReadMeetsStopsTheServer() throws Exception {
        // This fills the segment, which the start after the next then has no need to read.
        try (KhlongServer server = startHere()) {
            assertThat(new NumberedQueue(server.endpoint(), 900_000).send(server.endpoint(), 50))
                    .isNull();
        }
        startHere().close();
        flipMiddleOfFirstSegment();

        try (ServerProcess server = ServerProcess.serveUnder(List.of(), data, folder.resolve("errors"))) {
            assertThatThrownBy(() -> queue.drain(server.endpoint())).isInstanceOf(RawAws.Failure.class);
            assertThat(server.awaitExit()).isOne();
            assertThat(folder.resolve("errors")).content().contains("khlong: The store in", "is damaged");
        }
    }

    private KhlongServer startHere() {
        return KhlongServer.start(
                ServerOptions.builder().port(0).dataFolder(data).build());
    }

    private Path flipMiddleOfFirstSegment() throws IOException {
        try (Stream<Path> files = Files.list(data.resolve("store"))) {
            Path file = files.filter(each -> each.getFileName().toString().startsWith("journal-"))
                    .min(Comparator.naturalOrder())
                    .orElseThrow();
            byte[] bytes = Files.readAllBytes(file);
            bytes[bytes.length / 2] ^= 1;
            return Files.write(file, bytes);
        }
    }
}
