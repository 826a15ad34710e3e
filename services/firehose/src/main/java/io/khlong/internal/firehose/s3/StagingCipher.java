package io.khlong.internal.firehose.s3;

import static io.khlong.internal.engine.Invariants.check;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.khlong.internal.kit.Digests;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import javax.crypto.Cipher;
import javax.crypto.CipherOutputStream;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * Keeps records out of the data folder while their object waits to be uploaded, and after a crash. The secret is never
 * stored, since a start throws such files away. Counter mode lets an upload read from the middle.
 */
final class StagingCipher {
    private static final int BLOCK_BYTES = 16;

    private final byte[] secret = new byte[32];

    StagingCipher() {
        new SecureRandom().nextBytes(secret);
    }

    OutputStream create(Path file) throws IOException {
        return new CipherOutputStream(Files.newOutputStream(file), at(file, 0));
    }

    /** Each file has a key of its own, because it has a name of its own. */
    Cipher at(Path file, long offset) {
        check(offset % BLOCK_BYTES == 0, "a part starts with a whole block");
        byte[] name = String.valueOf(file.getFileName()).getBytes(UTF_8);
        byte[] key = Digests.sha256(ByteBuffer.allocate(secret.length + name.length)
                .put(secret)
                .put(name)
                .array());
        byte[] counter = ByteBuffer.allocate(BLOCK_BYTES)
                .putLong(Long.BYTES, offset / BLOCK_BYTES)
                .array();
        try {
            Cipher cipher = Cipher.getInstance("AES/CTR/NoPadding");
            cipher.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(key, "AES"), new IvParameterSpec(counter));
            return cipher;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("This Java runtime has no AES", e);
        }
    }

    /** A part of a file, decrypted. */
    InputStream read(Path file, long offset, long length) throws IOException {
        Cipher cipher = at(file, offset);
        InputStream in = Files.newInputStream(file);
        in.skipNBytes(offset);
        return new InputStream() {
            private long left = length;

            @Override
            public int read() throws IOException {
                byte[] one = new byte[1];
                return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
            }

            @Override
            public int read(byte[] bytes, int start, int wanted) throws IOException {
                int count = left == 0 ? -1 : in.read(bytes, start, (int) Math.min(wanted, left));
                try {
                    left -= count <= 0 ? 0 : cipher.update(bytes, start, count, bytes, start);
                } catch (GeneralSecurityException e) {
                    throw new IllegalStateException("AES failed", e);
                }
                return count;
            }

            @Override
            public void close() throws IOException {
                in.close();
            }
        };
    }
}
