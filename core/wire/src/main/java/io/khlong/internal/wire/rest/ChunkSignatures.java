package io.khlong.internal.wire.rest;

/** Checks the chain of signatures in an aws-chunked body. Each method throws if its signature is wrong. */
public interface ChunkSignatures {
    void checkChunk(byte[] sha256, String signature);

    void checkTrailer(byte[] sha256, String signature);
}
