package io.khlong.internal.kit;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** Message digests, one set for each thread, because looking one up costs as much as hashing a small message. */
public final class Digests {
    private static final ThreadLocal<MessageDigest> MD5 = ThreadLocal.withInitial(() -> named("MD5"));
    private static final ThreadLocal<MessageDigest> SHA_256 = ThreadLocal.withInitial(() -> named("SHA-256"));

    private Digests() {}

    public static byte[] md5(byte[] content) {
        return MD5.get().digest(content);
    }

    public static byte[] sha256(byte[] content) {
        return SHA_256.get().digest(content);
    }

    public static String hex(byte[] digest) {
        return HexFormat.of().formatHex(digest);
    }

    /** A new one, for data that comes in parts. */
    public static MessageDigest named(String algorithm) {
        try {
            return MessageDigest.getInstance(algorithm);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every Java runtime has " + algorithm, e);
        }
    }
}
