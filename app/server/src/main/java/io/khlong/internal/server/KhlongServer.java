package io.khlong.internal.server;

import static io.khlong.internal.engine.Invariants.check;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.khlong.internal.engine.memory.MemoryBudget;
import io.khlong.internal.engine.runtime.BufferedSecureRandom;
import io.khlong.internal.engine.runtime.Engine;
import io.khlong.internal.engine.runtime.Loop;
import io.khlong.internal.engine.runtime.Platform;
import io.khlong.internal.engine.store.MemoryStore;
import io.khlong.internal.engine.store.Store;
import io.khlong.internal.engine.store.StoreException;
import io.khlong.internal.engine.transfer.Import;
import io.khlong.internal.kit.admin.AdminRoute;
import io.khlong.internal.plugin.config.StartException;
import io.khlong.internal.server.testing.TestControls;
import io.khlong.internal.server.tls.ServedCertificate;
import io.khlong.internal.server.tls.TlsOnly;
import io.khlong.internal.server.tls.TlsOptions;
import io.khlong.internal.store.rocksdb.RocksDbStore;
import io.khlong.internal.wire.admission.Capacity;
import io.khlong.internal.wire.http.HttpHandler;
import io.khlong.internal.wire.http.HttpServer;
import io.khlong.internal.wire.http.Tls;
import io.netty.util.NetUtil;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.UnknownHostException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One running server: its socket, threads, store, engine and services. */
public final class KhlongServer implements AutoCloseable {
    private static final System.Logger LOG = System.getLogger(KhlongServer.class.getName());

    /** The garbage collector copies cached data, so a larger cache would cost more than the reads that it saved. */
    private static final long CACHE_BYTES_PER_LOOP = 32 << 20;

    private static final long STOP_SECONDS = 10;
    private static final long CLIENT_SECONDS = 5;

    /** Run last to first, so that nothing is closed while a thread may still use it. */
    private final Deque<Runnable> closers = new ArrayDeque<>();

    private final CompletableFuture<StoreException> broken = new CompletableFuture<>();
    private final URI endpoint;
    private @Nullable TestControls testControls;
    private @Nullable Reloader reloader;
    private List<AdminRoute> adminRoutes = List.of();
    private BooleanSupplier initScripts = () -> true;

    private KhlongServer(ServerOptions options, boolean embedded, @Nullable Supplier<Reloader.Reread> files) {
        try {
            endpoint = assemble(options, embedded, files);
        } catch (StoreException e) {
            close();
            throw new StartException(String.valueOf(e.getMessage()), e);
        } catch (RuntimeException | Error e) {
            // The loops would keep the process alive, with a port that never answers.
            close();
            throw e;
        }
    }

    /**
     * Returns when requests are being served.
     *
     * @throws StartException with nothing left open
     */
    public static KhlongServer start(ServerOptions options) {
        return new KhlongServer(options, false, null);
    }

    /** The same for a server that can be {@linkplain #reload reloaded}. */
    public static KhlongServer start(ServerOptions options, Supplier<Reloader.Reread> files) {
        return new KhlongServer(options, false, files);
    }

    /** Reads the files again, logs the outcome, and completes with the changed settings that need a restart. */
    public CompletableFuture<List<String>> reload() {
        return requireNonNull(reloader).reload();
    }

    /** As {@link #start} and {@link #runInitScripts}, for the Java API. */
    public static KhlongServer startEmbedded(ServerOptions options) {
        KhlongServer server = new KhlongServer(options, true, null);
        try {
            server.runInitScripts();
        } catch (StartException e) {
            server.close();
            throw e;
        }
        return server;
    }

    /** Health checks fail until this returns. It returns false if the server was stopped meanwhile. */
    public boolean runInitScripts() {
        return initScripts.getAsBoolean();
    }

    public URI endpoint() {
        return endpoint;
    }

    public TestControls testControls() {
        return requireNonNull(testControls, "the server has test controls");
    }

    /** Every route that it serves outside the AWS APIs. */
    public List<AdminRoute> adminRoutes() {
        return adminRoutes;
    }

    /** Tells the listener if the store fails for good. From then on every call gets a 503. */
    public void whenBroken(Consumer<StoreException> listener) {
        var unused = broken.thenAccept(listener);
    }

