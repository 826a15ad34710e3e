package io.khlong.internal.buckets.api;

import static java.util.Objects.requireNonNullElse;

import io.khlong.internal.buckets.bucket.BucketCommands;
import io.khlong.internal.buckets.bucket.BucketHome;
import io.khlong.internal.buckets.bucket.Buckets;
import io.khlong.internal.buckets.model.Bucket;
import io.khlong.internal.buckets.model.BucketsOperations;
import io.khlong.internal.buckets.model.CreateBucketConfiguration;
import io.khlong.internal.buckets.model.CreateBucketOutput;
import io.khlong.internal.buckets.model.CreateBucketRequest;
import io.khlong.internal.buckets.model.GetBucketLocationOutput;
import io.khlong.internal.buckets.model.GetBucketLocationRequest;
import io.khlong.internal.buckets.model.HeadBucketOutput;
import io.khlong.internal.buckets.model.HeadBucketRequest;
import io.khlong.internal.buckets.model.ListBucketsOutput;
import io.khlong.internal.buckets.model.ListBucketsRequest;
import io.khlong.internal.buckets.model.Tag;
import io.khlong.internal.buckets.object.BucketError;
import io.khlong.internal.buckets.settings.BucketSettings;
import io.khlong.internal.wire.aws.AwsRequest;
import io.khlong.internal.wire.aws.Caller;
import io.khlong.internal.wire.shape.NoOutput;
import io.khlong.internal.wire.shape.Scalars;
import io.khlong.internal.wire.text.Excerpt;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;

/** Creating, finding, listing and deleting buckets. */
record BucketOperations(BucketClient buckets) {
    private static final Pattern NAME =
            Pattern.compile("(?!\\d+\\.\\d+\\.\\d+\\.\\d+$)(?!.*\\.\\.)(?!xn--)[a-z0-9][a-z0-9.-]{1,61}[a-z0-9]");
    private static final int MAX_BUCKETS = 10_000;

    /** The old name of one region. */
    private static final String EU = "EU";

    void register(CheckedRoutes routes) {
        routes.add(BucketsOperations.CREATE_BUCKET, this::create);
        routes.add(BucketsOperations.HEAD_BUCKET, this::head);
        routes.add(BucketsOperations.GET_BUCKET_LOCATION, this::location);
        routes.add(BucketsOperations.LIST_BUCKETS, this::list);
        routes.add(
                BucketsOperations.DELETE_BUCKET,
                (input, request) -> buckets.submit(request, input.bucket(), new BucketCommands.Delete())
                        .thenApply(done -> NoOutput.NO_OUTPUT));
    }

    private CompletableFuture<CreateBucketOutput> create(CreateBucketRequest input, AwsRequest request) {
        if (!NAME.matcher(input.bucket()).matches()) {
            throw BucketError.INVALID_BUCKET_NAME.about("BucketName", input.bucket());
        }
        CreateBucketConfiguration given = requireNonNullElse(
                input.createBucketConfiguration(),
                CreateBucketConfiguration.builder().build());
        if (given.location() != null || given.bucket() != null) {
            throw BucketError.unsupported("directory buckets");
        }
        String constraint = requireNonNullElse(given.locationConstraint(), "");
        String region = regionOf(constraint, request.caller().region());
        List<Tag> tags = requireNonNullElse(given.tags(), List.of());
        BucketSettings settings = BucketSettings.DEFAULTS
                .with(BucketSettings.LOCATION, constraint.equals(EU) ? EU : null)
                .with(BucketSettings.TAGS, TagSets.documentOf(tags));
        boolean repeatable = region.equals(Caller.DEFAULT_REGION) && tags.isEmpty();
        return buckets.engine()
                .submit(
                        Buckets.address(input.bucket()),
                        new BucketCommands.Create(request.caller().account(), region, settings, repeatable))
                .thenApply(home -> new CreateBucketOutput(
                        constraint.isEmpty() ? "/" + home.name() : request.baseUrl() + "/" + home.name() + "/",
                        home.arn()));
    }

