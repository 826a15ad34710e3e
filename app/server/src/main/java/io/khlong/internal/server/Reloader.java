package io.khlong.internal.server;

import io.khlong.internal.engine.DaemonThreads;
import io.khlong.internal.kit.LogText;
import io.khlong.internal.kit.admin.AdminReplies;
import io.khlong.internal.kit.admin.AdminRoute;
import io.khlong.internal.plugin.config.StartException;
import io.khlong.internal.server.tls.ServedCertificate;
import io.khlong.internal.server.tls.TlsOptions;
import io.khlong.internal.wire.aws.AwsException;
import io.khlong.internal.wire.aws.ErrorCode;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Brings a running server into line with its files: when it is asked to, and when its certificate is renewed. */
public final class Reloader implements AutoCloseable {
    private static final System.Logger LOG = System.getLogger(Reloader.class.getName());
    private static final long WATCH_MILLIS = 500;
    private static final long STOP_SECONDS = 5;
    private static final ErrorCode PARTLY_RELOADED = ErrorCode.of("Conflict", 409);

    /**
     * What the flags and files say now.
     *
     * @param needsRestart the settings that differ from the start's, and that a reload does not change
     */
    public record Reread(ServerOptions options, List<String> needsRestart) {}

    private final ScheduledExecutorService thread =
            Executors.newSingleThreadScheduledExecutor(new DaemonThreads("khlong-reload"));
    private final ServerOptions started;
    private final @Nullable Supplier<Reread> source;
    private final Services services;
    private final Deployment deployment;
    private final @Nullable ServedCertificate certificate;

    /** Whoever asks before it has begun shares it, so any number of requests wait as one. */
    private @Nullable CompletableFuture<List<String>> next;

    Reloader(
            ServerOptions started,
            @Nullable Supplier<Reread> source,
            Services services,
            Deployment deployment,
            @Nullable ServedCertificate certificate) {
        this.started = started;
        this.source = source;
        this.services = services;
        this.deployment = deployment;
        this.certificate = certificate;
    }

    void watchCertificate() {
        if (certificate != null) {
            var unused = thread.scheduleWithFixedDelay(
                    certificate::renewIfChanged, WATCH_MILLIS, WATCH_MILLIS, TimeUnit.MILLISECONDS);
        }
    }

    AdminRoute route() {
        return new AdminRoute(
                "POST",
                AdminRoutes.OWN_PREFIX + "reload",
                AdminRoute.Access.SERVER,
                request -> reload().thenApply(needsRestart -> AdminReplies.json(200, json -> {
                    json.writeArrayPropertyStart("needsRestart");
                    needsRestart.forEach(json::writeString);
                    json.writeEndArray();
                })));
    }

    /** Logs its outcome, and completes with the settings that need a restart. */
    synchronized CompletableFuture<List<String>> reload() {
        if (thread.isShutdown()) {
            return CompletableFuture.failedFuture(stopping());
        }
        if (next == null) {
            next = CompletableFuture.supplyAsync(this::run, thread);
        }
        return next;
    }

    private List<String> run() {
        synchronized (this) {
            next = null;
        }
        try {
            if (source == null) {
                throw new StartException("This server was started from Java, and has no files to read again");
            }
            Reread reread = source.get();
            List<String> failures = apply(reread.options());
            if (failures.isEmpty()) {
                LOG.log(Level.INFO, "Reloaded");
            }
            if (!reread.needsRestart().isEmpty()) {
                LOG.log(Level.WARNING, "These change only at a restart: " + String.join(", ", reread.needsRestart()));
            }
            if (!failures.isEmpty()) {
                String reason = "Partly reloaded. Keys, policies and limits were applied, but "
                        + DatabaseOptions.withoutPasswords(String.join("; and ", failures));
                LOG.log(Level.ERROR, LogText.escape(reason));
                throw PARTLY_RELOADED.because(reason);
            }
            return reread.needsRestart();
        } catch (StartException e) {
            String reason = "Not reloaded: " + DatabaseOptions.withoutPasswords(String.valueOf(e.getMessage()));
            LOG.log(Level.ERROR, LogText.escape(reason));
            throw AdminReplies.BAD_REQUEST.because(reason);
        } catch (AwsException e) {
            throw e;
        } catch (RuntimeException e) {
            LOG.log(Level.ERROR, "The reload failed", e);
            throw e;
        }
    }

    /** Whatever can be refused comes before whatever cannot be undone. Returns the parts that failed. */
    private List<String> apply(ServerOptions options) {
        TlsOptions tls = options.tls();
        if (options.security().hasKeys() != started.security().hasKeys()) {
            throw new StartException("turning access keys on or off takes a restart");
        }
        if ((tls == null) != (certificate == null)) {
            throw new StartException("turning TLS on or off takes a restart");
        }
        Supplier<Optional<String>> serveCertificate =
                certificate == null || tls == null ? Optional::empty : certificate.prepare(tls);
        List<String> failures = new ArrayList<>();
        services.reload(options, () -> {
                    serveCertificate
                            .get()
                            .ifPresent(reason -> failures.add("the TLS certificate in use was kept: " + reason));
                    deployment.keysChanged(options.security().keys());
                })
                .ifPresent(failures::add);
        return failures;
    }

    private static RuntimeException stopping() {
        return ErrorCode.SERVICE_UNAVAILABLE.because("The server is stopping.");
    }

    @Override
    public void close() {
        synchronized (this) {
            thread.shutdownNow();
            if (next != null) {
                next.completeExceptionally(stopping());
            }
        }
        try {
            if (!thread.awaitTermination(STOP_SECONDS, TimeUnit.SECONDS)) {
                LOG.log(Level.WARNING, "Stopping in the middle of a reload");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
