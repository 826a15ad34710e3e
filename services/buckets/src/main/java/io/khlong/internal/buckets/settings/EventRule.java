package io.khlong.internal.buckets.settings;

import io.khlong.internal.engine.codec.Decoder;
import io.khlong.internal.engine.codec.Encoder;
import io.khlong.internal.engine.machine.Address;
import java.util.List;

/**
 * Which of a bucket's events go to a queue or a topic.
 *
 * @param events as the API names them, such as {@code s3:ObjectCreated:*}
 */
public record EventRule(String id, Address destination, List<String> events, String prefix, String suffix) {
    /** The event is named as in a notification, such as {@code ObjectCreated:Put}. */
    public boolean covers(String event, String key) {
        return key.startsWith(prefix)
                && key.endsWith(suffix)
                && events.stream().anyMatch(wanted -> includes(wanted, "s3:" + event));
    }

    /** Whether some event would be covered by both. */
    public boolean overlaps(EventRule other) {
        return (prefix.startsWith(other.prefix) || other.prefix.startsWith(prefix))
                && (suffix.endsWith(other.suffix) || other.suffix.endsWith(suffix))
                && events.stream()
                        .anyMatch(own -> other.events.stream()
                                .anyMatch(theirs -> includes(own, theirs) || includes(theirs, own)));
    }

    private static boolean includes(String wanted, String event) {
        return wanted.endsWith("*") ? event.regionMatches(0, wanted, 0, wanted.length() - 1) : wanted.equals(event);
    }

    void encode(Encoder out) {
        out.text(id)
                .text(destination.kind())
                .text(destination.account())
                .text(destination.region())
                .text(destination.name())
                .list(events, (event, to) -> to.text(event))
                .text(prefix)
                .text(suffix);
    }

    static EventRule decode(Decoder in) {
        return new EventRule(
                in.text(),
                new Address(in.text(), in.text(), in.text(), in.text()),
                in.list(Decoder::text),
                in.text(),
                in.text());
    }
}
