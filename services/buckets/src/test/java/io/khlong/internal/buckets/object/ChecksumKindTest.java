package io.khlong.internal.buckets.object;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.khlong.internal.kit.Digests;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChecksumKindTest {
    /** The check values of the CRC catalogue. */
    @ParameterizedTest
    @CsvSource({"CRC32,cbf43926", "CRC32C,e3069283", "CRC64NVME,ae8b14860a799888"})
    void aCrcHasItsPublishedValueHoweverTheDataIsCut(ChecksumKind kind, String expected) {
        byte[] digits = "123456789".getBytes(UTF_8);
        assertThat(Digests.hex(kind.of(List.of(digits)))).isEqualTo(expected);

        Random random = new Random(3);
        for (int i = 0; i < 200; i++) {
            byte[] first = new byte[random.nextInt(40)];
            byte[] second = new byte[random.nextInt(i * 50 + 1)];
            random.nextBytes(first);
            random.nextBytes(second);
            byte[] whole = ByteBuffer.allocate(first.length + second.length)
                    .put(first)
                    .put(second)
                    .array();

            assertThat(kind.of(List.of(first, second))).isEqualTo(kind.of(List.of(whole)));
            assertThat(kind.join(kind.of(List.of(first)), kind.of(List.of(second)), second.length))
                    .isEqualTo(kind.of(List.of(whole)));
        }
    }
}
