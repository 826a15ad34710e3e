package io.khlong.internal.wire.rest;

/**
 * The next bytes of some data, in memory that has been set aside for them.
 *
 * @param release gives that memory back. It must run once, when the bytes are no longer held
 */
public record BodyPart(byte[] bytes, boolean last, Runnable release) {}
