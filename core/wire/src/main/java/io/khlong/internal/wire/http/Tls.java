package io.khlong.internal.wire.http;

import io.netty.channel.Channel;
import io.netty.channel.epoll.EpollSocketChannel;
import io.netty.handler.codec.http2.Http2SecurityUtil;
import io.netty.handler.ssl.ApplicationProtocolConfig;
import io.netty.handler.ssl.ApplicationProtocolNames;
import io.netty.handler.ssl.OpenSsl;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.ssl.SslProvider;
import io.netty.handler.ssl.SupportedCipherSuiteFilter;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Set;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLException;

/** TLS 1.2 and 1.3, with HTTP/2 offered by ALPN. */
public final class Tls {
    private static final int CACHED_SESSIONS = 1_000;
    private static final long HANDSHAKE_SECONDS = 30;

    private volatile SslContext context;

    /** A handshake takes milliseconds, for which the state machines on an event loop must not wait. */
    private final ThreadPoolExecutor handshakes;

    /** The chain starts with the key's own certificate. */
    public Tls(PrivateKey key, List<X509Certificate> chain) throws SSLException {
        context = SslContextBuilder.forServer(key, chain)
                .sslProvider(providerFor(key))
                .protocols("TLSv1.3", "TLSv1.2")
                .ciphers(Http2SecurityUtil.CIPHERS, SupportedCipherSuiteFilter.INSTANCE)
                .sessionCacheSize(CACHED_SESSIONS)
                .applicationProtocolConfig(new ApplicationProtocolConfig(
                        ApplicationProtocolConfig.Protocol.ALPN,
                        ApplicationProtocolConfig.SelectorFailureBehavior.NO_ADVERTISE,
                        ApplicationProtocolConfig.SelectedListenerFailureBehavior.ACCEPT,
                        ApplicationProtocolNames.HTTP_2,
                        ApplicationProtocolNames.HTTP_1_1))
                .build();
        int threads = Runtime.getRuntime().availableProcessors();
        handshakes = new ThreadPoolExecutor(
                threads,
                threads,
                10,
                TimeUnit.SECONDS,
                new LinkedBlockingQueue<>(),
                new DefaultThreadFactory("khlong-tls", true));
        handshakes.allowCoreThreadTimeOut(true);
    }

    /** BoringSSL's handshake takes a fraction of the JDK's time. Netty gives it only RSA and EC keys. */
    private static SslProvider providerFor(PrivateKey key) {
        return Set.of("RSA", "EC").contains(key.getAlgorithm()) && OpenSsl.isAvailable()
                ? SslProvider.OPENSSL
                : SslProvider.JDK;
    }

    /** Connections that are open keep the certificate that they began with. */
    public void takeCertificateOf(Tls renewed) {
        context = renewed.context;
        renewed.close();
    }

    void secure(Channel socket) {
        SslHandler handler = context.newHandler(socket.alloc(), handshakes);
        handler.setHandshakeTimeout(HANDSHAKE_SECONDS, TimeUnit.SECONDS);
        // BoringSSL sends nothing after the client's last handshake message. A client with Nagle's algorithm would hold
        // its request back until that has been acknowledged.
        var unused = handler.handshakeFuture().addListener(done -> {
            if (done.isSuccess() && socket instanceof EpollSocketChannel linux && linux.isActive()) {
                linux.config().setTcpQuickAck(true);
            }
        });
        socket.pipeline().addLast(handler);
    }

    void close() {
        handshakes.shutdown();
    }
}
