package io.khlong.internal.buckets.api;

import io.khlong.internal.buckets.bucket.Buckets;
import io.khlong.internal.buckets.model.CreateBucketRequest;
import io.khlong.internal.buckets.model.DeleteObjectsRequest;
import io.khlong.internal.buckets.object.UploadId;
import io.khlong.internal.kit.Arn;
import io.khlong.internal.kit.access.Claim;
import io.khlong.internal.kit.auth.AccessRules;
import io.khlong.internal.kit.auth.Permission;
import io.khlong.internal.kit.policy.ConditionKey;
import io.khlong.internal.wire.aws.Caller;
import io.khlong.internal.wire.aws.ErrorCode;
import io.khlong.internal.wire.aws.Operation;
import io.khlong.internal.wire.shape.TextMembers;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The action that each of S3's operations needs, on its bucket or its object. */
final class BucketRules implements AccessRules {
    static final String GET_OBJECT = "s3:GetObject";
    static final String DELETE_OBJECT = "s3:DeleteObject";

    @Override
    public ErrorCode denial() {
        return ErrorCode.of("AccessDenied", 403);
    }

    @Override
    public <I> List<Permission> needsOf(Operation<I, ?> operation, I input, Caller caller) {
        Map<String, String> texts = TextMembers.all(operation.input(), input);
        String bucket = texts.get("Bucket");
        String action = "s3:" + actionOf(operation.name());
        if (bucket == null) {
            return List.of(Permission.ownersOnly(action, Buckets.arn(caller.region(), "*"), caller.account()));
        }
        if (input instanceof CreateBucketRequest) {
            return List.of(Permission.ownersOnly(action, Buckets.arn(caller.region(), bucket), caller.account()));
        }
        // The handler asks for each key of a batch. This one is for a batch that it refuses before that.
        String key = input instanceof DeleteObjectsRequest batch
                        && !batch.delete().objects().isEmpty()
                ? batch.delete().objects().get(0).key()
                : texts.get("Key");
        UploadId upload =
                key == null || !texts.containsKey("UploadId") ? null : UploadId.parse(key, texts.get("UploadId"));
        if (upload != null) {
            Map.of(
                            "ACL",
                            upload.terms().acl(),
                            "ServerSideEncryption",
                            upload.terms().encryption())
                    .forEach((member, asked) -> texts.compute(member, (same, none) -> asked.isEmpty() ? null : asked));
        }
        Map<ConditionKey, String> facts = new HashMap<>();
        Map.of(
                        "Prefix", ConditionKey.S3_PREFIX,
                        "Delimiter", ConditionKey.S3_DELIMITER,
                        "ACL", ConditionKey.S3_ACL,
                        "ServerSideEncryption", ConditionKey.S3_ENCRYPTION)
                .forEach((member, fact) -> facts.compute(fact, (same, none) -> texts.get(member)));
        return List.of(on(action, caller.region(), bucket, key).withFacts(facts));
    }

    static Permission on(String action, String region, String bucket, @Nullable String key) {
        return Permission.on(
                action,
                Buckets.arn(region, key == null ? bucket : bucket + "/" + key),
                Buckets.checkedAddress(bucket),
                action.endsWith("BucketPolicy") ? Claim.Reach.OWNER_REPAIR : Claim.Reach.SHAREABLE);
    }

    @Override
    public Permission needOf(String action, Arn resource) {
        String[] names = resource.resource().split("/", 2);
        return on(action, resource.region(), names[0], names.length == 1 ? null : names[1]);
    }

    /** A deletion is checked apart, so that it can reach a bucket that is set aside. */
    @Override
    public boolean guardsItself(String operation) {
        return !operation.equals("DeleteBucket");
    }

    @Override
    public boolean isJudgedByEntry(String operation) {
        return operation.equals("DeleteObjects");
    }

    private static String actionOf(String operation) {
        return switch (operation) {
            case "ListBuckets" -> "ListAllMyBuckets";
            case "HeadBucket", "ListObjects", "ListObjectsV2" -> "ListBucket";
            case "ListObjectVersions" -> "ListBucketVersions";
            case "ListMultipartUploads" -> "ListBucketMultipartUploads";
            case "ListParts" -> "ListMultipartUploadParts";
            case "HeadObject", "GetObjectAttributes" -> "GetObject";
            case "CopyObject", "CreateMultipartUpload", "UploadPart", "UploadPartCopy", "CompleteMultipartUpload" ->
                "PutObject";
            case "DeleteObjects" -> "DeleteObject";
            case "GetBucketCors" -> "GetBucketCORS";
            case "PutBucketCors", "DeleteBucketCors" -> "PutBucketCORS";
            case "DeleteBucketTagging" -> "PutBucketTagging";
            case "GetBucketLifecycleConfiguration" -> "GetLifecycleConfiguration";
            case "PutBucketLifecycleConfiguration", "DeleteBucketLifecycle" -> "PutLifecycleConfiguration";
            case "GetBucketNotificationConfiguration" -> "GetBucketNotification";
            case "PutBucketNotificationConfiguration" -> "PutBucketNotification";
            case "GetBucketEncryption" -> "GetEncryptionConfiguration";
            case "PutBucketEncryption", "DeleteBucketEncryption" -> "PutEncryptionConfiguration";
            case "GetPublicAccessBlock" -> "GetBucketPublicAccessBlock";
            case "PutPublicAccessBlock", "DeletePublicAccessBlock" -> "PutBucketPublicAccessBlock";
            case "DeleteBucketOwnershipControls" -> "PutBucketOwnershipControls";
            case "GetBucketAccelerateConfiguration" -> "GetAccelerateConfiguration";
            case "GetBucketReplication" -> "GetReplicationConfiguration";
            case "GetObjectLockConfiguration" -> "GetBucketObjectLockConfiguration";
            default -> operation;
        };
    }
}
