package io.khlong.internal.console.api;

import java.util.Locale;
import java.util.function.Predicate;

/** The names that a question is about: one, or all that have some text in any letter case. */
record WantedNames(String text, boolean exact) implements Predicate<String> {
    static WantedNames exactly(String name) {
        return new WantedNames(name, true);
    }

    static WantedNames containing(String text) {
        return new WantedNames(text.toLowerCase(Locale.ROOT), false);
    }

    @Override
    public boolean test(String name) {
        return exact ? name.equals(text) : name.toLowerCase(Locale.ROOT).contains(text);
    }
}
