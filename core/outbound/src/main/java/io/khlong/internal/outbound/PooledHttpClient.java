package io.khlong.internal.outbound;

import io.khlong.internal.engine.DaemonThreads;
import java.lang.System.Logger.Level;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.channels.ClosedSelectorException;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.UnaryOperator;
import org.apache.hc.client5.http.DnsResolver;
import org.apache.hc.client5.http.config.RequestConfig;
import org.apache.hc.client5.http.config.TlsConfig;
import org.apache.hc.client5.http.impl.async.CloseableHttpAsyncClient;
import org.apache.hc.client5.http.impl.async.HttpAsyncClients;
import org.apache.hc.client5.http.impl.nio.PoolingAsyncClientConnectionManagerBuilder;
import org.apache.hc.client5.http.impl.routing.DefaultRoutePlanner;
import org.apache.hc.client5.http.protocol.HttpClientContext;
import org.apache.hc.client5.http.ssl.ClientTlsStrategyBuilder;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.http.message.BasicHttpRequest;
import org.apache.hc.core5.http.nio.support.BasicRequestProducer;
import org.apache.hc.core5.http.protocol.HttpContext;
import org.apache.hc.core5.http2.HttpVersionPolicy;
import org.apache.hc.core5.io.CloseMode;
import org.apache.hc.core5.reactor.IOReactorConfig;
import org.apache.hc.core5.reactor.ssl.SSLBufferMode;
import org.apache.hc.core5.util.TimeValue;
import org.apache.hc.core5.util.Timeout;
import org.jspecify.annotations.Nullable;

/** HTTP/1.1 over kept-alive connections. Callers bound how many calls they have open. */
final class PooledHttpClient implements AutoCloseable {
    private static final System.Logger LOG = System.getLogger(PooledHttpClient.class.getName());
    private static final int STARTER_THREADS = 32;
    /** A transfer that moves less than this between two checks has stalled. */
    private static final long STALL_BYTES = 64 << 10;

    private static final long STALL_CHECK_SECONDS = 5;
    private static final int MAX_HEADER_BYTES = 32 * 1024;
    private static final int MAX_HEADERS = 256;

    /** Starting a call resolves its host's name, which blocks. */
    private final ThreadPoolExecutor starters = new ThreadPoolExecutor(
            STARTER_THREADS,
            STARTER_THREADS,
            10,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            new DaemonThreads("khlong-outbound-start"));

    /** One host whose name is slow to resolve must not take every starter. */
    private final SerialExecutors byHost = new SerialExecutors(starters);

    /** Built on a starter thread, since that takes a few hundred milliseconds. */
    private final CompletableFuture<CloseableHttpAsyncClient> client;

    private final GuardedResolver resolver;
    private final @Nullable HttpProxy proxy;

    PooledHttpClient(OutboundOptions options, DnsResolver names, int maxConnections) {
        resolver = new GuardedResolver(options.allowed(), names);
        proxy = options.proxy();
        starters.allowCoreThreadTimeOut(true);
        client = CompletableFuture.supplyAsync(() -> start(maxConnections), starters);
    }

    /** The last touch, such as a signature, may block. */
    CompletableFuture<HttpReply> send(HttpCall call, UnaryOperator<HttpCall> lastTouch) {
        CompletableFuture<HttpReply> reply = new CompletableFuture<>();
        byHost.execute(String.valueOf(call.url().getRawAuthority()), () -> {
            try {
                if (!reply.isDone()) {
                    begin(lastTouch.apply(call), reply);
                }
            } catch (RuntimeException e) {
                reply.completeExceptionally(e);
            }
        });
        CompletableFuture<HttpReply> answer = reply.orTimeout(call.timeout().toMillis(), TimeUnit.MILLISECONDS)
                .exceptionally(failure -> {
                    throw failure instanceof TimeoutException
                            ? CallFailedException.timeout(call.timeout())
                            : CallFailedException.from(failure);
                });
        // A caller that cancels has the connection closed.
        var unused = answer.whenComplete((done, failure) -> reply.cancel(false));
        return answer;
    }

    private void begin(HttpCall call, CompletableFuture<HttpReply> reply) {
        HttpHost target = hostOf(call.url());
        HttpClientContext context = HttpClientContext.create();
        if (proxy != null && proxy.hostFor(target) != null) {
            resolver.checkProxied(target.getHostName());
            proxy.authenticate(context);
        }
        context.setRequestConfig(RequestConfig.custom()
                .setResponseTimeout(Timeout.of(call.timeout().plusSeconds(1)))
                .setProtocolUpgradeEnabled(false)
                .build());
        LongAdder progress = new LongAdder();
        boolean bodiless = call.body().length() == 0 && List.of("GET", "HEAD").contains(call.method());
        Future<Void> exchange = client.join()
                .execute(
                        new BasicRequestProducer(
                                request(call, target), bodiless ? null : new BodyWriter(call, progress)),
                        new ReplyReader(call, progress, reply),
                        context,
                        ReplyReader.failing(reply));
        var unused = reply.exceptionally(failure -> {
            exchange.cancel(true);
            return null;
        });
        if (!call.memory().equals(CallMemory.FIXED)) {
            watch(call.memory(), progress, reply);
        }
    }

