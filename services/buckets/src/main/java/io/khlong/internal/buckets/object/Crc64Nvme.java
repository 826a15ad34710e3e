package io.khlong.internal.buckets.object;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** The checksum that S3 gives an object whose client chose none. Java has no such class. */
final class Crc64Nvme implements java.util.zip.Checksum {
    static final long POLYNOMIAL = 0x9A6C9329AC4BC9B5L;

    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    /** Row n says what a byte does to the sum once n more bytes have followed, so a whole word is taken at a time. */
    private static final long[] TABLE = new long[Long.BYTES << 8];

    static {
        for (int i = 0; i < TABLE.length; i++) {
            long value = i < 256 ? i : TABLE[i - 256];
            for (int bit = 0; bit < 8; bit++) {
                value = (value >>> 1) ^ (-(value & 1) & POLYNOMIAL);
            }
            TABLE[i] = value;
        }
    }

    private long sum = -1;

    @Override
    public void update(int next) {
        sum = TABLE[((int) sum ^ next) & 0xFF] ^ (sum >>> 8);
    }

    @Override
    public void update(byte[] bytes, int offset, int length) {
        int at = offset;
        long running = sum;
        for (; at <= offset + length - Long.BYTES; at += Long.BYTES) {
            long word = running ^ (long) WORDS.get(bytes, at);
            running = 0;
            for (int row = 0; row < Long.BYTES; row++) {
                running ^= TABLE[(row << 8) | ((int) (word >>> (56 - 8 * row)) & 0xFF)];
            }
        }
        sum = running;
        for (; at < offset + length; at++) {
            update(bytes[at]);
        }
    }

    @Override
    public long getValue() {
        return ~sum;
    }

    @Override
    public void reset() {
        sum = -1;
    }
}
