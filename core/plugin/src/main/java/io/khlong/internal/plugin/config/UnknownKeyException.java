package io.khlong.internal.plugin.config;

import io.khlong.internal.wire.text.Excerpt;
import java.util.Collection;
import java.util.List;

/** A config file has a key that means nothing where it stands. */
public final class UnknownKeyException extends StartException {
    private final List<String> knownKeys;

    UnknownKeyException(ConfigNode entry, Collection<String> knownKeys) {
        super(entry.place() + ": unknown key '" + Excerpt.of(entry.key()) + "'; the nearest is '"
                + Spelling.nearest(entry.key(), knownKeys) + "'");
        this.knownKeys = List.copyOf(knownKeys);
    }

    /** The keys that may stand there. */
    public List<String> knownKeys() {
        return knownKeys;
    }
}