    /** The endpoint of us-east-1 makes a bucket anywhere, and that of another region only in its own. */
    private static String regionOf(String constraint, String endpoint) {
        String region = constraint.equals(EU) ? "eu-west-1" : constraint;
        if (endpoint.equals(Caller.DEFAULT_REGION)) {
            if (!constraint.isEmpty() && !isAwsRegion(constraint)) {
                throw BucketError.INVALID_LOCATION.about("LocationConstraint", constraint);
            }
        } else if (!region.equals(endpoint) && (!constraint.isEmpty() || isAwsRegion(endpoint))) {
            throw BucketError.ILLEGAL_LOCATION.because(
                    "The " + (constraint.isEmpty() ? "unspecified" : Excerpt.of(constraint))
                            + " location constraint is incompatible for the region specific endpoint this request was sent to.");
        }
        return constraint.isEmpty() ? endpoint : region;
    }

    /** Other than us-east-1, which is never named as a constraint. */
    private static boolean isAwsRegion(String name) {
        Scalars.OfString constraint = (Scalars.OfString)
                GetBucketLocationOutput.SHAPE.members().get(0).shape();
        return constraint.limits().allowed().contains(name);
    }

    private CompletableFuture<HeadBucketOutput> head(HeadBucketRequest input, AwsRequest request) {
        BucketClient.restOf(request).addReplyHeader("Content-Type", "application/xml");
        return buckets.locate(request, input.bucket())
                .thenApply(place -> HeadBucketOutput.builder()
                        .bucketArn(place.home().arn())
                        .bucketRegion(place.home().region())
                        .accessPointAlias(false)
                        .build());
    }

    private CompletableFuture<GetBucketLocationOutput> location(GetBucketLocationRequest input, AwsRequest request) {
        return buckets.locate(request, input.bucket())
                .thenCombine(
                        buckets.submit(
                                request, input.bucket(), new BucketCommands.GetDocument(BucketSettings.LOCATION)),
                        (place, oldName) -> oldName.orElse(place.home().region()))
                .thenApply(region -> new GetBucketLocationOutput(region.equals(Caller.DEFAULT_REGION) ? null : region));
    }

    private CompletableFuture<ListBucketsOutput> list(ListBucketsRequest input, AwsRequest request) {
        Caller caller = request.caller();
        String region = input.bucketRegion();
        if (region != null
                && !isAwsRegion(region)
                && !List.of(Caller.DEFAULT_REGION, caller.region()).contains(region)) {
            throw BucketError.INVALID_ARGUMENT.because(
                    "Argument value " + Excerpt.of(region) + " is not a valid AWS Region",
                    "ArgumentName",
                    "bucket-region");
        }
        String token = input.continuationToken();
        String after = token == null || token.isEmpty() ? null : ObjectListings.positionIn(token);
        int limit = requireNonNullElse(input.maxBuckets(), MAX_BUCKETS);
        String prefix = requireNonNullElse(input.prefix(), "");
        // AWS gives the regions only to a client that is new enough to send one of these.
        boolean withRegions = region != null || token != null || input.maxBuckets() != null || input.prefix() != null;
        return buckets.engine().read(store -> {
            List<BucketHome> found = Buckets.ALL
                    .all(store, after)
                    .filter(item -> item.name().startsWith(prefix))
                    .map(item -> BucketHome.decode(item.value()))
                    .filter(home ->
                            home.owner().equals(caller.account()) && (region == null || region.equals(home.region())))
                    .limit(limit + 1L)
                    .toList();
            return new ListBucketsOutput(
                    found.stream()
                            .limit(limit)
                            .map(home -> new Bucket(
                                    home.name(),
                                    Instant.ofEpochMilli(home.createdAt()),
                                    withRegions ? home.region() : null,
                                    home.arn()))
                            .toList(),
                    BucketClient.ownerOf(caller.account()),
                    found.size() > limit
                            ? ObjectListings.tokenOf(found.get(limit - 1).name())
                            : null,
                    input.prefix());
        });
    }
}
