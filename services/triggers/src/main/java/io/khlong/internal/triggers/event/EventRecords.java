package io.khlong.internal.triggers.event;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.khlong.internal.kit.JsonDocuments;
import io.khlong.internal.wire.json.Json;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.function.Predicate;
import tools.jackson.core.JsonGenerator;
import tools.jackson.databind.node.ObjectNode;

/** The records of one batch, and how Lambda's event shows them. */
public sealed interface EventRecords permits QueueRecords, ShardRecords {
    int size();

    void write(JsonGenerator json, int index);

    /** What a filter sees of a record. Of a payload that is a JSON object, it has only the wanted members. */
    ObjectNode filtered(int index, Predicate<String> wanted);

    /** What is needed to read the function's reply. It holds none of the records' data. */
    ItemIds ids(List<Integer> sent);

    default void writeEvent(OutputStream out, List<Integer> indexes) {
        Json.write(out, json -> {
            json.writeStartObject().writeArrayPropertyStart("Records");
            indexes.forEach(index -> write(json, index));
            json.writeEndArray().writeEndObject();
        });
    }

    /** A record as a tree, in which the field at the pointer holds the payload: parsed if it is a JSON object. */
    default ObjectNode treeOf(int index, String pointer, String field, byte[] payload, Predicate<String> wanted) {
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        Json.write(text, json -> write(json, index));
        ObjectNode record = requireNonNull(JsonDocuments.parseObject(text.toString(UTF_8)));
        String plain = new String(payload, UTF_8);
        ObjectNode parsed = JsonDocuments.parseMembers(plain, wanted);
        ((ObjectNode) record.at(pointer)).set(field, parsed == null ? record.stringNode(plain) : parsed);
        return record;
    }
}
