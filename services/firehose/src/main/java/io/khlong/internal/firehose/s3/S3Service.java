package io.khlong.internal.firehose.s3;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.khlong.internal.firehose.job.Job;
import io.khlong.internal.firehose.stream.DeliveredObject;
import io.khlong.internal.outbound.CallBody;
import io.khlong.internal.outbound.HttpReply;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** An S3-compatible service. An object is sent straight from its file, and a large one in parts. */
public final class S3Service implements ObjectStore {
    private static final int PART_BYTES = Job.MAX_SLICE_BYTES;
    private static final CallBody NO_BODY = CallBody.of(new byte[0]);

    private final S3Client s3;
    private final Executor workers;
    private final StagingCipher staging = new StagingCipher();

    public S3Service(S3Client s3, Executor workers) {
        this.s3 = s3;
        this.workers = workers;
    }

    @Override
    public DeliveredObject.Place place() {
        return DeliveredObject.Place.OUTSIDE;
    }

    @Override
    public OutputStream stage(Path file) throws IOException {
        return staging.create(file);
    }

    @Override
    public CompletableFuture<Void> put(Name name, Path file, @Nullable String contentEncoding) {
        Map<String, String> headers = new HashMap<>(Map.of("Content-Type", "application/octet-stream"));
        if (contentEncoding != null) {
            headers.put("Content-Encoding", contentEncoding);
        }
        if (!name.kmsKey().isEmpty()) {
            headers.put("x-amz-server-side-encryption", "aws:kms");
            headers.put("x-amz-server-side-encryption-aws-kms-key-id", name.kmsKey());
        }
        long size = file.toFile().length();
        if (size <= PART_BYTES) {
            return s3.call("PUT", name, "", headers, part(file, 0, size)).thenAccept(reply -> {});
        }
        return s3.call("POST", name, "?uploads=", headers, NO_BODY)
                .thenComposeAsync(reply -> new Upload(name, file, size, uploadId(name, reply)).run(), workers);
    }

    private final class Upload {
        private final Name name;
        private final Path file;
        private final long size;
        private final String query;
        private final StringBuilder parts = new StringBuilder();

        Upload(Name name, Path file, long size, String id) {
            this.name = name;
            this.file = file;
            this.size = size;
            this.query = "?uploadId=" + UrlPath.encode(id).replace("/", "%2F");
        }

        CompletableFuture<Void> run() {
            return sendFrom(1)
                    .exceptionallyComposeAsync(
                            failure -> s3.call("DELETE", name, query, Map.of(), NO_BODY)
                                    .handle((aborted, ignored) -> failure)
                                    .thenCompose(CompletableFuture::failedFuture),
                            workers);
        }

        private CompletableFuture<Void> sendFrom(int number) {
            long offset = (number - 1L) * PART_BYTES;
            if (offset >= size) {
                String list = "<CompleteMultipartUpload>" + parts + "</CompleteMultipartUpload>";
                return s3.call(
                                "POST",
                                name,
                                query,
                                Map.of("Content-Type", "application/xml"),
                                CallBody.of(list.getBytes(UTF_8)))
                        .thenAccept(reply -> {});
            }
            return s3.call("PUT", name, query + "&partNumber=" + number, Map.of(), part(file, offset, size))
                    .thenComposeAsync(
                            reply -> {
                                String tag = String.valueOf(reply.header("ETag"))
                                        .replace("&", "&amp;")
                                        .replace("<", "&lt;");
                                parts.append(
                                        "<Part><PartNumber>" + number + "</PartNumber><ETag>" + tag + "</ETag></Part>");
                                return sendFrom(number + 1);
                            },
                            workers);
        }
    }

    private static String uploadId(Name name, HttpReply reply) {
        String id = S3Client.element(reply, "UploadId");
        if (id == null) {
            throw new StoreFailedException("S3.InvalidResponse", name, "the service began no multipart upload");
        }
        return id;
    }

    private CallBody part(Path file, long offset, long size) {
        return new CallBody() {
            @Override
            public long length() {
                return Math.min(PART_BYTES, size - offset);
            }

            @Override
            public InputStream open() throws IOException {
                return staging.read(file, offset, length());
            }
        };
    }
}
