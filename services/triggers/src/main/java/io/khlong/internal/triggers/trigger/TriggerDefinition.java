package io.khlong.internal.triggers.trigger;

import io.khlong.internal.engine.codec.Decoder;
import io.khlong.internal.engine.codec.Encoder;
import io.khlong.internal.engine.memory.Footprint;
import io.khlong.internal.kit.Tags;

/**
 * A trigger's root record.
 *
 * @param document as {@link TriggerSettings} reads it
 */
public record TriggerDefinition(long id, String document, long modifiedAt, Tags tags) {
    private static final int VERSION = 1;

    long footprint() {
        return Footprint.of(document) + tags.footprint();
    }

    byte[] encode() {
        Encoder out = new Encoder(VERSION).fixed(id).text(document).number(modifiedAt);
        tags.encode(out);
        return out.toBytes();
    }

    static TriggerDefinition decode(byte[] stored) {
        Decoder in = new Decoder(stored, VERSION);
        return new TriggerDefinition(in.fixed(), in.text(), in.number(), Tags.decode(in));
    }
}
