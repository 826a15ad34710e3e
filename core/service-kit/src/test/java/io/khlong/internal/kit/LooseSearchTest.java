package io.khlong.internal.kit;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class LooseSearchTest {
    @Test
    void findsTextInAnyCaseSpacingAndEscaping() {
        assertThat(new LooseSearch("οδος").isIn("ΟΔΟΣΤΡΩΜΑ")).isTrue();
        assertThat(new LooseSearch("\"a\": 1, \"b\"").isIn("{\\\"a\\\":1,\\\"b\\\":2}"))
                .isTrue();
        assertThat(new LooseSearch("ZÜRICH").isIn("Z\\\\u00fcrich")).isTrue();
        assertThat(new LooseSearch("c:\\new").isIn("C:\\new")).isTrue();
    }

    @Test
    void aBrokenEscapeIsPlainText() {
        assertThat(new LooseSearch("absent").isIn("\\uZZZZ \\u12 \\")).isFalse();
        assertThat(new LooseSearch("absent").isIn(null)).isFalse();
    }
}
