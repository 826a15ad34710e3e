package io.khlong.internal.plugin;

/** What a call does, as far as an account's limits care. */
public enum OperationKind {
    /** Brings data, and so is refused to an account that is at its storage limit. */
    ADD,
    /** Reads data, or finds where to read it. */
    READ,
    /** Deletes data, or says what has become of data that was read. */
    SETTLE,
    /** Writes an item, which is how a stream's consumers keep leases and checkpoints. It has headroom at the storage limit. */
    CHECKPOINT,
    OTHER
}
