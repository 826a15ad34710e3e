package io.khlong.internal.firehose.console;

import io.khlong.internal.firehose.s3.LocalBuckets;
import io.khlong.internal.firehose.stream.DeliveredBatch;
import io.khlong.internal.firehose.stream.DeliveredObject;
import io.khlong.internal.firehose.stream.DeliveryHistory;
import io.khlong.internal.kit.admin.AdminReplies;
import io.khlong.internal.kit.admin.AdminRequest;
import io.khlong.internal.kit.admin.AdminRoute;
import io.khlong.internal.plugin.console.StatusCollector;
import io.khlong.internal.plugin.console.ViewRequest;
import io.khlong.internal.wire.http.Response;
import io.khlong.internal.wire.http.ResponseStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/**
 * Serves the console a file that a delivery stream has written to the data folder. The folder belongs to no account, so
 * only the objects in that stream's history are served.
 */
public record FolderRoute(StatusCollector statuses, Path dataFolder) {
    private static final int PART_BYTES = 64 << 10;

    public AdminRoute route() {
        return new AdminRoute("GET", "/_khlong/console/api/firehose/file", AdminRoute.Access.ACCOUNT, this::serve);
    }

    private CompletableFuture<Response> serve(AdminRequest request) {
        ViewRequest view = ViewRequest.about(FirehoseKind.INSTANCE, statuses.engine(), request);
        String bucket = request.required("bucket");
        String key = request.required("key");
        long limit = view.number("limit", Long.MAX_VALUE);
        return view.ask(FirehoseViews.SEE_RECORDS, new DeliveryHistory.Get())
                .thenApplyAsync(
                        latest -> {
                            if (!hasFile(latest, bucket, key)) {
                                throw AdminReplies.NOT_FOUND.because("That is not among this Firehose's latest files.");
                            }
                            return reply(bucket, key, limit);
                        },
                        statuses.background());
    }

    private static boolean hasFile(DeliveryHistory.Latest latest, String bucket, String key) {
        return Stream.concat(latest.deliveries().stream(), latest.errorOutput().stream())
                .map(DeliveredBatch::object)
                .anyMatch(object -> object != null
                        && object.place() == DeliveredObject.Place.FOLDER
                        && object.bucket().equals(bucket)
                        && object.key().equals(key));
    }

    private Response reply(String bucket, String key, long limit) {
        long length;
        try (FileChannel file = open(bucket, key)) {
            length = Math.min(limit, file.size());
        } catch (IOException e) {
            throw AdminReplies.NOT_FOUND.because("The file is no longer in the server's folder, or cannot be read.");
        }
        return Response.bytes(200, new byte[0])
                .header("Content-Length", Long.toString(length))
                .header("Content-Type", "application/octet-stream")
                .header("X-Content-Type-Options", "nosniff")
                .header("Cross-Origin-Resource-Policy", "same-origin")
                .header("Cache-Control", "no-store")
                .continuedToLength(body -> send(body, bucket, key, 0, length));
    }

    private void send(ResponseStream body, String bucket, String key, long from, long end) {
        if (from == end) {
            body.end();
            return;
        }
        int length = (int) Math.min(PART_BYTES, end - from);
        var unused = body.makeRoom(length, length)
                .thenApplyAsync(room -> read(bucket, key, from, length), statuses.background())
                .thenCompose(part -> body.write(List.of(part)))
                .whenComplete((sent, failure) -> {
                    if (failure == null && sent) {
                        send(body, bucket, key, from + length, end);
                    } else {
                        body.abort();
                    }
                });
    }

    /** The file is opened for each part, so that a client that stalls holds none open. */
    private ByteBuffer read(String bucket, String key, long from, int length) {
        try (FileChannel file = open(bucket, key)) {
            byte[] part = new byte[length];
            new DataInputStream(Channels.newInputStream(file.position(from))).readFully(part);
            return ByteBuffer.wrap(part);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private FileChannel open(String bucket, String key) throws IOException {
        return new LocalBuckets(dataFolder.resolve(LocalBuckets.FOLDER)).open(bucket, key);
    }
}
