package io.khlong.internal.buckets.settings;

import io.khlong.internal.buckets.object.StoredObject;
import io.khlong.internal.buckets.object.StoredUpload;
import io.khlong.internal.engine.codec.Decoder;
import io.khlong.internal.engine.codec.Encoder;
import io.khlong.internal.engine.machine.Machine;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * A lifecycle rule that is enabled.
 *
 * @param tags an object must have all of them
 * @param days after which an object expires; zero if the rule does not say
 * @param date from which every object expires, in epoch milliseconds
 * @param uploadDays after which an unfinished multipart upload is aborted; zero if the rule does not say
 */
public record ExpiryRule(
        String id,
        String prefix,
        Map<String, String> tags,
        long largerThan,
        long smallerThan,
        int days,
        long date,
        int uploadDays) {
    public static final long DAY_MILLIS = 86_400_000;

    /** When something goes, and by which rule. */
    public record Due(long at, String rule) {}

    /** Null if no rule makes it expire. */
    public static @Nullable Due of(List<ExpiryRule> rules, String key, StoredObject object) {
        return earliest(
                rules,
                rule -> rule.covers(key, object)
                        ? Math.min(rule.date, after(object.modifiedAt(), rule.days))
                        : Machine.NEVER);
    }

    public static @Nullable Due of(List<ExpiryRule> rules, StoredUpload upload) {
        return earliest(
                rules,
                rule -> upload.id().key().startsWith(rule.prefix)
                        ? after(upload.initiatedAt(), rule.uploadDays)
                        : Machine.NEVER);
    }

    private static @Nullable Due earliest(List<ExpiryRule> rules, ToLongFunction<ExpiryRule> time) {
        Due first = null;
        for (ExpiryRule rule : rules) {
            long at = time.applyAsLong(rule);
            if (at < (first == null ? Machine.NEVER : first.at())) {
                first = new Due(at, rule.id);
            }
        }
        return first;
    }

    /** As on AWS, days are counted up to the next midnight in UTC. */
    private static long after(long start, int days) {
        return days == 0 ? Machine.NEVER : nextMidnight(start + days * DAY_MILLIS);
    }

    public static long nextMidnight(long time) {
        return (time / DAY_MILLIS + 1) * DAY_MILLIS;
    }

    private boolean covers(String key, StoredObject object) {
        return key.startsWith(prefix)
                && object.size() > largerThan
                && object.size() < smallerThan
                && object.metadata().tags().entrySet().containsAll(tags.entrySet());
    }

    void encode(Encoder out) {
        out.text(id)
                .text(prefix)
                .textMap(tags)
                .number(largerThan)
                .number(smallerThan)
                .number(days)
                .number(date)
                .number(uploadDays);
    }

    static ExpiryRule decode(Decoder in) {
        return new ExpiryRule(
                in.text(), in.text(), in.textMap(), in.number(), in.number(), in.integer(), in.number(), in.integer());
    }
}
