package io.khlong.internal.tables.settings;

import io.khlong.internal.engine.codec.Decoder;
import io.khlong.internal.engine.codec.Encoder;
import io.khlong.internal.engine.memory.Footprint;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What CreateTable and UpdateTable set.
 *
 * @param onDemandSince when the billing mode last became PAY_PER_REQUEST, or zero if it never has
 * @param kmsKey the ARN of the key that was asked for, if one was
 */
public record TableSettings(
        KeySchema keys,
        List<IndexSettings> indexes,
        boolean onDemand,
        long onDemandSince,
        Throughput throughput,
        @Nullable String tableClass,
        boolean deletionProtection,
        @Nullable String kmsKey) {
    /** What a new table starts from, before the first {@link SettingsChange}. */
    public static TableSettings withOnly(KeySchema keys) {
        return new TableSettings(keys, List.of(), false, 0, Throughput.NONE, null, false, null);
    }

    /** Those of the table's key and of its indexes' keys, by name. */
    public List<KeySchema.Attribute> keyAttributes() {
        return Stream.concat(Stream.of(keys), indexes.stream().map(IndexSettings::keys))
                .flatMap(schema -> schema.attributes().stream())
                .distinct()
                .sorted(Comparator.comparing(KeySchema.Attribute::name))
                .toList();
    }

    public long footprint() {
        long bytes = Footprint.of(kmsKey);
        for (KeySchema.Attribute attribute : keyAttributes()) {
            bytes += Footprint.of(attribute.name());
        }
        for (IndexSettings index : indexes) {
            bytes += 1_000
                    + Footprint.of(index.name())
                    + index.included().stream().mapToLong(Footprint::of).sum();
        }
        return bytes;
    }

    public void encode(Encoder out) {
        keys.encode(out);
        throughput.encode(
                out.list(indexes, IndexSettings::encode).flag(onDemand).number(onDemandSince));
        out.optionalText(tableClass).flag(deletionProtection).optionalText(kmsKey);
    }

    public static TableSettings decode(Decoder in) {
        return new TableSettings(
                KeySchema.decode(in),
                in.list(IndexSettings::decode),
                in.flag(),
                in.number(),
                Throughput.decode(in),
                in.optionalText(),
                in.flag(),
                in.optionalText());
    }
}
