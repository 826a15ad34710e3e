package io.khlong.internal.system.buckets;

import static io.khlong.internal.system.buckets.TestBucket.CHUNK;
import static io.khlong.internal.system.buckets.TestBucket.data;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.khlong.internal.system.support.Clients;
import io.khlong.internal.system.support.ServerProcess;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Base64;
import java.util.stream.IntStream;
import java.util.zip.CRC32;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.CompletedPart;

/** On a process with a heap of 256 MB. */
class CrashedUploadTest {
    private static final int LARGER_THAN_THE_HEAP = 300 << 20;

    @TempDir
    Path folder;

    @Test
    void whatWasAcknowledgedOutlivesAKillAndWhatWasNotLeavesNoTrace() throws IOException {
        byte[] block = data(1 << 20);
        String upload;
        CompletedPart part;
        try (ServerProcess server = ServerProcess.serve(folder);
                S3Client s3 = Clients.connect(S3Client.builder(), server.endpoint());
                RawConnection whole = new RawConnection(server.endpoint());
                RawConnection broken = new RawConnection(server.endpoint())) {
            TestBucket bucket = TestBucket.create(s3, server.endpoint(), "kept");
            bucket.put("small", "old");
            upload = bucket.beginUpload("parts");
            part = bucket.uploadPart("parts", upload, 1, block);
            broken.sendHead("PUT /kept/small", 9 * CHUNK);
            broken.send("x".repeat(3 * CHUNK));
            whole.sendHead("PUT /kept/large", LARGER_THAN_THE_HEAP, "x-amz-checksum-crc32: " + crcOfRepeated(block));
            String text = new String(block, ISO_8859_1);
            for (int sent = 0; sent < LARGER_THAN_THE_HEAP; sent += block.length) {
                whole.send(text);
            }
            assertThat(whole.reply().status()).isEqualTo(200);
            server.kill();
        }

        try (ServerProcess server = ServerProcess.serve(folder);
                S3Client s3 = Clients.connect(S3Client.builder(), server.endpoint());
                InputStream large = s3.getObject(call -> call.bucket("kept").key("large"))) {
            for (int read = 0; read < LARGER_THAN_THE_HEAP; read += block.length) {
                assertThat(Arrays.equals(large.readNBytes(block.length), block)).isTrue();
            }
            assertThat(large.read()).isEqualTo(-1);
            TestBucket bucket = new TestBucket(s3, server.endpoint(), "kept");
            bucket.complete("parts", upload, part);
            assertThat(bucket.get("parts")).isEqualTo(block);
            assertThat(bucket.text("small")).isEqualTo("old");
            assertThat(bucket.metric("khlong_s3_objects")).isEqualTo(3);
        }
    }

    private static String crcOfRepeated(byte[] block) {
        CRC32 crc = new CRC32();
        IntStream.range(0, LARGER_THAN_THE_HEAP / block.length).forEach(each -> crc.update(block));
        return Base64.getEncoder()
                .encodeToString(
                        ByteBuffer.allocate(4).putInt((int) crc.getValue()).array());
    }
}
