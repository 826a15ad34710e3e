package io.khlong.internal.engine.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class BufferedSecureRandomTest {
    @Test
    void twoGeneratorsRepeatNeitherThemselvesNorEachOther() {
        assertThat(LongStream.concat(new BufferedSecureRandom().longs(20_000), new BufferedSecureRandom().longs(20_000))
                        .distinct()
                        .count())
                .isEqualTo(40_000);
    }
}
