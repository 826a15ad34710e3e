package io.khlong.internal.buckets.object;

import io.khlong.internal.kit.Digests;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** The algorithms with which S3's clients check data. The names are S3's, and are stored. */
public enum ChecksumKind {
    CRC32(4, 0xEDB88320L),
    CRC32C(4, 0x82F63B78L),
    CRC64NVME(8, Crc64Nvme.POLYNOMIAL),
    MD5(16, 0),
    SHA1(20, 0),
    SHA256(32, 0),
    SHA512(64, 0);

    public static final ChecksumKind DEFAULT = CRC64NVME;

    public final int bytes;

    /** With its lowest power in the highest bit. It is zero for a digest. */
    private final long polynomial;

    /** A checksum in the making. */
    public interface Running {
        void update(byte[] data);

        byte[] finish();
    }

    ChecksumKind(int bytes, long polynomial) {
        this.bytes = bytes;
        this.polynomial = polynomial;
    }

    public static @Nullable ChecksumKind named(String name) {
        return Stream.of(values())
                .filter(kind -> kind.name().equalsIgnoreCase(name))
                .findFirst()
                .orElse(null);
    }

    public String lowerCase() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** Its member in the API's shapes. */
    public String member() {
        return "Checksum" + name();
    }

    public boolean isCrc() {
        return polynomial != 0;
    }

    public Running start() {
        return switch (this) {
            case CRC32 -> crc(new java.util.zip.CRC32());
            case CRC32C -> crc(new java.util.zip.CRC32C());
            case CRC64NVME -> crc(new Crc64Nvme());
            case MD5, SHA1, SHA256, SHA512 -> digest(Digests.named(name().replace("SHA", "SHA-")));
        };
    }

    public byte[] of(List<byte[]> pieces) {
        Running sum = start();
        pieces.forEach(sum::update);
        return sum.finish();
    }

    /** The CRC of one piece followed by another, from the CRC of each. */
    public byte[] join(byte[] first, byte[] second, long secondLength) {
        long shifted = new BigInteger(1, first).longValue();
        // This is x to the 8th, which moves a sum past one byte. Each round squares it.
        long factor = highestBit() >>> 8;
        for (long left = secondLength; left != 0; left >>>= 1) {
            if ((left & 1) != 0) {
                shifted = multiply(shifted, factor);
            }
            factor = multiply(factor, factor);
        }
        return toBytes(shifted ^ new BigInteger(1, second).longValue());
    }

    private long multiply(long left, long right) {
        long product = 0;
        long term = right;
        for (long bit = highestBit(); bit != 0; bit >>>= 1) {
            product ^= (left & bit) == 0 ? 0 : term;
            term = (term >>> 1) ^ (-(term & 1) & polynomial);
        }
        return product;
    }

    private long highestBit() {
        return 1L << (8 * bytes - 1);
    }

    private byte[] toBytes(long value) {
        return Arrays.copyOfRange(
                ByteBuffer.allocate(Long.BYTES).putLong(value).array(), Long.BYTES - bytes, Long.BYTES);
    }

    private Running crc(java.util.zip.Checksum sum) {
        return new Running() {
            @Override
            public void update(byte[] data) {
                sum.update(data);
            }

            @Override
            public byte[] finish() {
                return toBytes(sum.getValue());
            }
        };
    }

    private static Running digest(MessageDigest digest) {
        return new Running() {
            @Override
            public void update(byte[] data) {
                digest.update(data);
            }

            @Override
            public byte[] finish() {
                return digest.digest();
            }
        };
    }
}
