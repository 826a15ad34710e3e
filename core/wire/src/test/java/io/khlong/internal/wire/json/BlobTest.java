package io.khlong.internal.wire.json;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.khlong.internal.wire.shape.Limits;
import io.khlong.internal.wire.shape.ListShape;
import io.khlong.internal.wire.shape.MalformedInputException;
import io.khlong.internal.wire.shape.Member;
import io.khlong.internal.wire.shape.Scalars;
import io.khlong.internal.wire.shape.ShapeReader;
import io.khlong.internal.wire.shape.ShapeSink;
import io.khlong.internal.wire.shape.StructureShape;
import java.io.ByteArrayOutputStream;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BlobTest {
    private static final Member<List<byte[]>> BLOBS = new Member<>(
            "é", "", false, Member.Location.BODY, new ListShape<>(new Scalars.OfBlob(Limits.NONE), "", Limits.NONE));
    private static final StructureShape<List<byte[]>> DOCUMENT = new StructureShape<>(List.of(BLOBS)) {
        @Override
        public List<byte[]> read(ShapeReader in) {
            List<byte[]> blobs = placeholder();
            in.source().enterStructure();
            while (in.source().nextMember(this) == 0) {
                blobs = in.member(BLOBS);
            }
            return blobs;
        }

        @Override
        public void writeMembers(ShapeSink out, List<byte[]> blobs) {
            out.member(BLOBS, blobs);
        }

        @Override
        public List<byte[]> placeholder() {
            return List.of();
        }
    };

    private final Random random = new Random(1);

    @Test
    void blobsOfEveryLengthAreWrittenAndReadAsTheJdkHasThem() {
        List<byte[]> blobs =
                IntStream.range(0, 600).mapToObj(n -> blob(n % 300)).toList();
        String document = blobs.stream()
                .map(Base64.getEncoder()::encodeToString)
                .collect(Collectors.joining("\",\"", "{\"é\":[\"", "\"]}"));
        ByteArrayOutputStream written = new ByteArrayOutputStream();

        Json.write(written, json -> DOCUMENT.write(new JsonSink(json), blobs));

        assertThat(written.toString(UTF_8)).isEqualTo(document);
        assertThat(read(document.getBytes(UTF_8))).containsExactlyElementsOf(blobs);
        assertThat(read(document.replace(",", " ,\r\n\t").getBytes(UTF_8))).containsExactlyElementsOf(blobs);
        assertThat(read(document.replace("/", "\\/").getBytes(UTF_8))).containsExactlyElementsOf(blobs);
        assertThat(read(("\uFEFF" + document).getBytes(UTF_8))).containsExactlyElementsOf(blobs);
        assertThat(read(document.getBytes(UTF_16LE))).containsExactlyElementsOf(blobs);
    }

    @Test
    void aByteThatIsNoDigitIsNoticedAtAnyPlace() {
        // Long enough for the JDK's vector code.
        String text = Base64.getEncoder().encodeToString(blob(150));
        for (int place = 0; place < text.length(); place++) {
            for (String other : List.of("!", "-", "_", "\u007f")) {
                String changed = text.substring(0, place) + other + text.substring(place + 1);
                assertThatThrownBy(() -> read(("{\"é\":[\"" + changed + "\"]}").getBytes(UTF_8)))
                        .isInstanceOf(MalformedInputException.class);
            }
        }
    }

    @Test
    void blobsThatSpanSeveralSearchesAreReadWhole() {
        List<byte[]> blobs = IntStream.range(6_130, 6_150)
                .mapToObj(n -> blob(n % 2 == 0 ? n : 5 * n))
                .toList();

        assertThat(read(Json.toBytes(DOCUMENT, blobs))).containsExactlyElementsOf(blobs);
    }

    @ParameterizedTest
    @ValueSource(strings = {"\"QUJD!UJD\"]}", "\"QUJDQ\"]}", "\"====\"]}", "\"QUJD", "\"QUJ\\\"\"]}", "\""})
    void whatIsNotBase64IsRefused(String rest) {
        assertThatThrownBy(() -> read(("{\"é\":[" + rest).getBytes(UTF_8))).isInstanceOf(MalformedInputException.class);
    }

    private byte[] blob(int length) {
        byte[] blob = new byte[length];
        random.nextBytes(blob);
        return blob;
    }

    private static List<byte[]> read(byte[] body) {
        return Json.read(body, DOCUMENT).value();
    }
}
