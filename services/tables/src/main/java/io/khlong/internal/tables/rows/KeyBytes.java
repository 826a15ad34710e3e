package io.khlong.internal.tables.rows;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.engine.store.Key;
import io.khlong.internal.kit.Digests;
import io.khlong.internal.tables.item.Numbers;
import io.khlong.internal.tables.item.Value;
import java.util.Arrays;

/**
 * Turns the values of an item's key into parts of a store key.
 *
 * @param secret the table's own. Store keys are never encrypted, so a digest without it would give a guessable key away
 */
public record KeyBytes(byte[] secret) {
    static final int DIGEST_BYTES = 16;

    public static KeyBytes random(Turn turn) {
        byte[] secret = new byte[DIGEST_BYTES];
        turn.random().nextBytes(secret);
        return new KeyBytes(secret);
    }

    /** It spreads partitions evenly over the segments of a scan, and keeps keys short enough for PostgreSQL. */
    byte[] digest(byte[] content) {
        return Arrays.copyOf(Digests.sha256(join(secret, content)), DIGEST_BYTES);
    }

    /** Bytes that sort as the values of one type do. Those of one value never start those of another. */
    static byte[] sortable(Value value) {
        return value instanceof Value.Numeric numeric
                ? Numbers.sortable(numeric.number())
                : join(startOf(value), new byte[] {0, 1});
    }

    /** How {@link #sortable} starts for every text or binary value that starts with this one. */
    static byte[] startOf(Value value) {
        byte[] plain = value instanceof Value.Binary binary
                ? binary.bytes()
                : ((Value.Text) value).text().getBytes(UTF_8);
        byte[] escaped = new byte[2 * plain.length];
        int length = 0;
        for (byte each : plain) {
            escaped[length++] = each;
            if (each == 0) {
                escaped[length++] = (byte) 0xFF;
            }
        }
        return Arrays.copyOf(escaped, length);
    }

    /** Reverses the order of sortable bytes. */
    static byte[] inverted(byte[] bytes) {
        byte[] inverted = new byte[bytes.length];
        for (int i = 0; i < bytes.length; i++) {
            inverted[i] = (byte) ~bytes[i];
        }
        return inverted;
    }

    static Key append(Key key, byte[] more) {
        return Key.wrap(join(key.bytes(), more));
    }

    static byte[] join(byte[] first, byte[] second) {
        byte[] joined = Arrays.copyOf(first, first.length + second.length);
        System.arraycopy(second, 0, joined, first.length, second.length);
        return joined;
    }
}
