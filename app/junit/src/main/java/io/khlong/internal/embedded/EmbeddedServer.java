package io.khlong.internal.embedded;

import static java.util.Objects.requireNonNullElse;

import io.khlong.internal.server.Folders;
import io.khlong.internal.server.KhlongServer;
import io.khlong.internal.server.ServerOptions;
import io.khlong.internal.server.cli.CommandLineOptions;
import io.khlong.internal.server.config.Resources;
import io.khlong.internal.server.testing.FaultRule;
import io.khlong.internal.server.testing.TestControls;
import io.khlong.internal.wire.text.Alphabet;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A server in memory with a temporary folder for its buckets. Nothing that it throws is of an internal type. */
public final class EmbeddedServer implements AutoCloseable {
    private static final Alphabet BUCKET_NAME = Alphabet.IDENTIFIER.with(".");

    private final ServerThreads threads = new ServerThreads();
    private final Path folder;
    private final KhlongServer server;
    private volatile boolean closed;

    /** Takes flags by their names without dashes. */
    public EmbeddedServer(List<Map.Entry<String, String>> flags) {
        try {
            folder = Files.createTempDirectory("khlong");
        } catch (IOException e) {
            throw new IllegalStateException("Cannot make a temporary folder for Firehose's buckets", e);
        }
        try {
            server = call(() -> KhlongServer.startEmbedded(options(flags, folder)));
        } catch (RuntimeException e) {
            cleanUp();
            throw e;
        }
    }

    private static ServerOptions options(List<Map.Entry<String, String>> flags, Path folder) {
        ServerOptions.Builder plain = ServerOptions.builder()
                .port(0)
                .store(ServerOptions.StoreKind.MEMORY)
                .dataFolder(folder)
                .testControls(true);
        // The command line's parser would take a good part of the start, so it is only for settings.
        if (flags.isEmpty()) {
            return plain.build();
        }
        Map<String, String> defaults = new HashMap<>(Map.of(
                "host",
                "127.0.0.1",
                "port",
                "0",
                "store",
                "memory",
                "data",
                folder.toString(),
                "test-controls",
                "true"));
        if (flags.size() == 1 && flags.get(0).getKey().equals("config")) {
            Optional<Resources> resources =
                    CommandLineOptions.resourcesAlone(Path.of(flags.get(0).getValue()), defaults.keySet());
            if (resources.isPresent()) {
                return plain.resources(resources.get()).build();
            }
        }
        flags.forEach(flag -> defaults.remove(flag.getKey()));
        return CommandLineOptions.parse(Stream.concat(defaults.entrySet().stream(), flags.stream())
                .map(flag -> "--" + flag.getKey() + "=" + flag.getValue())
                .toList());
    }

    public URI endpoint() {
        return server.endpoint();
    }

    public Instant now() {
        return controls().now();
    }

    public void advanceClock(Duration jump) {
        await(() -> controls().advanceClock(jump));
    }

    public void reset() {
        await(() -> controls().reset());
        Folders.delete(folder.resolve("buckets"));
    }

    public void flushFirehose() {
        await(() -> controls().run("firehose/flush"));
    }

    public Path bucket(String name) {
        if (!BUCKET_NAME.spells(name, 255) || name.startsWith(".")) {
            throw new IllegalArgumentException("'" + name + "' is not a bucket's name");
        }
        checkOpen();
        try {
            return Files.createDirectories(folder.resolve("buckets").resolve(name));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public void inject(FaultRule rule) {
        controls().faults().add(rule);
    }

    public void clearFaults() {
        controls().faults().clear();
    }

    private TestControls controls() {
        checkOpen();
        return server.testControls();
    }

    private void checkOpen() {
        if (closed) {
            throw new IllegalStateException("This Khlong has been closed");
        }
    }

    private void await(Supplier<CompletableFuture<Void>> control) {
        call(() -> control.get().join());
    }

    private <T> T call(Supplier<T> work) {
        try {
            return threads.call(work);
        } catch (CompletionException e) {
            Throwable cause = requireNonNullElse(e.getCause(), e);
            throw cause instanceof IllegalArgumentException
                    ? new IllegalArgumentException(cause.getMessage(), cause)
                    : new IllegalStateException(cause instanceof Error ? cause.toString() : cause.getMessage(), cause);
        }
    }

    @Override
    public synchronized void close() {
        if (!closed) {
            closed = true;
            try {
                call(() -> {
                    server.close();
                    return server;
                });
            } finally {
                cleanUp();
            }
        }
    }

    private void cleanUp() {
        threads.awaitEnd();
        Folders.delete(folder);
    }
}
