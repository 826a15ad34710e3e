package io.khlong.internal.kit;

import static java.util.Objects.requireNonNull;

import io.khlong.internal.engine.codec.Decoder;
import io.khlong.internal.engine.codec.Encoder;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.engine.state.ExpiringMap;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** One turn's view of the deduplication window of a FIFO queue or topic. */
public final class Deduplication {
    public static final Duration WINDOW = Duration.ofMinutes(5);

    /** Looking ahead can mean digesting a body twice, which for more than this costs more than the read that it saves. */
    public static final int MAX_BYTES_TO_LOOK_AHEAD = 64 << 10;

    private static final int VERSION = 1;

    /** The message that first had a key. */
    public record Original(UUID id, long sequenceNumber) {}

    private final ExpiringMap window;
    private final Turn turn;
    private final Map<String, byte[]> seen;

    /** Reads the window for every key that the turn will use. It may pause the turn. */
    public Deduplication(ExpiringMap window, Turn turn, List<String> keys) {
        this.window = window;
        this.turn = turn;
        this.seen = window.getAll(turn, keys);
    }

    /** The id of a message whose queue or topic deduplicates by content. */
    public static String idOf(byte[] body) {
        return Digests.hex(Digests.sha256(body));
    }

    /** Neither id can hold a space. */
    public static String keyOf(boolean perGroup, @Nullable String groupId, @Nullable String deduplicationId) {
        return perGroup ? groupId + " " + deduplicationId : requireNonNull(deduplicationId);
    }

    public @Nullable Original originalOf(String key) {
        byte[] stored = seen.get(key);
        if (stored == null) {
            return null;
        }
        Decoder in = new Decoder(stored, VERSION);
        return new Original(in.uuid(), in.number());
    }

    public void remember(String key, UUID id, long sequenceNumber) {
        byte[] stored = new Encoder(VERSION).uuid(id).number(sequenceNumber).toBytes();
        window.put(turn, key, stored);
        seen.put(key, stored);
    }
}
