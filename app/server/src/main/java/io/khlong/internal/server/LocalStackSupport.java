package io.khlong.internal.server;

import io.khlong.internal.plugin.config.StartException;
import io.khlong.internal.server.localstack.Forwarder;
import io.khlong.internal.server.localstack.InitScripts;
import io.khlong.internal.server.localstack.ScriptTarget;
import io.khlong.internal.server.tls.TlsOptions;
import io.khlong.internal.wire.aws.AwsService;
import io.khlong.internal.wire.http.HttpHandler;
import io.netty.util.NetUtil;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Fits {@code --init-dir} and {@code --forward-url} to the rest of a server's settings. */
final class LocalStackSupport implements AutoCloseable {
    private final ServerOptions options;
    private final InitScripts scripts;
    private final @Nullable Forwarder forwarder;

    /** Throws a {@link StartException} if the settings do not go together. */
    LocalStackSupport(ServerOptions options) {
        this.options = options;
        URI forwardUrl = options.localStack().forwardUrl();
        if (forwardUrl != null && options.security().hasKeys()) {
            throw new StartException(
                    "--forward-url is for a server without access keys, since no key or policy guards what it passes on");
        }
        TlsOptions tls = requiredTls();
        if (!options.localStack().initFolders().isEmpty() && tls != null && tls.supplied() != null) {
            throw new StartException("--init-dir with --tls-cert needs --allow-plain-http, since its scripts call "
                    + "the server by an address that the certificate does not name");
        }
        scripts = new InitScripts(options.localStack().initFolders(), Folders::delete);
        forwarder = forwardUrl == null ? null : new Forwarder(forwardUrl, options.outbound());
    }

    InitScripts scripts() {
        return scripts;
    }

    HttpHandler forwarding(HttpHandler router, List<AwsService> services) {
        return forwarder == null ? router : forwarder.before(router, services);
    }

    /** As {@link InitScripts#run}, for a server that listens at this address. */
    boolean runScripts(InetSocketAddress bound) {
        if (options.localStack().initFolders().isEmpty()) {
            return true;
        }
        TlsOptions tls = requiredTls();
        String host = bound.getAddress().isAnyLocalAddress() ? "127.0.0.1" : options.host();
        return scripts.run(new ScriptTarget(
                URI.create(
                        (tls == null ? "http://" : "https://") + NetUtil.toSocketAddressString(host, bound.getPort())),
                options.security().hasKeys() ? options.security().keys().get(0) : null,
                tls == null ? null : tls.certificateFile(options.dataFolder())));
    }

    private @Nullable TlsOptions requiredTls() {
        TlsOptions tls = options.tls();
        return tls == null || tls.allowPlain() ? null : tls;
    }

    @Override
    public void close() {
        scripts.close();
        if (forwarder != null) {
            forwarder.close();
        }
    }
}
