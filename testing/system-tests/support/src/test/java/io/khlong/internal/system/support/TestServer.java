package io.khlong.internal.system.support;

import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.store.Section;
import io.khlong.internal.engine.store.Store;
import io.khlong.internal.engine.store.Write;
import io.khlong.internal.kit.admin.AdminRoute;
import io.khlong.internal.server.DatabaseOptions;
import io.khlong.internal.server.Folders;
import io.khlong.internal.server.KhlongServer;
import io.khlong.internal.server.ServerOptions;
import io.khlong.internal.store.postgres.LocalPostgres;
import io.khlong.internal.store.postgres.PostgresStore;
import io.khlong.internal.store.postgres.PostgresUrl;
import io.khlong.internal.store.rocksdb.DiskReserve;
import io.khlong.internal.store.rocksdb.RocksDbStore;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;

/**
 * A server in the test's JVM, on RocksDB and a free port, shared by the tests of one class. Its clock stands still
 * until a test advances it. Use it as a static {@code @RegisterExtension} field. With
 * {@code -Dkhlong.test.store=postgresql} it is on PostgreSQL instead.
 */
public final class TestServer implements BeforeAllCallback, AfterAllCallback {
    private static final boolean ON_POSTGRESQL = "postgresql".equals(System.getProperty("khlong.test.store"));
    private static final AtomicInteger NAMES = new AtomicInteger();

    private final InstantSource wallClock = InstantSource.fixed(Instant.now());
    private final UnaryOperator<ServerOptions.Builder> customize;
    private final List<AutoCloseable> clients = new ArrayList<>();
    private Path dataFolder;
    private String databaseUrl;
    private KhlongServer server;

    public TestServer() {
        this(options -> options);
    }

    public TestServer(UnaryOperator<ServerOptions.Builder> customize) {
        this.customize = customize;
    }

    /** A name that no other test uses. */
    public static String uniqueName() {
        return "test-" + NAMES.incrementAndGet();
    }

    @Override
    public void beforeAll(ExtensionContext context) throws IOException {
        dataFolder = Files.createTempDirectory("khlong-test");
        if (ON_POSTGRESQL) {
            databaseUrl = LocalPostgres.shared().urlOf(LocalPostgres.shared().newSchema());
        }
        start();
    }

    private void start() {
        ServerOptions.Builder options = ServerOptions.builder()
                .port(0)
                .dataFolder(dataFolder)
                .testControls(true)
                .wallClock(wallClock);
        if (databaseUrl != null) {
            options.database(new DatabaseOptions(databaseUrl, null, null));
        }
        ServerOptions all = customize.apply(options).build();
        // On PostgreSQL, Firehose writes to a bucket in the store. Only an embedded server also shows that as files.
        server = databaseUrl == null ? KhlongServer.start(all) : KhlongServer.startEmbedded(all);
    }

    public URI endpoint() {
        return server.endpoint();
    }

    public Path dataFolder() {
        return dataFolder;
    }

    /** Where a delivery stream's objects go. */
    public Path bucket(String name) {
        return dataFolder.resolve("buckets").resolve(name);
    }

    /** A client for the default account and region, which is closed with the server. */
    public <B extends AwsClientBuilder<B, C>, C extends AutoCloseable> C client(B builder) {
        return client(builder, "test", Clients.REGION);
    }

    public <B extends AwsClientBuilder<B, C>, C extends AutoCloseable> C client(
            B builder, String keyId, String region) {
        C client = Clients.connect(builder, endpoint(), keyId, region);
        clients.add(client);
        return client;
    }

    public void advance(Duration jump) {
        RawHttp.advanceClock(endpoint(), jump);
    }

    /** For a server with keys. */
    public void advance(Duration jump, String authorization) {
        RawHttp.advanceClock(endpoint(), jump, "Authorization", authorization);
    }

    public List<AdminRoute> adminRoutes() {
        return server.adminRoutes();
    }

    /** Stops cleanly, and starts again on the same data and a new port, so make new clients afterwards. */
    public void restart() {
        server.close();
        start();
    }

    /** Restarts with the ends of these resources' stored definitions cut off. */
    public void restartWithDamaged(List<Address> resources) {
        server.close();
        try (Store store = databaseUrl == null
                ? RocksDbStore.open(
                        dataFolder.resolve("store"), dataFolder.resolve("native"), new DiskReserve(dataFolder, null))
                : PostgresStore.open(PostgresUrl.parse(databaseUrl, null), 1)) {
            for (Address resource : resources) {
                Write cut = new Write.Put(resource.rootKey(), Arrays.copyOf(store.get(resource.rootKey()), 12));
                store.commit(
                        List.of(new Section(resource.partition(), store.claim(resource.partition()), List.of(cut))));
            }
        }
        start();
    }

    @Override
    public void afterAll(ExtensionContext context) throws Exception {
        for (AutoCloseable client : clients) {
            client.close();
        }
        clients.clear();
        server.close();
        Folders.delete(dataFolder);
    }
}
