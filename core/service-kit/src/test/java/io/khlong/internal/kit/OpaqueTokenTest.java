package io.khlong.internal.kit;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class OpaqueTokenTest {
    @Test
    void aTokenHasOneSpellingWhateverItsLength() {
        Random random = new Random(1);
        for (int length = 0; length < 40; length++) {
            byte[] content = new byte[length];
            random.nextBytes(content);
            String token = OpaqueToken.encode(content);
            String stem = token.substring(0, token.length() - 1);

            assertThat(OpaqueToken.decode(token)).isEqualTo(content);
            assertThat(IntStream.range(0, 128)
                            .mapToObj(Character::toString)
                            .flatMap(last -> Stream.of(stem + last, token + last, token + last + last))
                            .filter(spelling -> OpaqueToken.decode(spelling) != null))
                    .containsExactly(token);
        }
    }
}
