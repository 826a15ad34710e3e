package io.khlong.internal.buckets.bucket;

import io.khlong.internal.buckets.object.Blob;
import io.khlong.internal.buckets.object.ChecksumKind;
import io.khlong.internal.buckets.object.NewContent;
import io.khlong.internal.buckets.object.ObjectMetadata;
import io.khlong.internal.buckets.object.PartList;
import io.khlong.internal.buckets.object.StoredObject;
import io.khlong.internal.buckets.object.StoredPart;
import io.khlong.internal.buckets.object.StoredUpload;
import io.khlong.internal.buckets.object.UploadId;
import io.khlong.internal.buckets.object.WriteCondition;
import io.khlong.internal.buckets.settings.ExpiryRule;
import io.khlong.internal.engine.machine.Command;
import io.khlong.internal.engine.machine.Done;
import io.khlong.internal.engine.machine.Turn;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The commands of a multipart upload. */
public final class MultipartCommands {
    private MultipartCommands() {}

    /** An upload, and when it will be aborted, if ever. */
    public record Begun(StoredUpload upload, ExpiryRule.@Nullable Due abort) {}

    public record Begin(
            String key,
            UploadId.Terms terms,
            String initiator,
            @Nullable ChecksumKind algorithm,
            boolean composite,
            ObjectMetadata metadata)
            implements Command<BucketMachine, Begun> {
        @Override
        public Begun run(BucketMachine machine, Turn turn) {
            StoredBucket bucket = machine.resource();
            turn.requireSpace();
            boolean exists = bucket.rows.get(turn, key) != null;
            StoredUpload upload = new StoredUpload(
                    new UploadId(key, bucket.totals.nextSequence(turn.now()), turn.newId(), terms),
                    StoredBucket.timestamp(turn),
                    initiator,
                    exists,
                    algorithm,
                    composite,
                    bucket.completed(metadata),
                    0);
            bucket.multiparts.add(turn, upload);
            return new Begun(upload, ExpiryRule.of(bucket.settings.expiry(), upload));
        }
    }

    public record Staged(StoredUpload upload, Blob blob) {}

    /** Begins a part's data. */
    public record StagePart(UploadId id) implements Command<BucketMachine, Staged> {
        @Override
        public Staged run(BucketMachine machine, Turn turn) {
            StoredBucket bucket = machine.resource();
            turn.requireSpace();
            StoredUpload upload = bucket.multiparts.require(turn, id);
            return new Staged(upload, bucket.leases.stage(turn, new Blob(id.content(), turn.newId())));
        }
    }

    public record AddPart(UploadId id, int number, NewContent content) implements Command<BucketMachine, StoredPart> {
        @Override
        public StoredPart run(BucketMachine machine, Turn turn) {
            turn.requireSpace();
            return machine.resource().multiparts.addPart(turn, id, number, content);
        }
    }

    /** It can be repeated for as long as its object stays, since a client may have missed the reply. */
    public record Complete(UploadId id, PartList list, WriteCondition condition, EventCause cause)
            implements Command<BucketMachine, ObjectCommands.Written> {
        @Override
        public ObjectCommands.Written run(BucketMachine machine, Turn turn) {
            StoredBucket bucket = machine.resource();
            StoredObject old = bucket.rows.get(turn, id.key());
            if (old != null && old.content() == id.content()) {
                return ObjectCommands.Written.in(bucket, id.key(), old);
            }
            StoredUpload upload = bucket.multiparts.require(turn, id);
            condition.check(upload, old);
            Map<Integer, StoredPart> uploaded = bucket.multiparts.partsOf(turn, id);
            PartList.Assembly whole = list.assemble(upload, uploaded);
            bucket.multiparts.complete(turn, upload, uploaded, whole.parts());
            StoredObject object = new StoredObject(
                    id.content(),
                    whole.size(),
                    whole.etag(),
                    StoredBucket.timestamp(turn),
                    bucket.totals.nextSequence(turn.now()),
                    whole.parts().size(),
                    whole.checksum(),
                    upload.metadata());
            bucket.put(turn, id.key(), old, object, cause);
            return ObjectCommands.Written.in(bucket, id.key(), object);
        }
    }

    public record Abort(UploadId id) implements Command<BucketMachine, Done> {
        @Override
        public Done run(BucketMachine machine, Turn turn) {
            Multiparts uploads = machine.resource().multiparts;
            uploads.abort(turn, uploads.require(turn, id));
            return Done.DONE;
        }
    }
}
