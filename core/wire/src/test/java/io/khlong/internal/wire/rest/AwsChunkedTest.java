package io.khlong.internal.wire.rest;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class AwsChunkedTest {
    @Test
    void theDataIsTheSameWhereverTheInputIsCutAndWheneverTheSinkIsFull() {
        byte[] body = "a;chunk-signature=1\r\n0123\r\n6789\r\n2\r\n0\n\r\n0\r\nX-Amz-Checksum-Crc32: abc=\r\n\r\n"
                .getBytes(ISO_8859_1);
        Random random = new Random(5);
        for (int run = 0; run < 500; run++) {
            AwsChunked framing = new AwsChunked(null);
            StringBuilder data = new StringBuilder();
            for (int at = 0; at < body.length; ) {
                ByteBuffer piece = ByteBuffer.wrap(body, at, Math.min(body.length - at, 1 + random.nextInt(12)));
                framing.decode(piece, offered -> {
                    for (int room = random.nextInt(4); room > 0 && offered.hasRemaining(); room--) {
                        data.append((char) offered.get());
                    }
                });
                at = piece.position();
            }

            assertThat(framing.finish()).isEqualTo(Map.of("x-amz-checksum-crc32", "abc="));
            assertThat(data).hasToString("0123\r\n67890\n");
        }
    }
}
