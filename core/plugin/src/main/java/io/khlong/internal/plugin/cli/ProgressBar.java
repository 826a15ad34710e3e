package io.khlong.internal.plugin.cli;

import java.io.FilterInputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.function.Supplier;

/** One line on standard error that shows how long work is going, and is gone when it ends. */
public final class ProgressBar implements AutoCloseable {
    private static final int WIDTH = 24;
    private static final long QUIET_NANOS = 500_000_000;
    private static final long REDRAW_NANOS = 100_000_000;

    private final Terminal terminal;
    private final boolean enabled;
    private long startedAt = System.nanoTime();
    private long drawAt;
    private String activity = "";

    ProgressBar(Terminal terminal, boolean enabled, boolean atOnce) {
        this.terminal = terminal;
        this.enabled = enabled;
        this.drawAt = startedAt + (atOnce ? 0 : QUIET_NANOS);
    }

    public static ProgressBar hidden() {
        return new ProgressBar(Terminal.ofProcess(), false, false);
    }

    /** Starts a stage of the work, such as "Loading". */
    public void begin(String stage) {
        activity = stage;
        startedAt = System.nanoTime();
    }

    /** {@code total} is zero if it is not known. The amount says what has been done, as in "12 MB". */
    public void update(long done, long total, Supplier<String> amount) {
        long now = System.nanoTime();
        if (!enabled || now - drawAt < 0) {
            return;
        }
        drawAt = now + REDRAW_NANOS;
        long millis = (now - startedAt) / 1_000_000;
        if (total <= 0) {
            int at = (int) (millis / 100 % (WIDTH - 2));
            terminal.showProgress(activity + " [" + " ".repeat(at) + "###" + " ".repeat(WIDTH - 3 - at) + "] "
                    + amount.get() + " in " + Amounts.duration(millis));
            return;
        }
        double share = Math.min(1, (double) done / total);
        int filled = (int) (share * WIDTH);
        String left = share > 0.01 && millis > 1_000
                ? ", " + Amounts.duration((long) (millis / share) - millis) + " left"
                : "";
        terminal.showProgress(activity + " [" + "#".repeat(filled) + "-".repeat(WIDTH - filled) + "] "
                + (int) (share * 100) + "% " + amount.get() + left);
    }

    /** Follows the bytes that are read from the stream, of which there are {@code total}. */
    public InputStream following(InputStream source, long total) {
        return new FilterInputStream(source) {
            private long done;

            @Override
            public int read(byte[] buffer, int offset, int length) throws IOException {
                int count = in.read(buffer, offset, length);
                done += Math.max(0, count);
                update(done, total, () -> Amounts.bytes(done));
                return count;
            }
        };
    }

    /** Follows the bytes that are written to the stream. */
    public OutputStream following(OutputStream target) {
        return new FilterOutputStream(target) {
            private long done;

            @Override
            public void write(byte[] buffer, int offset, int length) throws IOException {
                out.write(buffer, offset, length);
                done += length;
                update(done, 0, () -> Amounts.bytes(done));
            }
        };
    }

    @Override
    public void close() {
        terminal.clearProgress();
    }
}
