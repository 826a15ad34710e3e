package io.khlong.internal.buckets.object;

import io.khlong.internal.engine.store.Key;
import io.khlong.internal.engine.store.Keyspace;

/** Where a bucket keeps what. Only its machine writes these keys, but listings and downloads read them directly. */
public record BucketLayout(Key space) {
    public static BucketLayout of(long bucketId) {
        return new BucketLayout(Keyspace.resource(bucketId));
    }

    public Key totals() {
        return space.tag('t');
    }

    /** Each row is a {@link StoredObject}, by its key. */
    public Key objects() {
        return space.tag('o');
    }

    /** Each row is a {@link StoredUpload}, by its key and sequence. */
    public Key uploads() {
        return space.tag('u');
    }

    public Key upload(UploadId id) {
        return uploads().text(id.key()).number(id.sequence());
    }

    /** Each row is a {@link StoredPart}, by its number. */
    public Key parts(UploadId id) {
        return space.tag('p').number(id.content());
    }

    /** The prefix of a blob's chunks. For a whole content that was uploaded in parts, it is also the key of their list. */
    public Key chunks(Blob blob) {
        Key content = space.tag('c').number(blob.content());
        return blob.part() == 0 ? content : content.number(blob.part());
    }

    public Key chunk(Blob blob, long index) {
        return space.tag('c').number(blob.content()).number(blob.part()).number(index);
    }

    /** A row for each blob that no object or part refers to, and that is still being written or read. */
    public Key orphans() {
        return space.tag('g');
    }

    /** Notifications that their destinations refused, by time. */
    public Key undelivered() {
        return space.tag('f');
    }
}
