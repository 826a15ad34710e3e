package io.khlong.internal.engine.runtime;

import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.random.RandomGenerator;
import javax.crypto.Cipher;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/** Secure randomness at the price of an array read, for one thread. */
public final class BufferedSecureRandom implements RandomGenerator {
    private static final int BUFFER_BYTES = 4096;
    private static final byte[] ZEROS = new byte[BUFFER_BYTES];

    /** Loading the JDK's ciphers would slow a start, and a server that is little used does without them. */
    private static final int FILLS_BY_SYSTEM = 16;

    private final ByteBuffer buffer = ByteBuffer.allocate(BUFFER_BYTES).position(BUFFER_BYTES);
    private final SecureRandom source = new SecureRandom();
    private @Nullable Cipher keyStream;
    private int fills;

    @Override
    public long nextLong() {
        if (!buffer.hasRemaining()) {
            fill(buffer.array());
            buffer.clear();
        }
        return buffer.getLong();
    }

    /** AES in counter mode under a random key is many times faster than the JDK's generators. */
    private void fill(byte[] bytes) {
        if (fills < FILLS_BY_SYSTEM) {
            fills++;
            source.nextBytes(bytes);
            return;
        }
        try {
            if (keyStream == null) {
                byte[] key = new byte[32];
                source.nextBytes(key);
                Cipher cipher = Cipher.getInstance("AES/CTR/NoPadding");
                cipher.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(key, "AES"), source);
                keyStream = cipher;
            }
            keyStream.update(ZEROS, 0, BUFFER_BYTES, bytes);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Every Java runtime has AES", e);
        }
    }
}
