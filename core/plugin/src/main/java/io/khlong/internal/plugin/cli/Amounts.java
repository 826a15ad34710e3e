package io.khlong.internal.plugin.cli;

import io.khlong.internal.kit.LogText;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;

/** Numbers and times as people read them. */
public final class Amounts {
    private Amounts() {}

    public static String count(long number) {
        return String.format(Locale.ROOT, "%,d", number);
    }

    /** As in "1 message" and "2,000 messages". */
    public static String count(long number, String noun) {
        return count(number) + " " + noun + (number == 1 ? "" : "s");
    }

    public static String bytes(long bytes) {
        if (bytes < 100_000) {
            return bytes < 1_000 ? bytes + " B" : String.format(Locale.ROOT, "%.1f kB", bytes / 1e3);
        }
        return bytes < 1_000_000_000
                ? String.format(Locale.ROOT, "%.1f MB", bytes / 1e6)
                : String.format(Locale.ROOT, "%.1f GB", bytes / 1e9);
    }

    /** The two largest units, as in "3h12m". */
    public static String duration(long millis) {
        Duration span = Duration.ofMillis(Math.max(0, millis));
        if (span.toDays() > 0) {
            return span.toDays() + "d" + span.toHoursPart() + "h";
        }
        if (span.toHours() > 0) {
            return span.toHours() + "h" + span.toMinutesPart() + "m";
        }
        return (span.toMinutes() > 0 ? span.toMinutes() + "m" : "") + span.toSecondsPart() + "s";
    }

    public static String time(long epochMillis) {
        return LogText.time(Instant.ofEpochMilli(epochMillis));
    }
}
