package io.khlong.internal.plugin.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.khlong.internal.kit.JsonDocuments;
import io.khlong.internal.kit.LogText;
import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import tools.jackson.databind.JsonNode;

/** A command's standard streams. Results go to standard output, always in UTF-8, and all else to standard error. */
public final class Terminal {
    private static final int FILE_TYPE = 0xF000;
    private static final int CHARACTER_DEVICE = 0x2000;

    private final InputStream in;
    private final OutputStream out;
    private final PrintStream err;
    private final boolean outIsScreen;
    private final boolean errIsScreen;

    /** The length of the line of progress that is showing. */
    private int shown;

    /** For streams that no one is watching. */
    public Terminal(InputStream in, OutputStream out, OutputStream err) {
        this(in, out, err, false, false);
    }

    private Terminal(InputStream in, OutputStream out, OutputStream err, boolean outIsScreen, boolean errIsScreen) {
        this.in = in;
        this.out = new BufferedOutputStream(out, 64 << 10);
        this.err = new PrintStream(err, true, UTF_8);
        this.outIsScreen = outIsScreen;
        this.errIsScreen = errIsScreen;
    }

    public static Terminal ofProcess() {
        // Not System.out, which hides a full disk or a closed pipe.
        return new Terminal(
                System.in,
                new FileOutputStream(FileDescriptor.out),
                System.err,
                isScreen("/dev/stdout"),
                isScreen("/dev/stderr"));
    }

    /** {@link System#console} is null as soon as output is redirected, which is when progress is most wanted. */
    private static boolean isScreen(String stream) {
        try {
            return ((Integer) Files.getAttribute(Path.of(stream), "unix:mode") & FILE_TYPE) == CHARACTER_DEVICE;
        } catch (IOException | UnsupportedOperationException e) {
            return false;
        }
    }

    public InputStream in() {
        return in;
    }

    /** A line of the result. Nothing in it can drive the terminal, and JSON stays JSON. */
    public void print(String line) {
        if (outIsScreen) {
            clearProgress();
        }
        try {
            out.write(harmless(line).getBytes(UTF_8));
            out.write('\n');
        } catch (IOException e) {
            throw unwritable(e);
        }
    }

    public void printJson(JsonNode value) {
        print(JsonDocuments.write(value));
    }

    /** A line for the person, which is no part of the result. */
    public void note(String line) {
        clearProgress();
        err.println(harmless(line));
    }

    public void flush() {
        try {
            out.flush();
        } catch (IOException e) {
            throw unwritable(e);
        }
    }

    private static String harmless(String line) {
        for (int i = 0; i < line.length(); i++) {
            if (line.charAt(i) < ' ' || line.charAt(i) > '~') {
                return LogText.escape(line);
            }
        }
        return line;
    }

    private static CommandFailure unwritable(IOException cause) {
        String reason = String.valueOf(cause.getMessage());
        return (reason.contains("pipe") ? ExitStatus.PIPE_CLOSED : ExitStatus.FAILED)
                .because("Cannot write the output: " + reason);
    }

    boolean showsProgress() {
        return errIsScreen;
    }

    void showProgress(String line) {
        flush();
        err.print("\r" + line + " ".repeat(Math.max(0, shown - line.length())));
        err.flush();
        shown = Math.max(shown, line.length());
    }

    void clearProgress() {
        if (shown > 0) {
            err.print("\r" + " ".repeat(shown) + "\r");
            err.flush();
            shown = 0;
        }
    }
}
