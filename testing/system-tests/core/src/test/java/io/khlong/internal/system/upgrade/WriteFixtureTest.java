package io.khlong.internal.system.upgrade;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;

import io.khlong.internal.store.postgres.LocalPostgres;
import io.khlong.internal.system.support.Await;
import io.khlong.internal.system.support.Destinations;
import io.khlong.internal.system.support.Folders;
import io.khlong.internal.system.support.RawAws;
import io.khlong.internal.system.support.ServerProcess;
import java.io.IOException;
import java.io.Writer;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/**
 * Has a release write a new fixture: {@code -Dkhlong.fixture=NAME}, with {@code -Dkhlong.fixture.jar=FILE} for another
 * build, {@code -Dkhlong.fixture.encrypted=true} for a key file, and {@code -Dkhlong.fixture.postgresql=true} for a database.
 */
@EnabledIfSystemProperty(named = "khlong.fixture", matches = ".+", disabledReason = "Needs -Dkhlong.fixture")
class WriteFixtureTest {
    private static final int JOURNAL_HEADER_BYTES = 20;

    /** With two cores the server has one loop, which then puts the last calls into one commit. */
    private static final Map<String, String> TWO_CORES = Map.of("JDK_JAVA_OPTIONS", "-XX:ActiveProcessorCount=2");

    /** In a key that the last calls write. Keys are not encrypted, and hold a name with one added to each byte. */
    private static final String LAST_CALLS_MARK = SnsState.MISSING_QUEUE
            .chars()
            .mapToObj(next -> Character.toString(next + 1))
            .collect(Collectors.joining());

    private final Properties notes = new Properties();

    @TempDir
    private Path data;

    @Test
    void write() throws Exception {
        System.setProperty("khlong.jar", System.getProperty("khlong.fixture.jar", System.getProperty("khlong.jar")));
        Fixture fixture = new Fixture(Files.createDirectory(Fixture.ALL.resolve(System.getProperty("khlong.fixture"))));
        if (Boolean.getBoolean("khlong.fixture.encrypted")) {
            fixture.addKey();
        }
        if (Boolean.getBoolean("khlong.fixture.postgresql")) {
            writeDatabase(fixture);
        } else {
            writeDataFolder(fixture);
        }
    }

    private void writeDataFolder(Fixture fixture) throws IOException, InterruptedException {
        // Earlier calls leave the same mark in the journal.
        AtomicInteger earlierMark = new AtomicInteger();
        writeState(fixture, "rocksdb", () -> earlierMark.set(journalText().lastIndexOf(LAST_CALLS_MARK)));
        cutJournalAfterMarkFrom(earlierMark.get() + 1);
        fixture.pack(data);
        ServerProcess.Exit export = ServerProcess.runToExit(
                Map.of(),
                "export",
                "--data",
                data.toString(),
                fixture.exportFile().toString());
        assertThat(export.status()).as("%s", export).isZero();
        UpgradeTest.check(data, fixture);
    }

    private void writeDatabase(Fixture fixture) throws IOException, InterruptedException {
        try (LocalPostgres database = LocalPostgres.create()) {
            writeState(fixture, database.url(), () -> refuseCommitsAfterLastCalls(database));
            assertThat(database.execute("SELECT has_last_calls()"))
                    .as("a hand-off is left unsettled")
                    .isEqualTo("t");
            database.execute("DROP FUNCTION has_last_calls, refuse CASCADE");
            fixture.dump(database);
        }
        UpgradeTest.checkDatabase(data, fixture);
    }

