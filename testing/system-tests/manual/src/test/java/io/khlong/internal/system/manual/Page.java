package io.khlong.internal.system.manual;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A Markdown file of the repository. */
record Page(Path path, String text) {
    static final Path ROOT = Path.of("../../..").toAbsolutePath().normalize();

    private static final Pattern CODE_BLOCK = Pattern.compile("(?ms)^```.*?^```$");
    private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.*)$");
    private static final Pattern LINK = Pattern.compile("]\\(([^)\\s]+)\\)");
    private static final Pattern CHAPTER_OR_STEP = Pattern.compile("(?m)^## (?<chapter>\\d+)\\. "
            + "|^```sh\\n(?<commands>(?:.*\\n)*?)```$(?:\\s+```text\\n(?<output>(?:.*\\n)*?)```$)?");

    /**
     * A block of commands, and the output that the page shows straight after it.
     *
     * @param chapter the number of its chapter, or 0 before the first
     */
    record Step(String place, int chapter, String commands, Optional<String> output) {}

    static Page read(Path file) {
        try {
            Path path = ROOT.resolve(file);
            return new Page(path, Files.readString(path));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    List<Step> steps() {
        List<Step> steps = new ArrayList<>();
        int chapter = 0;
        for (Matcher found = CHAPTER_OR_STEP.matcher(text); found.find(); ) {
            if (found.group("chapter") != null) {
                chapter = Integer.parseInt(found.group("chapter"));
            } else {
                long line = text.substring(0, found.start()).lines().count() + 1;
                steps.add(new Step(
                        this + ":" + line,
                        chapter,
                        found.group("commands"),
                        Optional.ofNullable(found.group("output"))));
            }
        }
        return steps;
    }

    List<String> links() {
        return inProse(LINK);
    }

    /** Those of its headings, as GitHub makes them. */
    List<String> anchors() {
        return inProse(HEADING).stream()
                .map(heading -> heading.toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\w -]", "")
                        .replace(' ', '-'))
                .toList();
    }

    private List<String> inProse(Pattern pattern) {
        return pattern.matcher(CODE_BLOCK.matcher(text).replaceAll(""))
                .results()
                .map(found -> found.group(1))
                .toList();
    }

    @Override
    public String toString() {
        return ROOT.relativize(path).toString();
    }
}
