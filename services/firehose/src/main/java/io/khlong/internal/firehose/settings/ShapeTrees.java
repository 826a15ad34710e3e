package io.khlong.internal.firehose.settings;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.khlong.internal.kit.JsonDocuments;
import io.khlong.internal.wire.json.Json;
import io.khlong.internal.wire.shape.Bound;
import io.khlong.internal.wire.shape.StructureShape;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Moves between the API's records and JSON trees, in which one piece of code can treat every destination alike. */
final class ShapeTrees {
    private ShapeTrees() {}

    static <T> ObjectNode of(StructureShape<T> shape, T value) {
        return parse(new String(Json.toBytes(shape, value), UTF_8));
    }

    /** Members that the shape does not have are left out. */
    static <T> Bound<T> bind(JsonNode document, StructureShape<T> shape) {
        return Json.read(JsonDocuments.write(document).getBytes(UTF_8), shape);
    }

    static ObjectNode parse(String text) {
        return requireNonNull(JsonDocuments.parseObject(text));
    }

    static void rename(ObjectNode owner, String from, String to) {
        JsonNode member = owner.remove(from);
        if (member != null) {
            owner.set(to, member);
        }
    }

    /** Adds what the defaults have and the document lacks, at any depth. */
    static void fill(ObjectNode document, ObjectNode defaults) {
        defaults.properties().forEach(member -> {
            if (!document.has(member.getKey())) {
                document.set(member.getKey(), member.getValue());
            } else if (document.get(member.getKey()) instanceof ObjectNode given
                    && member.getValue() instanceof ObjectNode inner) {
                fill(given, inner);
            }
        });
    }

    /** Empty if the member is absent. */
    static String text(JsonNode owner, String member) {
        return owner.path(member).stringValue("");
    }

    static boolean isEnabled(JsonNode owner, String member) {
        return owner.path(member).path("Enabled").booleanValue(false);
    }
}
