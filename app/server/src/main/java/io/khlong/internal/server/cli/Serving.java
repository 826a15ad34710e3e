package io.khlong.internal.server.cli;

import static java.util.Objects.requireNonNullElse;

import io.khlong.internal.server.KhlongServer;
import io.khlong.internal.server.OfflineStore;
import io.khlong.internal.server.ServerOptions;
import io.khlong.internal.server.plugins.Plugins;
import io.khlong.internal.server.tls.TlsOptions;
import java.net.URI;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;

/** Gives the process over to a server: tells of its start, and ties its end to the process's. */
final class Serving {
    private Serving() {}

    /** Returns once the server is ready. Its threads keep the process alive. */
    static void start(ServerOptions options, Rereading files) {
        // Before the start, during which the signal would otherwise end the process.
        CompletableFuture<KhlongServer> started = new CompletableFuture<>();
        Sighup.onSignal(() -> {
            // The reload logs its own outcome.
            var unused = started.thenCompose(KhlongServer::reload);
        });
        KhlongServer server = KhlongServer.start(options, files);
        started.complete(server);
        // Halting loses nothing that was acknowledged, and lets a supervisor restart the server.
        server.whenBroken(cause -> {
            Main.report(String.valueOf(cause.getMessage()));
            Runtime.getRuntime().halt(1);
        });
        Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(server), "khlong-stop"));
        announce(options, server.endpoint());
        if (server.runInitScripts()) {
            System.out.println("Ready.");
        }
    }

    private static void announce(ServerOptions options, URI endpoint) {
        System.out.println(
                options.store() == ServerOptions.StoreKind.MEMORY
                        ? "Storing in memory: nothing is durable, and everything is lost when the server stops."
                        : "Storing in " + new OfflineStore(options.dataFolder(), options.database()));
        if (options.encryptionKeyFile() != null) {
            System.out.println(Plugins.ALL.stream()
                    .flatMap(
                            plugin -> plugin.unencryptedOutput(options.services(), options.database() != null).stream())
                    .map(output -> ", but not " + output)
                    .collect(Collectors.joining("", "Encrypting what is stored", ".")));
        }
        TlsOptions secure = options.tls();
        if (secure != null) {
            System.out.println("Serving TLS with "
                    + secure.certificateFile(options.dataFolder())
                            .toAbsolutePath()
                            .normalize());
        }
        System.out.println("Listening on " + endpoint);
        System.out.println("Console at "
                + requireNonNullElse(options.publicUrl(), endpoint).toString().replaceFirst("/+$", "") + "/_khlong/");
    }

    private static void stop(KhlongServer server) {
        System.out.println("Stopping.");
        server.close();
        System.out.println("Stopped.");
    }
}