    private URI assemble(ServerOptions options, boolean embedded, @Nullable Supplier<Reloader.Reread> files) {
        LocalStackSupport localStack = new LocalStackSupport(options);
        int cores = Runtime.getRuntime().availableProcessors();
        long heap = Runtime.getRuntime().maxMemory();
        // A hop between threads costs more than a sync, so a small machine does best with one loop.
        int loops = Math.max(1, Math.min(cores / 2, 16));
        Capacity capacity = Capacity.forHeap(heap);
        MemoryBudget memory = new MemoryBudget(heap, loops, capacity.outsideCalls());
        HttpServer http = listen(options, loops, capacity);
        closers.push(http::close);
        TlsOptions secure = options.tls();
        ServedCertificate certificate = secure == null
                ? null
                : new ServedCertificate(
                        secure, options.dataFolder(), options.host(), options.publicUrl(), options.wallClock());
        Tls tls = certificate == null ? null : certificate.tls();
        Deployment deployment = deploy(options, http);
        Import.requireFinished(deployment.store());
        Store store = StoreEncryption.over(deployment.store(), options.encryptionKeyFile());
        Platform platform = new Platform(
                http.loops().stream().<Loop>map(NettyLoop::new).toList(),
                deployment.store() instanceof MemoryStore ? new InTurnExecutor() : threads("khlong-commit", 1),
                threads("khlong-read", options.database() == null ? Math.max(2, cores) : Clustered.READERS),
                deployment.wallClock(),
                BufferedSecureRandom::new,
                Math.min(heap / 8, CACHE_BYTES_PER_LOOP * http.loops().size()),
                memory);
        // Registered a second time, so that the loops stop before the store and the threads that they use.
        closers.push(http::close);

        String bound = (tls == null ? "http://" : "https://")
                + NetUtil.toSocketAddressString(options.host(), http.address().getPort());
        URI given = options.publicUrl();
        String publicUrl = given == null ? null : given.toString().replaceFirst("/+$", "");
        Services services = new Services(options, requireNonNullElse(publicUrl, bound), memory, embedded, localStack);
        Engine engine = deployment.openEngine(store, platform, services.machineKinds());
        Backups backups = new Backups(deployment.store());
        reloader = new Reloader(options, files, services, deployment, certificate);
        HttpHandler handler = services.connect(
                engine,
                List.of(backups.route(), reloader.route()),
                publicUrl,
                new HostNames(options, http.address().getAddress().isLoopbackAddress()));
        deployment.start(engine);
        closers.push(() -> finishRequests(engine));
        closers.push(services::close);
        closers.push(localStack::close);
        services.start();
        testControls = services.testControls();
        adminRoutes = services.routeTable();

        http.startAccepting(secure == null || secure.allowPlain() ? handler : TlsOnly.around(handler), tls);
        closers.push(() -> answerClients(http, engine));
        if (testControls != null) {
            // A delayed reply would hold the stop up.
            closers.push(testControls.faults()::clear);
        }
        closers.push(backups::close);
        closers.push(http::stopAccepting);
        closers.push(deployment::handOver);
        closers.push(reloader::close);
        reloader.watchCertificate();
        closers.push(localStack.scripts()::close);
        initScripts = () -> localStack.runScripts(http.address());
        return URI.create(bound);
    }

    private static HttpServer listen(ServerOptions options, int loops, Capacity capacity) {
        try {
            InetAddress host = InetAddress.getByName(options.host());
            if (!host.isLoopbackAddress()
                    && !options.allowAnonymous()
                    && !options.security().hasKeys()) {
                throw new StartException("--host " + options.host() + " would let anyone who can reach it read and "
                        + "delete messages; set KHLONG_ACCESS_KEYS, or add --allow-anonymous if that is what you want");
            }
            return new HttpServer(new InetSocketAddress(host, options.port()), loops, capacity);
        } catch (UnknownHostException e) {
            throw new StartException("--host " + options.host() + " is not an address or a known name", e);
        } catch (IOException e) {
            String reason = String.valueOf(e.getMessage()).replaceFirst("^bind\\(.*: ", "");
            throw new StartException(
                    "Cannot listen on " + options.host() + " port " + options.port() + ": " + reason, e);
        }
    }

    private Deployment deploy(ServerOptions options, HttpServer http) {
        DatabaseOptions database = options.database();
        if (options.diskReserveBytes() != null && (database != null || options.isInMemory())) {
            throw new StartException(
                    "--disk-reserve is for a server that stores in its data folder, so it needs --store rocksdb");
        }
        return database == null
                ? new Standalone(openStore(options), options.wallClock())
                : Clustered.join(database, options, http, closers::push);
    }

    private Store openStore(ServerOptions options) {
        if (options.store() == ServerOptions.StoreKind.MEMORY) {
            return new MemoryStore(Runtime.getRuntime().maxMemory() / 2);
        }
        DataFolder folder = DataFolder.lock(options.dataFolder());
        closers.push(folder::close);
        RocksDbStore store = folder.openStore(options.diskReserveBytes());
        store.whenBroken(broken::complete);
        closers.push(store::close);
        return store;
    }

    private Executor threads(String name, int count) {
        ExecutorService pool = Executors.newFixedThreadPool(count, new DefaultThreadFactory(name));
        closers.push(() -> {
            pool.shutdown();
            try {
                check(pool.awaitTermination(1, TimeUnit.MINUTES), "the store answers within a minute");
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new IllegalStateException("Interrupted while stopping", e);
            }
        });
        return pool;
    }

    /** Before the services close, since a request may need them. */
    private static void answerClients(HttpServer http, Engine engine) {
        CompletableFuture<Void> answered = http.finishConnections();
        // It ends the long polls.
        var unused = engine.stop();
        if (!endsWithin(answered, CLIENT_SECONDS)) {
            LOG.log(Level.WARNING, "Stopping with requests that did not end within " + CLIENT_SECONDS + " seconds");
        }
    }

    private static void finishRequests(Engine engine) {
        if (!endsWithin(engine.stop(), STOP_SECONDS)) {
            LOG.log(Level.WARNING, "Stopping with requests unanswered");
        }
    }

    /** Not by orTimeout, whose timer thread would outlive an embedded server. */
    private static boolean endsWithin(CompletableFuture<Void> work, long seconds) {
        try {
            work.get(seconds, TimeUnit.SECONDS);
            return true;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        } catch (ExecutionException | TimeoutException e) {
            return false;
        }
    }

    /** Answers the requests in progress, ends long polls, and frees the port and the data folder. */
    @Override
    public synchronized void close() {
        while (!closers.isEmpty()) {
            closers.pop().run();
        }
    }
}
