package io.khlong.internal.plugin.console;

import org.jspecify.annotations.Nullable;

/**
 * A way that messages take. Each end is an ARN or, for something outside, a protocol, a colon and a description.
 *
 * @param count how many messages have taken it, if that is counted
 */
public record ResourceLink(
        String from,
        String to,
        Type type,
        String note,
        @Nullable Long count) {
    private static final String GIVER = "giver:";

    public enum Type {
        SUBSCRIPTION,
        PENDING,
        FAILING,
        DEAD_LETTER,
        SOURCE,
        DESTINATION
    }

    /** For a start that is known only by a number that it gave, as a stream is by a checkpoint. */
    public static String giverOf(String number) {
        return GIVER + number;
    }

    public boolean isFromGiver() {
        return from.startsWith(GIVER);
    }

    /** For an end that is a URL, whose path and query can be its secret. */
    public static String hostOf(String url) {
        return url.replaceFirst("(?s)^\\w+://(?:[^/?#]*@)?([^/?#]*).*", "$1");
    }
}
