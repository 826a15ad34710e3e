package io.khlong.internal.store.rocksdb;

import java.nio.ByteBuffer;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Where the journal has a payload, which is a large value. RocksDB holds only this, so it neither checksums nor copies
 * the value.
 */
record PayloadPointer(long address, int length, int checksum) {
    private static final int LEAST_BYTES = 2 << 10;
    private static final int POINTER_BYTES = 24;

    /** No record of a release before the journal starts with this. */
    private static final long POINTER_TAG = 0x01_4B_68_6C_6F_6E_67_50L;

    /** A small value that could be taken for a pointer gets one too. */
    static boolean isNeededFor(byte[] value) {
        return value.length >= LEAST_BYTES || decode(value) != null;
    }

    /** Null if what RocksDB holds is the value itself. */
    static @Nullable PayloadPointer decode(byte[] stored) {
        if (stored.length != POINTER_BYTES) {
            return null;
        }
        ByteBuffer in = ByteBuffer.wrap(stored);
        return in.getLong() == POINTER_TAG ? new PayloadPointer(in.getLong(), in.getInt(), in.getInt()) : null;
    }

    static int checksumOf(byte[] bytes) {
        return checksumOf(bytes, 0, bytes.length);
    }

    private static int checksumOf(byte[] bytes, int offset, int length) {
        CRC32C checksum = new CRC32C();
        checksum.update(bytes, offset, length);
        return (int) checksum.getValue();
    }

    /** Whether the bytes have the value at that offset, undamaged. */
    boolean isAt(byte[] bytes, int offset) {
        return checksumOf(bytes, offset, length) == checksum;
    }

    byte[] encode() {
        return ByteBuffer.allocate(POINTER_BYTES)
                .putLong(POINTER_TAG)
                .putLong(address)
                .putInt(length)
                .putInt(checksum)
                .array();
    }
}
