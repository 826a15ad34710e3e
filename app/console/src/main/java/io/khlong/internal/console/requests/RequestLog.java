package io.khlong.internal.console.requests;

import io.khlong.internal.engine.DaemonThreads;
import io.khlong.internal.kit.LogText;
import io.khlong.internal.wire.http.Exchange;
import io.khlong.internal.wire.http.Trace;
import io.khlong.internal.wire.text.Alphabet;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One line for each request. It takes nothing from a body, a query string or a header, which is where secrets are. A
 * thread of its own writes the lines, and if the output cannot keep up some are dropped, and counted in the next.
 */
final class RequestLog {
    private static final int MAX_WAITING_LINES = 10_000;
    private static final long END_SECONDS = 2;
    private static final int MAX_VALUE_LENGTH = 300;
    private static final Alphabet BARE = Alphabet.IDENTIFIER.with(".:/[]");

    private final Consumer<String> output;
    private final AtomicLong dropped = new AtomicLong();
    private final ExecutorService writer;

    RequestLog(Consumer<String> output) {
        this.output = output;
        this.writer = new ThreadPoolExecutor(
                1,
                1,
                0,
                TimeUnit.SECONDS,
                new ArrayBlockingQueue<>(MAX_WAITING_LINES),
                new DaemonThreads("khlong-request-log"),
                (line, pool) -> dropped.incrementAndGet());
    }

    void add(Exchange exchange, int status) {
        Trace trace = exchange.trace();
        StringBuilder line =
                new StringBuilder(256).append(LogText.time(Instant.now())).append(" REQUEST");
        if (trace.isAwsCall()) {
            field(line, "service", trace.service());
            field(line, "operation", trace.operation());
        } else {
            field(line, "method", exchange.method());
            field(line, "path", exchange.path());
        }
        field(line, "status", String.valueOf(status));
        field(line, "error", trace.errorCode());
        field(line, "ms", BigDecimal.valueOf(trace.elapsedNanos() / 100_000, 1).toPlainString());
        field(line, "address", exchange.client(trace.keyId()).address());
        field(line, "account", trace.account());
        field(line, "key", trace.keyId());
        field(line, "resource", trace.resource());
        field(line, "id", trace.requestId());
        writer.execute(() -> write(line));
    }

    private void write(StringBuilder line) {
        long lost = dropped.getAndSet(0);
        if (lost > 0) {
            field(line, "dropped", String.valueOf(lost));
        }
        output.accept(line.toString());
    }

    private static void field(StringBuilder line, String name, @Nullable String value) {
        if (value == null) {
            return;
        }
        line.append(' ').append(name).append('=');
        if (BARE.spells(value, MAX_VALUE_LENGTH)) {
            line.append(value);
        } else {
            String start = value.substring(0, Math.min(value.length(), MAX_VALUE_LENGTH));
            line.append('"')
                    .append(LogText.escape(start.replace("\\", "\\\\").replace("\"", "\\\"")))
                    .append('"');
        }
    }

    /** The lines that wait are still written. */
    void end() {
        writer.shutdown();
    }

    void awaitEnd() {
        try {
            writer.awaitTermination(END_SECONDS, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
