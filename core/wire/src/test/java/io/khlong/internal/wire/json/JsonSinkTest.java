package io.khlong.internal.wire.json;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tools.jackson.core.JsonGenerator;

class JsonSinkTest {
    @Test
    void aStringIsWrittenAsTheGeneratorWouldWhereverItsSpecialCharacterIs() {
        String specials =
                IntStream.range(0, 0x101).mapToObj(Character::toString).collect(Collectors.joining()) + "\ud800";
        for (int i = 0; i < specials.length(); i++) {
            for (int at = 0; at < 19; at++) {
                String text = new StringBuilder("x".repeat(18))
                        .insert(at, specials.charAt(i))
                        .toString();

                assertThat(written(json -> new JsonSink(json).string(text)))
                        .isEqualTo(written(json -> json.writeString(text)));
            }
        }
    }

    private static String written(Consumer<JsonGenerator> document) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        Json.write(out, document);
        return out.toString(ISO_8859_1);
    }
}
