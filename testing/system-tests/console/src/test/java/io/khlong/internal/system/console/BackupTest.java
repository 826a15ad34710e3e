package io.khlong.internal.system.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import io.khlong.internal.engine.transfer.ExportFile;
import io.khlong.internal.plugin.cli.ProgressBar;
import io.khlong.internal.server.KhlongServer;
import io.khlong.internal.server.OfflineStore;
import io.khlong.internal.server.ServerOptions;
import io.khlong.internal.server.Transfers;
import io.khlong.internal.system.support.Keys;
import io.khlong.internal.system.support.RawAws;
import io.khlong.internal.system.support.RawHttp;
import io.khlong.internal.system.support.Relay;
import io.khlong.internal.system.support.TestServer;
import io.khlong.internal.system.support.load.CheckedLoad;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** {@code khlong export --endpoint}. */
class BackupTest {
    @RegisterExtension
    static final TestServer WITH_KEYS = Keys.server();

    private static final Duration INTERVAL = Duration.ofMillis(80);
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    @TempDir
    private Path folder;

    /**
     * What a server acknowledges after its snapshot is rightly missing from the backup. So one load is cut off in
     * mid-call just before, and goes on against the restored server. A second keeps the first server busy throughout.
     */
    @Test
    void aBackupTakenUnderLoadRestoresWithNoViolation() throws IOException {
        Path file = folder.resolve("backup");
        KhlongServer first = KhlongServer.start(in("first").build());
        Relay relay = new Relay(List.of(first.endpoint().getPort()));
        AtomicReference<URI> endpoint = new AtomicReference<>(relay.endpoint());
        try (CheckedLoad moved = new CheckedLoad(() -> List.of(endpoint.get()), INTERVAL, PATIENCE)) {
            try (first;
                    CheckedLoad staying = new CheckedLoad(() -> List.of(first.endpoint()), INTERVAL, PATIENCE)) {
                moved.awaitProgress();
                moved.setDestinationsDown(true);
                relay.close();
                assertThat(export(first.endpoint(), file).expect(0)).contains("Exported");

                CheckedLoad.Report meanwhile = staying.finishWithoutRereading();
                assertThat(meanwhile.violations()).isEmpty();
                assertThat(meanwhile.calls().failedAttempts()).isEmpty();
            }
            try (KhlongServer restored = restore(file)) {
                moved.setDestinationsDown(false);
                // Past the leases whose replies were lost, and the waits before deliveries are retried.
                RawHttp.advanceClock(restored.endpoint(), Duration.ofMinutes(1));
                endpoint.set(restored.endpoint());
                moved.awaitProgress();

                assertThat(moved.finish().violations()).isEmpty();
            }
        }
    }

    @ParameterizedTest
    @EnumSource(ServerOptions.StoreKind.class)
    void aBackupIsOfTheMomentThatItBegan(ServerOptions.StoreKind store) throws IOException {
        Path file = folder.resolve("backup");
        try (KhlongServer server = KhlongServer.start(in("first").store(store).build());
                InputStream backup = beginLargeBackup(server)) {
            new RawAws(server.endpoint()).sqs("DeleteQueue", "{'QueueUrl': 'large'}");
            assertThat(export(server.endpoint(), file).expect(5)).contains("Another backup");
            Files.copy(backup, file);
        }
        try (KhlongServer restored = restore(file)) {
            assertThat(new RawAws(restored.endpoint())
                            .sqs("ReceiveMessage", "{'QueueUrl': 'large'}")
                            .findValuesAsString("Body"))
                    .containsExactly("x".repeat(1 << 20));
        }
    }

    @Test
    void aStopCutsABackupOff() throws IOException {
        KhlongServer server = KhlongServer.start(in("first").build());
        try (InputStream backup = beginLargeBackup(server)) {
            server.close();

            assertThatThrownBy(backup::readAllBytes).isInstanceOf(IOException.class);
        }
    }

    @Test
    void aBackupThatIsCutShortLeavesTheEarlierOne() throws IOException {
        Path file = folder.resolve("backup");
        Shell.as(WITH_KEYS, Keys.OWNER).run("export", file).expect(0);
        byte[] whole = Files.readAllBytes(file);
        // As a proxy might, it ends the reply in good order.
        HttpServer proxy = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        proxy.createContext("/", exchange -> {
            try (exchange) {
                exchange.sendResponseHeaders(200, 0);
                if (exchange.getRequestURI().getPath().endsWith("/export")) {
                    exchange.getResponseBody().write(whole, 0, whole.length - 1);
                } else {
                    exchange.getResponseBody().write("{\"account\": \"000000000000\"}".getBytes(UTF_8));
                }
            }
        });
        proxy.start();
        try {
            URI endpoint = URI.create("http://127.0.0.1:" + proxy.getAddress().getPort());
            assertThat(export(endpoint, file).expect(5)).contains("did not arrive whole");
        } finally {
            proxy.stop(0);
        }
        assertThat(folder.toFile().list()).containsExactly("backup");
        assertThat(file).hasBinaryContent(whole);
    }

    @Test
    void onlyTheOperatorGetsABackup() throws IOException {
        Path file = folder.resolve("backup");

        export(WITH_KEYS.endpoint(), file).expect(4);
        Shell.as(WITH_KEYS, Keys.STRANGER).run("export", file).expect(4);
        Shell.as(WITH_KEYS, Keys.POWERLESS).run("export", file).expect(4);
        assertThat(folder).isEmptyDirectory();

        Shell.as(WITH_KEYS, Keys.OWNER).run("export", file).expect(0);
        try (InputStream in = Files.newInputStream(file)) {
            assertThat(ExportFile.read(in, row -> {})).isPositive();
        }
    }

    /** It is more than the sockets hold, so the server has not finished when this returns. */
    private static InputStream beginLargeBackup(KhlongServer server) throws IOException {
        RawAws aws = new RawAws(server.endpoint());
        aws.sqs("CreateQueue", "{'QueueName': 'large'}");
        for (int i = 0; i < 16; i++) {
            aws.sqs("SendMessage", "{'QueueUrl': 'large', 'MessageBody': '%s'}", "x".repeat(1 << 20));
        }
        return server.endpoint().resolve("/_khlong/api/v1/export").toURL().openStream();
    }

    private static Shell.Result export(URI endpoint, Path file) {
        return new Shell(endpoint, Map.of()).run("export", file);
    }

    private KhlongServer restore(Path file) {
        Transfers.importInto(new OfflineStore(folder.resolve("restored"), null), file, false, ProgressBar.hidden());
        return KhlongServer.start(in("restored").build());
    }

    private ServerOptions.Builder in(String name) {
        return ServerOptions.builder().port(0).testControls(true).dataFolder(folder.resolve(name));
    }
}
