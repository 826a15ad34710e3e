package io.khlong.internal.kit.policy;

import java.util.List;
import java.util.function.Predicate;

/** IAM's patterns, in which {@code *} is any run of characters and {@code ?} is any one. */
public final class Wildcards {
    private static final int ARN_PARTS = 6;

    private Wildcards() {}

    public static boolean matches(String pattern, String text, boolean ignoreCase) {
        int next = 0;
        int star = -1;
        int resume = 0;
        for (int at = 0; at < text.length(); ) {
            if (next < pattern.length() && pattern.charAt(next) == '*') {
                star = next++;
                resume = at;
            } else if (next < pattern.length() && stands(pattern.charAt(next), text.charAt(at), ignoreCase)) {
                next++;
                at++;
            } else if (star >= 0) {
                next = star + 1;
                at = ++resume;
            } else {
                return false;
            }
        }
        while (next < pattern.length() && pattern.charAt(next) == '*') {
            next++;
        }
        return next == pattern.length();
    }

    /** In a whole ARN a wildcard stays within its part, so that a name cannot pose as an account. */
    static Predicate<String> ofArn(String pattern) {
        if (pattern.equals("*")) {
            return text -> true;
        }
        if (pattern.indexOf('*') < 0 && pattern.indexOf('?') < 0) {
            return pattern::equals;
        }
        List<String> wanted = List.of(pattern.split(":", ARN_PARTS));
        return text -> {
            String[] parts = text.split(":", wanted.size());
            boolean matches = parts.length == wanted.size();
            for (int i = 0; matches && i < parts.length; i++) {
                matches = matches(wanted.get(i), parts[i], false);
            }
            return matches;
        };
    }

    private static boolean stands(char wanted, char found, boolean ignoreCase) {
        return wanted == '?'
                || wanted == found
                || (ignoreCase && Character.toLowerCase(wanted) == Character.toLowerCase(found));
    }
}
