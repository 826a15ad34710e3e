package io.khlong.internal.server;

import io.khlong.internal.engine.transfer.ExportFile;
import io.khlong.internal.kit.FileErrors;
import io.khlong.internal.plugin.cli.AdminCall;
import io.khlong.internal.plugin.cli.AdminClient;
import io.khlong.internal.plugin.cli.ExitStatus;
import io.khlong.internal.plugin.cli.ProgressBar;
import io.khlong.internal.plugin.config.StartException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;

/** Fetches a running server's export, and checks it on its way to the file, as an import would. */
public final class LiveExport {
    private LiveExport() {}

    /** Returns a line for the operator. */
    public static String save(AdminClient server, Path file, ProgressBar progress) {
        progress.begin("Exporting");
        try {
            long rows = Transfers.writeTo(file, progress, out -> copy(server, out));
            return "Exported " + rows + " records from " + server.endpoint() + ".";
        } catch (StartException e) {
            throw ExitStatus.FAILED.because(String.valueOf(e.getMessage()));
        }
    }

    private static long copy(AdminClient server, OutputStream out) throws IOException {
        try (InputStream in = server.download(AdminCall.to("export"))) {
            return ExportFile.read(new Copying(in, out), row -> {});
        } catch (IOException e) {
            throw ExitStatus.UNAVAILABLE.because("The backup from " + server.endpoint() + " did not arrive whole: "
                    + FileErrors.reasonOf(e) + ". The server's log may say why");
        } catch (UncheckedIOException e) {
            throw new IOException(FileErrors.reasonOf(e.getCause() == null ? e : e.getCause()), e);
        }
    }

    /** A failure to write is unchecked, to tell it from a failure to read. */
    private static final class Copying extends InputStream {
        private final InputStream in;
        private final OutputStream out;

        Copying(InputStream in, OutputStream out) {
            this.in = in;
            this.out = out;
        }

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 1 ? -1 : one[0] & 0xFF;
        }

        @Override
        public int read(byte[] buffer, int from, int length) throws IOException {
            int count = in.read(buffer, from, length);
            try {
                out.write(buffer, from, Math.max(0, count));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            return count;
        }
    }
}
