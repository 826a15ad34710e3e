package io.khlong.internal.engine.transfer;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.khlong.internal.engine.store.Key;
import io.khlong.internal.engine.store.Keyspace;
import io.khlong.internal.engine.store.Scan;
import io.khlong.internal.engine.store.StoreReader;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.zip.Deflater;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipException;

/**
 * All of a store's rows, as they are stored. Inside gzip, which gives it a checksum: a line that names the format, a
 * version, then each key and value after its 32-bit length, and last a zero and the number of rows.
 */
public final class ExportFile {
    private static final byte[] MAGIC = "Khlong export\n".getBytes(US_ASCII);
    private static final int VERSION = 1;
    private static final int BUFFER_BYTES = 64 << 10;

    /** Far above any row. Damage to a length is found by this before the checksum is reached. */
    private static final int MAX_PART_BYTES = 64 << 20;

    private ExportFile() {}

    /** Returns the number of rows. The stream is flushed, and left open. */
    public static long write(StoreReader store, OutputStream file) throws IOException {
        GZIPOutputStream gzip = new GZIPOutputStream(file, BUFFER_BYTES) {
            {
                // Even the fastest level takes many times as long as the rest, on a server that may be busy.
                def.setLevel(Deflater.NO_COMPRESSION);
            }
        };
        DataOutputStream out = new DataOutputStream(new BufferedOutputStream(gzip, BUFFER_BYTES));
        out.write(MAGIC);
        out.writeInt(VERSION);
        long rows = 0;
        for (Key from = Keyspace.FIRST; from != null; ) {
            Scan scan = store.scan(from, Keyspace.END, 4_096, 1 << 20);
            for (Scan.Row row : scan.rows()) {
                writePart(out, row.key().bytes());
                writePart(out, row.value());
            }
            rows += scan.rows().size();
            from = scan.resumeAt();
        }
        out.writeInt(0);
        out.writeLong(rows);
        out.flush();
        gzip.finish();
        file.flush();
        return rows;
    }

    private static void writePart(DataOutputStream out, byte[] part) throws IOException {
        out.writeInt(part.length);
        out.write(part);
    }

    /**
     * Visits the rows in order, and returns their number. They can be trusted only once it has returned.
     *
     * @throws IOException with a reason that is fit to show
     */
    public static long read(InputStream file, Consumer<Scan.Row> visitor) throws IOException {
        DataInputStream in = openAfterHeader(file);
        try {
            long rows = 0;
            for (byte[] key = readPart(in); key.length > 0; key = readPart(in), rows++) {
                visitor.accept(new Scan.Row(Key.wrap(key), readPart(in)));
            }
            // Reading to the end is what has gzip check its sum.
            if (in.readLong() != rows || in.read() >= 0) {
                throw new ZipException();
            }
            return rows;
        } catch (EOFException e) {
            throw new IOException("it is cut short", e);
        } catch (ZipException e) {
            throw new IOException("it is damaged", e);
        }
    }

    private static DataInputStream openAfterHeader(InputStream file) throws IOException {
        try {
            DataInputStream in =
                    new DataInputStream(new BufferedInputStream(new GZIPInputStream(file, BUFFER_BYTES), BUFFER_BYTES));
            if (!Arrays.equals(in.readNBytes(MAGIC.length), MAGIC)) {
                throw new ZipException();
            }
            int version = in.readInt();
            if (version > VERSION) {
                throw new IOException("it has version " + version + ", but this Khlong reads only up to " + VERSION
                        + "; run the newer release that wrote it");
            }
            return in;
        } catch (EOFException | ZipException e) {
            throw new IOException("it is not a Khlong export, or its start is damaged", e);
        }
    }

    private static byte[] readPart(DataInputStream in) throws IOException {
        int length = in.readInt();
        if (length < 0 || length > MAX_PART_BYTES) {
            throw new ZipException();
        }
        byte[] part = new byte[length];
        in.readFully(part);
        return part;
    }
}