    private void writeState(Fixture fixture, String store, Runnable beforeLastCalls)
            throws IOException, InterruptedException {
        try (Destinations destinations = new Destinations();
                Destinations gateway = new Destinations()) {
            gateway.setDown(true);
            List<String> arguments = new ArrayList<>(List.of(
                    "serve",
                    "--port",
                    "0",
                    "--test-controls",
                    "--store",
                    store,
                    "--data",
                    data.toString(),
                    "--sns-sms-gateway",
                    gateway.webhook("texts", (text, id) -> {})));
            if (fixture.keyFile() != null) {
                arguments.addAll(
                        List.of("--encryption-key-file", fixture.keyFile().toString()));
            }
            try (ServerProcess server = ServerProcess.start(TWO_CORES, arguments)) {
                KeptState.all()
                        .forEach(state -> state.write(new Site(
                                new RawAws(server.endpoint()), data, destinations, notes, !store.equals("rocksdb"))));
            }
            try (ServerProcess server = ServerProcess.start(TWO_CORES, arguments)) {
                Site site =
                        new Site(new RawAws(server.endpoint()), data, destinations, notes, !store.equals("rocksdb"));
                // Backwards, so that a delivery stream reads from Kinesis, and the move task starts last.
                for (int i = KeptState.all().size() - 1; i >= 0; i--) {
                    KeptState.all().get(i).writeFleeting(site);
                }
                // This opens the connections, so that accepting one does not put its call in a later commit.
                makeTogether(server, Collections.nCopies(8, () -> site.aws().sqs("ListQueues", "{}")));
                beforeLastCalls.run();
                makeTogether(
                        server,
                        KeptState.all().stream()
                                .flatMap(state -> state.lastCalls(site).stream())
                                .toList());
            }
        }
        try (Writer out = Files.newBufferedWriter(fixture.notesFile())) {
            notes.store(out, null);
        }
    }

    /** The server is frozen while the calls are sent, so it finds them all at once. */
    private static void makeTogether(ServerProcess server, List<Runnable> calls)
            throws IOException, InterruptedException {
        signal("-STOP", server);
        List<CompletableFuture<Void>> replies = calls.stream()
                .map(call -> CompletableFuture.runAsync(call, task -> new Thread(task).start()))
                .toList();
        Await.pause(Duration.ofSeconds(2));
        signal("-CONT", server);
        // A call that waits for its hand-off can fail. The check at the end shows whether it took effect.
        replies.forEach(reply -> reply.exceptionally(failure -> null).join());
    }

    private static void signal(String signal, ServerProcess server) throws IOException, InterruptedException {
        assertThat(new ProcessBuilder("sh", "-c", "kill " + signal + " " + server.pid())
                        .start()
                        .waitFor())
                .isZero();
    }

    /** Leaves the database as if the node had been cut off just after that commit. */
    private static void refuseCommitsAfterLastCalls(LocalPostgres database) {
        database.execute("""
                CREATE FUNCTION has_last_calls() RETURNS boolean LANGUAGE sql AS $$
                    SELECT EXISTS (SELECT FROM khlong_entries WHERE stamp > %s AND position('%s'::bytea IN key) > 0) $$;
                CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS $$
                    BEGIN ASSERT NOT has_last_calls(); RETURN NULL; END $$;
                CREATE TRIGGER refuse BEFORE INSERT OR DELETE ON khlong_entries EXECUTE FUNCTION refuse()
                """.formatted(database.execute("SELECT last_value FROM khlong_stamps"), LAST_CALLS_MARK));
    }

    /** Leaves the store as a power cut just after the last calls' commit would have. */
    private void cutJournalAfterMarkFrom(int offset) throws IOException {
        String journal = journalText();
        byte[] bytes = journal.getBytes(ISO_8859_1);
        int mark = journal.indexOf(LAST_CALLS_MARK, offset);
        assertThat(mark).as("where the journal has the last publish's hand-off").isPositive();
        ByteBuffer records = ByteBuffer.wrap(bytes);
        int end = 0;
        while (end <= mark) {
            // A header has a stamp, two lengths and a checksum.
            end += JOURNAL_HEADER_BYTES + records.getInt(end + 8) + records.getInt(end + 12);
        }
        assertThat(end)
                .as("the hand-offs had commits of their own")
                .isLessThan(journal.trim().length());
        Files.write(newestJournalFile(), Arrays.copyOf(bytes, end));
        Files.deleteIfExists(data.resolve("store").resolve("WITNESS"));
    }

    private String journalText() {
        return contentOf(newestJournalFile().toFile(), ISO_8859_1);
    }

    private Path newestJournalFile() {
        return Folders.filesUnder(data.resolve("store")).stream()
                .filter(file -> file.toString().endsWith(".log"))
                .max(Comparator.naturalOrder())
                .orElseThrow();
    }
}
