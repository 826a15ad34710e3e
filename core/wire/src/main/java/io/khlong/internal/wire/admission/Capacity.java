package io.khlong.internal.wire.admission;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;

/**
 * How much one server takes on at once.
 *
 * @param largeBodyBytes of large request bodies in progress. As much again is for the parts of uploads, as much for
 *     large replies, and four times as much for the parts of streamed ones
 * @param heldBytes of all else that requests in progress hold, beyond what a slot covers
 * @param unreadBytes of replies that clients have not taken
 * @param slots for connections and HTTP/2 streams, each of which covers the memory of an ordinary request
 * @param sockets how many connections the process's limit on open files leaves room for
 * @param outsideCalls the same for the connections that the server itself makes
 */
public record Capacity(
        long largeBodyBytes, long heldBytes, long unreadBytes, long slots, long sockets, long outsideCalls) {
    private static final long HEAP_BYTES_PER_SLOT = 10 << 10;
    private static final long SMALLEST_UNREAD_BYTES = 48 << 20;

    /** A store that cannot open a file stops the server, so clients must never have the last of them. */
    private static final long FILES_KEPT_BACK = 2_048;

    public static Capacity forHeap(long heapBytes) {
        long files = openFileLimit();
        return new Capacity(
                heapBytes / 16,
                heapBytes / 8,
                Math.max(heapBytes / 4, SMALLEST_UNREAD_BYTES),
                heapBytes / HEAP_BYTES_PER_SLOT,
                files - Math.min(files / 2, FILES_KEPT_BACK) - files / 8,
                files / 8);
    }

    /** Only Linux tells it this cheaply. Java's management classes would add a tenth to the time of a start. */
    private static long openFileLimit() {
        String label = "Max open files";
        try (InputStream in = new FileInputStream("/proc/self/limits")) {
            String limits = new String(in.readAllBytes(), ISO_8859_1);
            String rest =
                    limits.substring(limits.indexOf(label) + label.length()).stripLeading();
            return Long.parseLong(rest.substring(0, rest.indexOf(' ')));
        } catch (IOException | NumberFormatException | IndexOutOfBoundsException e) {
            return Integer.MAX_VALUE;
        }
    }
}
