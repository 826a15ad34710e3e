package io.khlong.internal.buckets.api;

import static java.util.Objects.requireNonNullElse;

import io.khlong.internal.buckets.bucket.BucketHome;
import io.khlong.internal.buckets.model.AccessControlPolicy;
import io.khlong.internal.buckets.model.BucketsOperations;
import io.khlong.internal.buckets.model.GetBucketAccelerateConfigurationOutput;
import io.khlong.internal.buckets.model.GetBucketAclOutput;
import io.khlong.internal.buckets.model.GetBucketLoggingOutput;
import io.khlong.internal.buckets.model.GetBucketRequestPaymentOutput;
import io.khlong.internal.buckets.model.GetBucketVersioningOutput;
import io.khlong.internal.buckets.model.GetObjectAclOutput;
import io.khlong.internal.buckets.model.Grant;
import io.khlong.internal.buckets.model.Grantee;
import io.khlong.internal.buckets.model.HeadBucketRequest;
import io.khlong.internal.buckets.model.Owner;
import io.khlong.internal.buckets.model.PutObjectAclOutput;
import io.khlong.internal.buckets.object.BucketError;
import io.khlong.internal.wire.aws.AwsRequest;
import io.khlong.internal.wire.aws.Operation;
import io.khlong.internal.wire.shape.NoOutput;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The configurations that are always those of a new bucket on AWS. Tools such as Terraform read them all. */
record FixedConfigurations(BucketClient buckets) {
    private static final String FULL_CONTROL = "FULL_CONTROL";

    void register(CheckedRoutes routes) {
        answer(routes, BucketsOperations.GET_BUCKET_ACL, home -> new GetBucketAclOutput(ownerOf(home), grantsOf(home)));
        answer(routes, BucketsOperations.GET_BUCKET_VERSIONING, home -> new GetBucketVersioningOutput(null, null));
        answer(routes, BucketsOperations.GET_BUCKET_LOGGING, home -> new GetBucketLoggingOutput(null));
        answer(
                routes,
                BucketsOperations.GET_BUCKET_REQUEST_PAYMENT,
                home -> new GetBucketRequestPaymentOutput("BucketOwner"));

        answer(
                routes,
                BucketsOperations.GET_BUCKET_ACCELERATE_CONFIGURATION,
                home -> new GetBucketAccelerateConfigurationOutput(null, null));
        absent(routes, "GetBucketWebsite", BucketError.NO_WEBSITE);
        absent(routes, "GetBucketReplication", BucketError.NO_REPLICATION);
        absent(routes, "GetObjectLockConfiguration", BucketError.NO_OBJECT_LOCK);
        routes.add(BucketsOperations.PUT_BUCKET_VERSIONING, (input, request) -> {
            throw BucketError.unsupported("versioning, and so PutBucketVersioning");
        });
        routes.add(
                BucketsOperations.PUT_BUCKET_ACL,
                (input, request) -> buckets.locate(request, input.bucket())
                        .thenApply(place -> requirePrivate(input.accessControlPolicy(), place.home())));
        routes.add(
                BucketsOperations.GET_OBJECT_ACL,
                (input, request) -> homeOfObject(request, input.bucket(), input.key())
                        .thenApply(home -> new GetObjectAclOutput(ownerOf(home), grantsOf(home), null)));
        routes.add(
                BucketsOperations.PUT_OBJECT_ACL,
                (input, request) -> homeOfObject(request, input.bucket(), input.key())
                        .thenApply(home -> requirePrivate(input.accessControlPolicy(), home))
                        .thenApply(done -> new PutObjectAclOutput(null)));
    }

    private <I, O> void answer(CheckedRoutes routes, Operation<I, O> operation, Function<BucketHome, O> output) {
        routes.add(
                operation,
                (input, request) -> buckets.locate(request, BucketConfigurations.bucketIn(operation, input))
                        .thenApply(place -> output.apply(place.home())));
    }

    private void absent(CheckedRoutes routes, String operation, BucketError error) {
        answer(routes, new Operation<>(operation, HeadBucketRequest.SHAPE, NoOutput.SHAPE), home -> {
            throw error.about("BucketName", home.name());
        });
    }

    private CompletableFuture<BucketHome> homeOfObject(AwsRequest request, String bucket, String key) {
        return buckets.read(request, bucket, (place, store) -> {
            var unused = ObjectReads.rowOf(place, store, key);
            return place.home();
        });
    }

    private static Owner ownerOf(BucketHome home) {
        return BucketClient.ownerOf(home.owner());
    }

    private static List<Grant> grantsOf(BucketHome home) {
        return List.of(new Grant(
                Grantee.builder().type("CanonicalUser").id(ownerOf(home).id()).build(), FULL_CONTROL));
    }

    private static NoOutput requirePrivate(@Nullable AccessControlPolicy given, BucketHome home) {
        for (Grant grant : given == null ? List.<Grant>of() : requireNonNullElse(given.grants(), List.<Grant>of())) {
            Grantee grantee = grant.grantee();
            if (grantee == null
                    || !Objects.equals(grantee.id(), ownerOf(home).id())
                    || !FULL_CONTROL.equals(grant.permission())) {
                throw BucketError.unsupported("ACLs other than private");
            }
        }
        return NoOutput.NO_OUTPUT;
    }
}
