package io.khlong.internal.codegen;

import java.util.Locale;
import java.util.regex.Pattern;
import javax.lang.model.SourceVersion;

/** Java's spellings of a model's names. */
final class Names {
    private static final Pattern WORD_BOUNDARY = Pattern.compile("(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})");

    private Names() {}

    /** {@code MD5OfBody} becomes {@code md5OfBody}, and {@code StreamARN} becomes {@code streamArn}. */
    static String variable(String name) {
        StringBuilder camel = new StringBuilder();
        for (String word : WORD_BOUNDARY.split(name, -1)) {
            String lower = word.toLowerCase(Locale.ROOT);
            camel.append(camel.isEmpty() ? lower : capitalized(lower));
        }
        return SourceVersion.isKeyword(camel) ? camel + "Value" : camel.toString();
    }

    static String constant(String name) {
        return WORD_BOUNDARY.matcher(name).replaceAll("_").toUpperCase(Locale.ROOT);
    }

    /** A shape must not hide a class of {@code java.lang} from the code that uses it. */
    static String type(String name) {
        return switch (name) {
            case "Record" -> "DataRecord";
            case "Object" -> "ListedObject";
            case "Error" -> "FailedEntry";
            default -> capitalized(name);
        };
    }

    static String capitalized(String word) {
        return Character.toUpperCase(word.charAt(0)) + word.substring(1);
    }
}
