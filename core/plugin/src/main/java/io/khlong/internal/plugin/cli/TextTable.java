package io.khlong.internal.plugin.cli;

import io.khlong.internal.kit.LogText;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Prints rows in columns. The first rows set the widths, so a table of any length needs little memory. */
public final class TextTable implements AutoCloseable {
    private static final int MEASURED_ROWS = 1_000;
    private static final int EXCERPT_LENGTH = 80;
    private static final Pattern SPACES = Pattern.compile("\\s+");

    private final Terminal terminal;
    private final List<String> headings;
    private final List<List<String>> waiting = new ArrayList<>();
    private final int[] widths;
    private boolean started;

    /** A heading that starts with {@code >} is of a column that is aligned to the right. */
    public TextTable(Terminal terminal, String... headings) {
        this.terminal = terminal;
        this.headings = List.of(headings);
        this.widths = new int[headings.length];
    }

    /** The start of a text, on one line. */
    public static String excerpt(String text) {
        return excerpt(text, EXCERPT_LENGTH);
    }

    public static String excerpt(String text, int length) {
        int end = text.codePointCount(0, text.length()) > length ? text.offsetByCodePoints(0, length) : text.length();
        return SPACES.matcher(text.substring(0, end)).replaceAll(" ") + (end < text.length() ? "..." : "");
    }

    public void add(String... cells) {
        waiting.add(Stream.of(cells).map(LogText::escape).toList());
        if (waiting.size() == MEASURED_ROWS) {
            flush();
        }
    }

    public boolean isEmpty() {
        return !started && waiting.isEmpty();
    }

    /** Prints the rows that have been added. A table with no rows prints nothing. */
    public void flush() {
        if (!started && !waiting.isEmpty()) {
            started = true;
            waiting.add(
                    0,
                    headings.stream().map(heading -> heading.replace(">", "")).toList());
        }
        for (List<String> row : waiting) {
            Arrays.setAll(
                    widths, column -> Math.max(widths[column], row.get(column).length()));
        }
        waiting.forEach(this::print);
        waiting.clear();
        terminal.flush();
    }

    private void print(List<String> row) {
        StringJoiner line = new StringJoiner("  ");
        for (int column = 0; column < widths.length; column++) {
            String cell = row.get(column);
            String padding = " ".repeat(widths[column] - cell.length());
            line.add(headings.get(column).startsWith(">") ? padding + cell : cell + padding);
        }
        terminal.print(line.toString().stripTrailing());
    }

    @Override
    public void close() {
        flush();
    }
}
