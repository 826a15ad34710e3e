package io.khlong.internal.engine.codec;

import java.util.Arrays;

/** A part of an array, which nobody may change. */
public record ByteSlice(byte[] array, int offset, int length) {
    public static ByteSlice of(byte[] whole) {
        return new ByteSlice(whole, 0, whole.length);
    }

    /** As {@link Decoder#Decoder(byte[], int)}. */
    public Decoder decoder(int newestKnownVersion) {
        return new Decoder(array, offset, length, newestKnownVersion);
    }

    public byte[] toBytes() {
        return length == array.length ? array : Arrays.copyOfRange(array, offset, offset + length);
    }
}
