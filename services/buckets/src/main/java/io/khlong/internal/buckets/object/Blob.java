package io.khlong.internal.buckets.object;

/**
 * A run of chunks, all of the same size but the last.
 *
 * @param part the id of a part of that content, or zero for the content as a whole
 */
public record Blob(long content, long part) {
    /** It is stored in each chunk's place, so it never changes. */
    public static final int CHUNK_BYTES = 256 << 10;

    public static long chunksIn(long bytes) {
        return (bytes + CHUNK_BYTES - 1) / CHUNK_BYTES;
    }
}
