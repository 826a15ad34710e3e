package io.khlong.internal.kinesis.stream;

import static java.util.Objects.requireNonNullElse;

import io.khlong.internal.engine.codec.Decoder;
import io.khlong.internal.engine.codec.Encoder;
import org.jspecify.annotations.Nullable;

/**
 * A queue as it is described. Its status changes at {@code statusEndsAt}, unless it is active.
 *
 * @param startTime the earliest arrival time of the records that it delivers
 */
public record StreamQueueDefinition(
        String id,
        String name,
        long createdAt,
        Status status,
        long statusEndsAt,
        StartAt.Type startType,
        long startTime,
        Settings settings,
        Attachments attachments) {
    private static final int VERSION = 1;

    /** {@code maxReceiveCount} is zero if the queue makes no dead letters. */
    public record Settings(int visibilitySeconds, int maxReceiveCount) {
        public static final Settings DEFAULTS = new Settings(30, 6);

        /** A null leaves that setting as it is. */
        public Settings with(@Nullable Integer newVisibilitySeconds, @Nullable Integer newMaxReceiveCount) {
            return new Settings(
                    requireNonNullElse(newVisibilitySeconds, visibilitySeconds),
                    requireNonNullElse(newMaxReceiveCount, maxReceiveCount));
        }
    }

    StreamQueueDefinition withStatus(Status changed, long endsAt) {
        return new StreamQueueDefinition(
                id, name, createdAt, changed, endsAt, startType, startTime, settings, attachments);
    }

    StreamQueueDefinition with(Settings newSettings, Attachments newAttachments) {
        return new StreamQueueDefinition(
                id, name, createdAt, status, statusEndsAt, startType, startTime, newSettings, newAttachments);
    }

    byte[] encode() {
        Encoder out = new Encoder(VERSION).text(id).text(name).number(createdAt);
        out.constant(status).number(statusEndsAt).constant(startType).number(startTime);
        out.number(settings.visibilitySeconds).number(settings.maxReceiveCount);
        attachments.encode(out);
        return out.toBytes();
    }

    static StreamQueueDefinition decode(byte[] stored) {
        Decoder in = new Decoder(stored, VERSION);
        return new StreamQueueDefinition(
                in.text(),
                in.text(),
                in.number(),
                in.constant(Status.class),
                in.number(),
                in.constant(StartAt.Type.class),
                in.number(),
                new Settings(in.integer(), in.integer()),
                Attachments.decode(in));
    }
}
