package io.khlong.internal.system.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import io.khlong.internal.wire.json.Json;
import io.khlong.internal.wire.shape.ListShape;
import io.khlong.internal.wire.shape.MapShape;
import io.khlong.internal.wire.shape.Member;
import io.khlong.internal.wire.shape.Scalars;
import io.khlong.internal.wire.shape.Shape;
import io.khlong.internal.wire.shape.ShapeReader;
import io.khlong.internal.wire.shape.ShapeSink;
import io.khlong.internal.wire.shape.StructureShape;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A regular expression can recurse for each character, which the fuzzer's short inputs would never show. */
class ModelPatternsTest {
    private static final List<String> STARTS =
            List.of("", "arn:aws:", "arn:aws:kinesis:r:000000000000:stream/", "https://", "jdbc:redshift://");

    @Test
    void noLongTextOverflowsTheStack() {
        Map<String, Shape<?>> texts = new TreeMap<>();
        IntStream.range(0, 256)
                .forEach(choice ->
                        collect(Samples.chosenBy((byte) choice).operation().input(), texts));
        assertThat(texts).hasSizeGreaterThan(20);

        texts.forEach((pattern, shape) -> {
            int length = (int) Math.min(((Scalars.OfString) shape).limits().max(), 200_000);
            StructureShape<String> holder = holding(shape);
            for (String start : STARTS) {
                for (String unit : List.of("a", "1", " ", "a.", "a-", ":", "a/", ":kinesis:")) {
                    String text = start + unit.repeat(length / unit.length()) + "\\u0000";
                    byte[] request = ("{\"Text\":\"" + text + "\"}").getBytes(UTF_8);
                    assertThatCode(() -> Json.read(request, holder))
                            .as("%s on %s", pattern, unit)
                            .doesNotThrowAnyException();
                }
            }
        });
    }

    private static void collect(Shape<?> shape, Map<String, Shape<?>> texts) {
        if (shape instanceof StructureShape<?> structure) {
            structure.members().forEach(member -> collect(member.shape(), texts));
        } else if (shape instanceof ListShape<?> list) {
            collect(list.item(), texts);
        } else if (shape instanceof MapShape<?> map) {
            collect(new Scalars.OfString(map.keyLimits()), texts);
            collect(map.value(), texts);
        } else if (shape instanceof Scalars.OfString text && text.limits().pattern() != null) {
            texts.put(text.limits().pattern() + " of " + text.limits().max(), text);
        }
    }

    private static <T> StructureShape<String> holding(Shape<T> shape) {
        Member<T> text = new Member<>("Text", "Text", false, Member.Location.BODY, shape);
        return new StructureShape<>(List.of(text)) {
            @Override
            public String read(ShapeReader in) {
                in.source().enterStructure();
                while (in.source().nextMember(this) >= 0) {
                    in.member(text);
                }
                return "";
            }

            @Override
            public void writeMembers(ShapeSink out, String value) {}

            @Override
            public String placeholder() {
                return "";
            }
        };
    }
}
