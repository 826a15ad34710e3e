package io.khlong.internal.server;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.khlong.internal.engine.DaemonThreads;
import io.khlong.internal.engine.store.Snapshots;
import io.khlong.internal.engine.store.Space;
import io.khlong.internal.engine.store.Store;
import io.khlong.internal.engine.store.StoreException;
import io.khlong.internal.engine.store.StoreReader;
import io.khlong.internal.engine.transfer.ExportFile;
import io.khlong.internal.kit.admin.AdminReplies;
import io.khlong.internal.kit.admin.AdminRequest;
import io.khlong.internal.kit.admin.AdminRoute;
import io.khlong.internal.plugin.console.AdminApi;
import io.khlong.internal.wire.http.Response;
import io.khlong.internal.wire.http.ResponseStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.System.Logger.Level;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Serves an export of a running server's store: one at a time, from one snapshot, as fast as the client takes it. */
final class Backups implements AutoCloseable {
    private static final System.Logger LOG = System.getLogger(Backups.class.getName());
    private static final int PART_BYTES = 256 << 10;
    private static final long CHECK_MILLIS = 200;

    private final Store store;
    private final Snapshots snapshots;
    private volatile boolean closed;
    private @Nullable CompletableFuture<Void> running;

    /** The store is the one beneath any encryption, so that encrypted data stays encrypted. */
    Backups(Store store) {
        this.store = store;
        this.snapshots = (Snapshots) store;
    }

    AdminRoute route() {
        return new AdminRoute("GET", AdminApi.PREFIX + "export", AdminRoute.Access.SERVER, this::start);
    }

    private synchronized CompletableFuture<Response> start(AdminRequest request) {
        request.refuseOtherParameters("account", "region");
        if (request.exchange().method().equals("HEAD")) {
            return completedFuture(head());
        }
        if (closed || running != null) {
            return completedFuture(AdminReplies.error(
                    503, closed ? "The server is stopping." : "Another backup is being taken. Try again after it."));
        }
        Backup backup = new Backup(request.exchange().remoteAddress().getHostAddress());
        running = CompletableFuture.runAsync(backup::run, new DaemonThreads("khlong-backup")::start);
        return backup.reply;
    }

    private synchronized void finished() {
        running = null;
    }

    private static Response head() {
        return Response.of(200, "application/gzip", out -> {})
                .header("Content-Disposition", "attachment; filename=\"backup.khlong\"")
                .header("Cache-Control", "no-store");
    }

    /** Cuts off a backup in progress, and returns when it has let go of the store. */
    @Override
    public void close() {
        CompletableFuture<Void> last;
        synchronized (this) {
            closed = true;
            last = running;
        }
        if (last != null) {
            last.join();
        }
    }

    /** The body of one reply. Its thread waits for each part to leave before it reads more. */
    private final class Backup extends OutputStream {
        final CompletableFuture<Response> reply = new CompletableFuture<>();
        private final CompletableFuture<ResponseStream> body = new CompletableFuture<>();
        private final @Nullable Space spaceAtStart = store.space();
        private final String client;

        Backup(String client) {
            this.client = client;
        }

        void run() {
            boolean whole = false;
            try {
                long rows = snapshots.atOneMoment(this::send);
                whole = true;
                LOG.log(Level.INFO, "Sent a backup of " + rows + " records to " + client);
            } catch (RuntimeException e) {
                LOG.log(Level.WARNING, "A backup for " + client + " was cut off: " + e.getMessage());
                reply.completeExceptionally(e);
            } finally {
                finished();
                var unused = body.thenAccept(whole ? ResponseStream::end : ResponseStream::abort);
            }
        }

        private long send(StoreReader snapshot) {
            reply.complete(head().continuedBy(body::complete));
            try {
                return ExportFile.write(snapshot, new BufferedOutputStream(this, PART_BYTES));
            } catch (IOException e) {
                throw new StoreException(String.valueOf(e.getMessage()), e);
            }
        }

        @Override
        public void write(int value) throws IOException {
            write(new byte[] {(byte) value}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int from, int length) throws IOException {
            if (!await(await(body).write(List.of(ByteBuffer.wrap(bytes, from, length))))) {
                throw new IOException("the client has gone");
            }
        }

        private <T> T await(CompletableFuture<T> step) throws IOException {
            while (true) {
                requireMayGoOn();
                try {
                    return step.get(CHECK_MILLIS, TimeUnit.MILLISECONDS);
                } catch (TimeoutException e) {
                    // The client is slow.
                } catch (ExecutionException | InterruptedException e) {
                    throw new IOException(e);
                }
            }
        }

        private void requireMayGoOn() throws IOException {
            if (closed) {
                throw new IOException("the server is stopping");
            }
            // The snapshot keeps deleted data, and so gives way before the store runs out of room.
            Space now = store.space();
            if (spaceAtStart != null
                    && now != null
                    && now.freeBytes() < Math.min(now.reserveBytes(), spaceAtStart.freeBytes()) / 2) {
                throw new IOException("the store needs the space that its snapshot holds");
            }
        }
    }
}
