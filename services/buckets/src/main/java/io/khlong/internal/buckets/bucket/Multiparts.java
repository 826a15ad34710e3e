package io.khlong.internal.buckets.bucket;

import io.khlong.internal.buckets.object.Blob;
import io.khlong.internal.buckets.object.NewContent;
import io.khlong.internal.buckets.object.StoredPart;
import io.khlong.internal.buckets.object.StoredUpload;
import io.khlong.internal.buckets.object.UploadId;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.engine.store.Key;
import io.khlong.internal.engine.store.Scan;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A bucket's multipart uploads, which are in the store alone. */
final class Multiparts {
    private static final int MAX_SINGLE_DELETES = 200;

    private final StoredBucket bucket;

    Multiparts(StoredBucket bucket) {
        this.bucket = bucket;
    }

    @Nullable
    StoredUpload find(Turn turn, UploadId id) {
        return StoredUpload.named(id, turn.get(bucket.layout.upload(id)));
    }

    StoredUpload require(Turn turn, UploadId id) {
        StoredUpload upload = find(turn, id);
        if (upload == null) {
            throw UploadId.notFound(id.text());
        }
        return upload;
    }

    void add(Turn turn, StoredUpload upload) {
        turn.put(bucket.layout.upload(upload.id()), upload.encode());
        bucket.totals.uploads++;
        bucket.totals.addMetadata(upload.id().key(), upload.metadata());
    }

    /** Replaces any part of that number. */
    StoredPart addPart(Turn turn, UploadId id, int number, NewContent content) {
        Key row = bucket.layout.parts(id).number(number);
        // One read for both rows.
        var unused = turn.getAll(List.of(bucket.layout.upload(id), row));
        StoredUpload upload = require(turn, id);
        byte[] old = turn.get(row);
        Blob blob = bucket.keep(turn, content);
        long growth = content.size();
        for (StoredPart replaced : old == null ? List.<StoredPart>of() : StoredPart.decode(old)) {
            free(turn, id, replaced);
            growth -= replaced.size();
        }
        turn.put(bucket.layout.upload(id), upload.grownBy(growth).encode());
        bucket.totals.uploadBytes += growth;
        StoredPart part = new StoredPart(
                number, blob.part(), content.size(), content.md5(), content.checksum(), StoredBucket.timestamp(turn));
        turn.put(row, StoredPart.encode(List.of(part)));
        return part;
    }

    /** By their numbers. */
    Map<Integer, StoredPart> partsOf(Turn turn, UploadId id) {
        Key space = bucket.layout.parts(id);
        Map<Integer, StoredPart> parts = new HashMap<>();
        for (Scan.Row row : turn.scan(space, space.prefixEnd(), StoredPart.MAX_NUMBER + 1, Long.MAX_VALUE)
                .rows()) {
            StoredPart.decode(row.value()).forEach(part -> parts.put(part.number(), part));
        }
        return parts;
    }

    /** Ends an upload whose listed parts have become an object, and frees the others. */
    void complete(Turn turn, StoredUpload upload, Map<Integer, StoredPart> uploaded, List<StoredPart> listed) {
        UploadId id = upload.id();
        Map<Integer, StoredPart> unlisted = new HashMap<>(uploaded);
        listed.forEach(part -> unlisted.remove(part.number()));
        unlisted.values().forEach(part -> free(turn, id, part));
        turn.put(bucket.layout.chunks(new Blob(id.content(), 0)), StoredPart.encode(listed));
        Key rows = bucket.layout.parts(id);
        if (uploaded.size() > MAX_SINGLE_DELETES) {
            turn.deletePrefix(rows);
        } else {
            uploaded.keySet().forEach(number -> turn.delete(rows.number(number)));
        }
        remove(turn, upload);
    }

    void abort(Turn turn, StoredUpload upload) {
        UploadId id = upload.id();
        turn.deletePrefix(bucket.layout.parts(id));
        bucket.leases.discard(turn, new Blob(id.content(), 0), BlobLeases.UNCOUNTED);
        remove(turn, upload);
    }

    private void remove(Turn turn, StoredUpload upload) {
        turn.delete(bucket.layout.upload(upload.id()));
        bucket.totals.uploadBytes -= upload.bytes();
        bucket.totals.uploads--;
        bucket.totals.removeMetadata(upload.id().key(), upload.metadata());
    }

    private void free(Turn turn, UploadId id, StoredPart part) {
        bucket.leases.discard(turn, new Blob(id.content(), part.id()), Blob.chunksIn(part.size()));
    }
}
