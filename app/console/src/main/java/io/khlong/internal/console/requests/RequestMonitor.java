package io.khlong.internal.console.requests;

import io.khlong.internal.wire.http.Exchange;
import io.khlong.internal.wire.http.HttpHandler;
import io.khlong.internal.wire.http.Trace;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Counts every request that it passes on, and logs each while the request log is on. */
public final class RequestMonitor implements Trace.Listener, AutoCloseable {
    private final RequestCounts counts = new RequestCounts();
    private final Consumer<String> output;
    private volatile @Nullable RequestLog log;

    /** The output takes the request log's lines, and may block. */
    public RequestMonitor(Consumer<String> output) {
        this.output = output;
    }

    public RequestCounts counts() {
        return counts;
    }

    public boolean isLogging() {
        return log != null;
    }

    public synchronized void setLogging(boolean on) {
        RequestLog current = log;
        if (on && current == null) {
            log = new RequestLog(output);
        } else if (!on && current != null) {
            log = null;
            current.end();
        }
    }

    public HttpHandler watching(HttpHandler handler) {
        return new HttpHandler() {
            @Override
            public boolean isRest(Exchange head) {
                return handler.isRest(head);
            }

            @Override
            public void handle(Exchange exchange) {
                exchange.trace().begin(RequestMonitor.this, isLogging());
                handler.handle(exchange);
            }

            @Override
            public void refuse(Exchange exchange, int status, String code, String message) {
                exchange.trace().begin(RequestMonitor.this, isLogging());
                handler.refuse(exchange, status, code, message);
            }
        };
    }

    @Override
    public void answered(Exchange exchange, int status) {
        Trace trace = exchange.trace();
        if (trace.isAwsCall()) {
            counts.add(trace.service(), trace.operation(), status);
        }
        RequestLog current = log;
        if (current != null && trace.isDetailed()) {
            current.add(exchange, status);
        }
    }

    /** Waits a moment for the log's last lines. */
    @Override
    public void close() {
        RequestLog last = log;
        setLogging(false);
        if (last != null) {
            last.awaitEnd();
        }
    }
}
