package io.khlong.internal.buckets.object;

import io.khlong.internal.engine.machine.Rejection;
import io.khlong.internal.wire.text.Excerpt;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** S3's errors, each with its usual message. */
public enum BucketError {
    ACCESS_DENIED("AccessDenied", 403, "Access Denied"),
    ACCESS_FORBIDDEN("AccessForbidden", 403, "CORSResponse: CORS is not enabled for this bucket."),
    BAD_DIGEST("BadDigest", 400, "The Content-MD5 you specified did not match what we received."),
    BAD_REQUEST("BadRequest", 400, "Insufficient information. Origin request header needed."),
    BUCKET_ALREADY_EXISTS(
            "BucketAlreadyExists",
            409,
            "The requested bucket name is not available. The bucket namespace is shared by all users of the system."
                    + " Please select a different name and try again."),
    BUCKET_ALREADY_OWNED(
            "BucketAlreadyOwnedByYou",
            409,
            "Your previous request to create the named bucket succeeded and you already own it."),
    BUCKET_NOT_EMPTY("BucketNotEmpty", 409, "The bucket you tried to delete is not empty"),
    CONDITIONAL_REQUEST_CONFLICT(
            "ConditionalRequestConflict",
            409,
            "The conditional request cannot succeed due to a conflicting operation against this resource."),
    ENTITY_TOO_LARGE("EntityTooLarge", 400, "Your proposed upload exceeds the maximum allowed size"),
    ENTITY_TOO_SMALL("EntityTooSmall", 400, "Your proposed upload is smaller than the minimum allowed size"),
    ILLEGAL_LOCATION("IllegalLocationConstraintException", 400, "The location constraint is incompatible"),
    INVALID_ARGUMENT("InvalidArgument", 400, "Invalid Argument"),
    INVALID_BUCKET_NAME("InvalidBucketName", 400, "The specified bucket is not valid."),
    INVALID_DIGEST("InvalidDigest", 400, "The Content-MD5 you specified was invalid."),
    INVALID_LOCATION("InvalidLocationConstraint", 400, "The specified location-constraint is not valid"),
    INVALID_OWNER("InvalidBucketOwnerAWSAccountID", 400, "The expected bucket owner must be an AWS Account ID"),
    INVALID_PART(
            "InvalidPart",
            400,
            "One or more of the specified parts could not be found.  The part may not have been uploaded, or the"
                    + " specified entity tag may not match the part's entity tag."),
    INVALID_PART_NUMBER("InvalidPartNumber", 416, "The requested partnumber is not satisfiable"),
    INVALID_PART_ORDER(
            "InvalidPartOrder",
            400,
            "The list of parts was not in ascending order. Parts must be ordered by part number."),
    INVALID_RANGE("InvalidRange", 416, "The requested range is not satisfiable"),
    INVALID_REQUEST("InvalidRequest", 400, "Invalid Request"),
    INVALID_STORAGE_CLASS("InvalidStorageClass", 400, "The storage class you specified is not valid"),
    INVALID_TAG("InvalidTag", 400, "The TagKey you have provided is invalid"),
    KEY_TOO_LONG("KeyTooLongError", 400, "Your key is too long"),
    MALFORMED_POLICY("MalformedPolicy", 400, "Policies must be valid JSON and the first byte must be '{'"),
    METADATA_TOO_LARGE("MetadataTooLarge", 400, "Your metadata headers exceed the maximum allowed metadata size"),
    NO_CORS("NoSuchCORSConfiguration", 404, "The CORS configuration does not exist"),
    NO_LIFECYCLE("NoSuchLifecycleConfiguration", 404, "The lifecycle configuration does not exist"),
    NO_OBJECT_LOCK(
            "ObjectLockConfigurationNotFoundError", 404, "Object Lock configuration does not exist for this bucket"),
    NO_OWNERSHIP_CONTROLS("OwnershipControlsNotFoundError", 404, "The bucket ownership controls were not found"),
    NO_POLICY("NoSuchBucketPolicy", 404, "The bucket policy does not exist"),
    NO_PUBLIC_ACCESS_BLOCK(
            "NoSuchPublicAccessBlockConfiguration", 404, "The public access block configuration was not found"),
    NO_REPLICATION("ReplicationConfigurationNotFoundError", 404, "The replication configuration was not found"),
    NO_SUCH_BUCKET("NoSuchBucket", 404, "The specified bucket does not exist"),
    NO_SUCH_KEY("NoSuchKey", 404, "The specified key does not exist."),
    NO_SUCH_UPLOAD(
            "NoSuchUpload",
            404,
            "The specified upload does not exist. The upload ID may be invalid, or the upload may have been aborted or completed."),
    NO_TAGS("NoSuchTagSet", 404, "The TagSet does not exist"),
    NO_WEBSITE("NoSuchWebsiteConfiguration", 404, "The specified bucket does not have a website configuration"),
    NOT_IMPLEMENTED("NotImplemented", 501, "A header you provided implies functionality that is not implemented"),
    NOT_MODIFIED("NotModified", 304, "Not Modified"),
    OPERATION_ABORTED(
            "OperationAborted",
            409,
            "A conflicting conditional operation is currently in progress against this resource. Please try again."),
    PRECONDITION_FAILED("PreconditionFailed", 412, "At least one of the pre-conditions you specified did not hold"),
    REQUEST_TIMEOUT("RequestTimeout", 400, "The upload was idle for too long, and what it had sent has been dropped."),
    SLOW_DOWN("SlowDown", 503, "Please reduce your request rate.");

    public final String code;
    public final int status;
    private final String message;

    /** An error with the elements that S3 puts beside its message, as names and values in turn. */
    public record Detailed(BucketError error, List<String> details) implements Rejection.Reason {}

    BucketError(String code, int status, String message) {
        this.code = code;
        this.status = status;
        this.message = message;
    }

    /** With the usual message. */
    public Rejection about(String... details) {
        return because(message, details);
    }

    public Rejection because(String text, String... details) {
        return new Detailed(this, Stream.of(details).map(Excerpt::of).toList()).because(text);
    }

    public static Rejection invalidArgument(String text, String name, Object value) {
        return INVALID_ARGUMENT.because(text, "ArgumentName", name, "ArgumentValue", value.toString());
    }

    public static Rejection unsupported(String feature) {
        return NOT_IMPLEMENTED.because("Khlong's buckets do not support " + feature + ".");
    }

    /** Null unless the failure is one of these. */
    public static @Nullable Detailed in(Throwable failure) {
        return failure instanceof Rejection rejection && rejection.reason() instanceof Detailed detailed
                ? detailed
                : null;
    }
}
