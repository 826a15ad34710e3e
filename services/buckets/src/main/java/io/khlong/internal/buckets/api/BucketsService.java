package io.khlong.internal.buckets.api;

import io.khlong.internal.buckets.bucket.Buckets;
import io.khlong.internal.buckets.model.BucketsModel;
import io.khlong.internal.buckets.model.BucketsRoutes;
import io.khlong.internal.buckets.object.BucketError;
import io.khlong.internal.buckets.object.ObjectMetadata;
import io.khlong.internal.buckets.transfer.ObjectTransfers;
import io.khlong.internal.kit.EngineErrors;
import io.khlong.internal.kit.auth.AccessRules;
import io.khlong.internal.kit.auth.GuardedService;
import io.khlong.internal.wire.aws.AwsException;
import io.khlong.internal.wire.aws.AwsRequest;
import io.khlong.internal.wire.aws.Caller;
import io.khlong.internal.wire.aws.ErrorCode;
import io.khlong.internal.wire.aws.Operation;
import io.khlong.internal.wire.aws.Resource;
import io.khlong.internal.wire.aws.RestService;
import io.khlong.internal.wire.aws.Routes;
import io.khlong.internal.wire.aws.ServiceModel;
import io.khlong.internal.wire.rest.RestCall;
import io.khlong.internal.wire.rest.RestRoute;
import io.khlong.internal.wire.shape.Violation;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** S3 on the wire: it checks what it can without the bucket, and turns each call into commands and reads. */
public final class BucketsService implements GuardedService, RestService {
    private static final AccessRules RULES = new BucketRules();

    /** Members whose limits in the model are not S3's, or that a handler refuses in S3's own words. */
    private static final Set<String> CHECKED_LATER = Set.of(
            "Name",
            "LocationConstraint",
            "ChecksumAlgorithm",
            "Key",
            "Events",
            "OptionalObjectAttributes",
            "CopySource",
            "ChecksumMode",
            "TagSet");

    private static final Map<String, String> ROOTS = Map.ofEntries(
            Map.entry("CompleteMultipartUpload", "CompleteMultipartUploadResult"),
            Map.entry("CreateMultipartUpload", "InitiateMultipartUploadResult"),
            Map.entry("DeleteObjects", "DeleteResult"),
            Map.entry("GetBucketAccelerateConfiguration", "AccelerateConfiguration"),
            Map.entry("GetBucketAcl", "AccessControlPolicy"),
            Map.entry("GetBucketCors", "CORSConfiguration"),
            Map.entry("GetBucketLifecycleConfiguration", "LifecycleConfiguration"),
            Map.entry("GetBucketLocation", "LocationConstraint"),
            Map.entry("GetBucketLogging", "BucketLoggingStatus"),
            Map.entry("GetBucketNotificationConfiguration", "NotificationConfiguration"),
            Map.entry("GetBucketRequestPayment", "RequestPaymentConfiguration"),
            Map.entry("GetBucketTagging", "Tagging"),
            Map.entry("GetBucketVersioning", "VersioningConfiguration"),
            Map.entry("GetObjectAcl", "AccessControlPolicy"),
            Map.entry("GetObjectAttributes", "GetObjectAttributesResponse"),
            Map.entry("GetObjectTagging", "Tagging"),
            Map.entry("ListBuckets", "ListAllMyBucketsResult"),
            Map.entry("ListMultipartUploads", "ListMultipartUploadsResult"),
            Map.entry("ListObjectVersions", "ListVersionsResult"),
            Map.entry("ListObjects", "ListBucketResult"),
            Map.entry("ListObjectsV2", "ListBucketResult"),
            Map.entry("ListParts", "ListPartsResult"));

    private final BucketClient buckets;

    public BucketsService(ObjectTransfers transfers) {
        this.buckets = new BucketClient(transfers);
    }

    @Override
    public AccessRules rules() {
        return RULES;
    }

    @Override
    public ServiceModel model() {
        return BucketsModel.SERVICE;
    }

    /** A directory bucket's listing has the same route as the ordinary one, and differs only in its host. */
    @Override
    public List<RestRoute> restRoutes() {
        return BucketsRoutes.ALL.stream()
                .filter(route -> !route.operation().equals("ListDirectoryBuckets"))
                .toList();
    }

    @Override
    public String xmlNamespace() {
        return "http://s3.amazonaws.com/doc/2006-03-01/";
    }

    @Override
    public @Nullable String rootOf(String operation) {
        return ROOTS.get(operation);
    }

    @Override
    public void register(Routes all) {
        CheckedRoutes routes = new CheckedRoutes(all);
        new BucketOperations(buckets).register(routes);
        new BucketConfigurations(buckets).register(routes);
        new FixedConfigurations(buckets).register(routes);
        new NotificationOperations(buckets).register(routes);
        new ObjectReads(buckets).register(routes);
        new ObjectWrites(buckets).register(routes);
        new ObjectListings(buckets).register(routes);
        new MultipartOperations(buckets).register(routes);
        new MultipartListings(buckets).register(routes);
    }

    @Override
    public void checkDocument(RestCall call, byte[] document) {
        // The checksum headers of this one are about the object that it completes.
        boolean completes = call.exchange().method().equals("POST") && call.parameter("uploadId") != null;
        DeclaredChecksums declared = new DeclaredChecksums(call, !completes);
        declared.verify(kind -> kind.of(List.of(document)));
    }

    @Override
    public CompletableFuture<Void> allowOrigin(RestCall call) {
        return CrossOrigin.answer(buckets.engine(), call);
    }

    @Override
    public <I> @Nullable Resource resourceOf(Operation<I, ?> operation, I input, Caller caller) {
        String bucket = operation.textOf(input, "Bucket");
        return bucket == null
                ? null
                : new Resource(caller.account(), caller.region(), bucket, Buckets.arn(caller.region(), bucket));
    }

    @Override
    public void rejectInvalid(List<Violation> violations) {
        if (violations.stream()
                .anyMatch(violation -> violation.kind() != Violation.Kind.OUT_OF_LIMITS
                        && !violation.member().equals("TagSet"))) {
            throw RestService.malformedXml();
        }
        List<Violation> own = violations.stream()
                .filter(violation -> !CHECKED_LATER.contains(violation.member()))
                .toList();
        if (!own.isEmpty()) {
            throw own.get(0).member().equals(ObjectMetadata.STORAGE_CLASS)
                    ? BucketError.INVALID_STORAGE_CLASS.about(
                            "StorageClassRequested", own.get(0).value().replace("'", ""))
                    : BucketError.INVALID_ARGUMENT.because(Violation.describe(own));
        }
    }

    @Override
    public @Nullable AwsException explain(Throwable failure, AwsRequest request) {
        BucketError.Detailed own = BucketError.in(failure);
        if (own == null) {
            return EngineErrors.explain(failure, ErrorCode.of("TooManyBuckets", 400));
        }
        AwsException error =
                ErrorCode.of(own.error().code, own.error().status).because(String.valueOf(failure.getMessage()));
        for (int i = 0; i < own.details().size(); i += 2) {
            error = error.withDetail(own.details().get(i), own.details().get(i + 1));
        }
        return error;
    }
}
