package io.khlong.internal.tables.settings;

import io.khlong.internal.engine.codec.Decoder;
import io.khlong.internal.engine.codec.Encoder;
import java.util.List;

/**
 * A global secondary index.
 *
 * @param included the attributes that it holds besides the keys, if it does not hold all
 */
public record IndexSettings(
        String name, KeySchema keys, boolean holdsAll, List<String> included, Throughput throughput) {
    IndexSettings with(Throughput other) {
        return new IndexSettings(name, keys, holdsAll, included, other);
    }

    void encode(Encoder out) {
        keys.encode(out.text(name));
        throughput.encode(out.flag(holdsAll).list(included, (attribute, same) -> same.text(attribute)));
    }

    static IndexSettings decode(Decoder in) {
        return new IndexSettings(
                in.text(), KeySchema.decode(in), in.flag(), in.list(Decoder::text), Throughput.decode(in));
    }
}
