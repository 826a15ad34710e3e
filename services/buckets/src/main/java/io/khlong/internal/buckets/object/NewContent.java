package io.khlong.internal.buckets.object;

import org.jspecify.annotations.Nullable;

/**
 * Data that is to become an object or a part.
 *
 * @param staged holds all of its chunks but the last; null if it has no others
 */
public record NewContent(@Nullable Blob staged, byte[] lastChunk, long size, byte[] md5, ObjectChecksum checksum) {}