    /** Ends a call that holds memory without using it, but only if somebody else needs that. */
    private void watch(CallMemory memory, LongAdder progress, CompletableFuture<HttpReply> reply) {
        CompletableFuture<Boolean> checkDue =
                new CompletableFuture<Boolean>().completeOnTimeout(true, STALL_CHECK_SECONDS, TimeUnit.SECONDS);
        // Ending the wait drops it from the timer, which would otherwise keep the reply in memory.
        var unusedEnd = reply.whenComplete((answer, failure) -> checkDue.complete(false));
        var unusedCheck = checkDue.thenAccept(due -> {
            if (due && progress.sumThenReset() < STALL_BYTES && memory.isWanted()) {
                reply.completeExceptionally(CallFailedException.stalled());
            } else if (due) {
                watch(memory, progress, reply);
            }
        });
    }

    static HttpHost hostOf(URI url) {
        String authority = url.getRawAuthority();
        if (authority == null
                || !List.of("http", "https")
                        .contains(String.valueOf(url.getScheme()).toLowerCase(Locale.ROOT))) {
            throw new CallFailedException("The URL is not an http or https one", false);
        }
        try {
            // Not URI.getHost, which has no answer for a name with an underscore, as containers often have.
            return HttpHost.create(url.getScheme() + "://" + authority.substring(authority.lastIndexOf('@') + 1));
        } catch (URISyntaxException | IllegalArgumentException e) {
            throw new CallFailedException("The URL has no valid host and port", false);
        }
    }

    private static BasicHttpRequest request(HttpCall call, HttpHost host) {
        URI ascii = URI.create(call.url().toASCIIString());
        String path = ascii.getRawPath().isEmpty() ? "/" : ascii.getRawPath();
        BasicHttpRequest request = new BasicHttpRequest(
                call.method(), host, ascii.getRawQuery() == null ? path : path + "?" + ascii.getRawQuery());
        call.headers().forEach((name, value) -> {
            if ((name + value).chars().anyMatch(c -> c == '\r' || c == '\n' || c == 0)) {
                throw new CallFailedException("A header holds a line break", false);
            }
            request.setHeader(name, value);
        });
        return request;
    }

    private CloseableHttpAsyncClient start(int maxConnections) {
        CloseableHttpAsyncClient started = HttpAsyncClients.custom()
                .setRoutePlanner(new DefaultRoutePlanner(null) {
                    @Override
                    protected @Nullable HttpHost determineProxy(HttpHost target, HttpContext context) {
                        return proxy == null ? null : proxy.hostFor(target);
                    }
                })
                .setConnectionManager(PoolingAsyncClientConnectionManagerBuilder.create()
                        .setDnsResolver(resolver)
                        .setMaxConnTotal(maxConnections)
                        .setMaxConnPerRoute(maxConnections)
                        // A connection that waits then holds no buffers for TLS.
                        .setTlsStrategy(ClientTlsStrategyBuilder.create()
                                .setSslBufferMode(SSLBufferMode.DYNAMIC)
                                .buildAsync())
                        .setDefaultTlsConfig(TlsConfig.custom()
                                .setVersionPolicy(HttpVersionPolicy.FORCE_HTTP_1)
                                .build())
                        .build())
                .setHttp1Config(Http1Config.custom()
                        .setBufferSize(4 << 10)
                        .setInitialWindowSize(ReplyReader.SMALL_BYTES)
                        .setMaxLineLength(MAX_HEADER_BYTES)
                        .setMaxHeaderCount(MAX_HEADERS)
                        .build())
                .setIOReactorConfig(IOReactorConfig.custom().setIoThreadCount(1).build())
                .setThreadFactory(new DaemonThreads("khlong-outbound"))
                .setIoReactorExceptionCallback(failure -> LOG.log(
                        failure instanceof ClosedSelectorException ? Level.DEBUG : Level.ERROR,
                        "An outside call failed",
                        failure))
                .setUserAgent("Khlong")
                .evictIdleConnections(TimeValue.ofSeconds(30))
                .disableRedirectHandling()
                .disableAutomaticRetries()
                .disableCookieManagement()
                .disableAuthCaching()
                .disableContentCompression()
                .build();
        started.start();
        return started;
    }

    @Override
    public void close() {
        starters.shutdown();
        client.join().close(CloseMode.IMMEDIATE);
    }
}
