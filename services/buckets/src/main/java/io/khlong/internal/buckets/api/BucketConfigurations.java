package io.khlong.internal.buckets.api;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.khlong.internal.buckets.bucket.BucketCommands;
import io.khlong.internal.buckets.model.BucketLifecycleConfiguration;
import io.khlong.internal.buckets.model.BucketsOperations;
import io.khlong.internal.buckets.model.GetBucketEncryptionOutput;
import io.khlong.internal.buckets.model.GetBucketEncryptionRequest;
import io.khlong.internal.buckets.model.GetBucketLifecycleConfigurationOutput;
import io.khlong.internal.buckets.model.GetBucketOwnershipControlsOutput;
import io.khlong.internal.buckets.model.GetBucketPolicyOutput;
import io.khlong.internal.buckets.model.GetBucketPolicyStatusOutput;
import io.khlong.internal.buckets.model.GetPublicAccessBlockOutput;
import io.khlong.internal.buckets.model.LifecycleRule;
import io.khlong.internal.buckets.model.OwnershipControls;
import io.khlong.internal.buckets.model.PolicyStatus;
import io.khlong.internal.buckets.model.PublicAccessBlockConfiguration;
import io.khlong.internal.buckets.model.PutBucketEncryptionRequest;
import io.khlong.internal.buckets.model.PutBucketLifecycleConfigurationOutput;
import io.khlong.internal.buckets.model.PutBucketLifecycleConfigurationRequest;
import io.khlong.internal.buckets.model.ServerSideEncryptionByDefault;
import io.khlong.internal.buckets.model.ServerSideEncryptionConfiguration;
import io.khlong.internal.buckets.model.ServerSideEncryptionRule;
import io.khlong.internal.buckets.object.BucketError;
import io.khlong.internal.buckets.settings.BucketSettings;
import io.khlong.internal.buckets.settings.ExpiryRule;
import io.khlong.internal.wire.aws.AwsRequest;
import io.khlong.internal.wire.aws.Operation;
import io.khlong.internal.wire.aws.RestService;
import io.khlong.internal.wire.shape.NoOutput;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The configurations of a bucket that can be set, read and deleted. */
record BucketConfigurations(BucketClient buckets) {
    private static final String MINIMUM_TO_TRANSITION = "all_storage_classes_128K";
    private static final String DEFAULT_ENCRYPTION =
            "{\"Rules\":[{\"ApplyServerSideEncryptionByDefault\":{\"SSEAlgorithm\":\"AES256\"},\"BucketKeyEnabled\":false}]}";

    /** One configuration, and the error for a bucket that does not have it. */
    private record Kind(String name, BucketError absent) {}

    private static final Kind TAGS = new Kind(BucketSettings.TAGS, BucketError.NO_TAGS);
    private static final Kind CORS = new Kind(BucketSettings.CORS, BucketError.NO_CORS);
    private static final Kind POLICY = new Kind(BucketSettings.POLICY, BucketError.NO_POLICY);
    private static final Kind LIFECYCLE = new Kind(BucketSettings.LIFECYCLE, BucketError.NO_LIFECYCLE);
    private static final Kind OWNERSHIP = new Kind(BucketSettings.OWNERSHIP, BucketError.NO_OWNERSHIP_CONTROLS);
    private static final Kind PUBLIC_ACCESS =
            new Kind(BucketSettings.PUBLIC_ACCESS, BucketError.NO_PUBLIC_ACCESS_BLOCK);

    void register(CheckedRoutes routes) {
        put(
                routes,
                BucketsOperations.PUT_BUCKET_TAGGING,
                TAGS,
                input -> TagSets.documentOf(input.tagging().tagSet()));
        get(routes, BucketsOperations.GET_BUCKET_TAGGING, TAGS);
        put(routes, BucketsOperations.DELETE_BUCKET_TAGGING, TAGS, input -> null);

        put(
                routes,
                BucketsOperations.PUT_BUCKET_CORS,
                CORS,
                input -> CrossOrigin.documentOf(input.corsConfiguration()));
        get(routes, BucketsOperations.GET_BUCKET_CORS, CORS);
        put(routes, BucketsOperations.DELETE_BUCKET_CORS, CORS, input -> null);

        put(
                routes,
                BucketsOperations.PUT_BUCKET_POLICY,
                POLICY,
                input -> BucketPolicies.checked(input.policy(), input.bucket()));
        get(routes, BucketsOperations.GET_BUCKET_POLICY, POLICY, GetBucketPolicyOutput::new);
        routes.add(
                BucketsOperations.GET_BUCKET_POLICY_STATUS,
                (input, request) -> buckets.submit(
                                request, input.bucket(), new BucketCommands.GetDocument(POLICY.name()))
                        .thenApply(policy -> new GetBucketPolicyStatusOutput(new PolicyStatus(
                                policy.filter(BucketPolicies::isPublic).isPresent()))));
        put(routes, BucketsOperations.DELETE_BUCKET_POLICY, POLICY, input -> null);

        routes.add(BucketsOperations.PUT_BUCKET_LIFECYCLE_CONFIGURATION, this::putLifecycle);
        get(routes, BucketsOperations.GET_BUCKET_LIFECYCLE_CONFIGURATION, LIFECYCLE);
        put(routes, BucketsOperations.DELETE_BUCKET_LIFECYCLE, LIFECYCLE, input -> null);

        put(
                routes,
                BucketsOperations.PUT_BUCKET_OWNERSHIP_CONTROLS,
                OWNERSHIP,
                input -> SettingDocuments.of(OwnershipControls.SHAPE, input.ownershipControls()));
        get(
                routes,
                BucketsOperations.GET_BUCKET_OWNERSHIP_CONTROLS,
                OWNERSHIP,
                document ->
                        new GetBucketOwnershipControlsOutput(SettingDocuments.read(OwnershipControls.SHAPE, document)));
        put(routes, BucketsOperations.DELETE_BUCKET_OWNERSHIP_CONTROLS, OWNERSHIP, input -> null);

        put(
                routes,
                BucketsOperations.PUT_PUBLIC_ACCESS_BLOCK,
                PUBLIC_ACCESS,
                input -> documentOf(input.publicAccessBlockConfiguration()));
        get(
                routes,
                BucketsOperations.GET_PUBLIC_ACCESS_BLOCK,
                PUBLIC_ACCESS,
                document -> new GetPublicAccessBlockOutput(
                        SettingDocuments.read(PublicAccessBlockConfiguration.SHAPE, document)));
        put(routes, BucketsOperations.DELETE_PUBLIC_ACCESS_BLOCK, PUBLIC_ACCESS, input -> null);

        routes.add(BucketsOperations.PUT_BUCKET_ENCRYPTION, this::putEncryption);
        routes.add(BucketsOperations.GET_BUCKET_ENCRYPTION, this::getEncryption);
        routes.add(
                BucketsOperations.DELETE_BUCKET_ENCRYPTION,
                (input, request) -> configure(request, input.bucket(), BucketSettings.ENCRYPTION, BucketSettings.NONE));
    }

    /** A null document deletes the configuration. */
    private <I> void put(
            CheckedRoutes routes, Operation<I, NoOutput> operation, Kind kind, Function<I, @Nullable String> document) {
        routes.add(operation, (input, request) -> {
            if (request.rest() != null && (kind.equals(TAGS) || kind.equals(POLICY))) {
                // The model has 200.
                BucketClient.restOf(request).setStatus(204);
            }
            return configure(
                    request,
                    bucketIn(operation, input),
                    kind.name(),
                    BucketSettings.NONE.with(kind.name(), document.apply(input)));
        });
    }

    /** For an output that has the document's members. */
    private <I, O> void get(CheckedRoutes routes, Operation<I, O> operation, Kind kind) {
        get(routes, operation, kind, document -> SettingDocuments.read(operation.output(), document));
    }

    private <I, O> void get(CheckedRoutes routes, Operation<I, O> operation, Kind kind, Function<String, O> output) {
        routes.add(operation, (input, request) -> {
            String bucket = bucketIn(operation, input);
            return buckets.submit(request, bucket, new BucketCommands.GetDocument(kind.name()))
                    .thenApply(document -> output.apply(
                            document.orElseThrow(() -> kind.absent().about("BucketName", bucket))));
        });
    }

    static <I> String bucketIn(Operation<I, ?> operation, I input) {
        return requireNonNull(operation.textOf(input, "Bucket"));
    }

    private CompletableFuture<NoOutput> configure(
            AwsRequest request, String bucket, String name, BucketSettings given) {
        return buckets.submit(request, bucket, new BucketCommands.Configure(name, given))
                .thenApply(done -> NoOutput.NO_OUTPUT);
    }

    private static String documentOf(PublicAccessBlockConfiguration given) {
        return SettingDocuments.of(
                PublicAccessBlockConfiguration.SHAPE,
                new PublicAccessBlockConfiguration(
                        Boolean.TRUE.equals(given.blockPublicAcls()),
                        Boolean.TRUE.equals(given.ignorePublicAcls()),
                        Boolean.TRUE.equals(given.blockPublicPolicy()),
                        Boolean.TRUE.equals(given.restrictPublicBuckets())));
    }

    private CompletableFuture<PutBucketLifecycleConfigurationOutput> putLifecycle(
            PutBucketLifecycleConfigurationRequest input, AwsRequest request) {
        BucketLifecycleConfiguration given = input.lifecycleConfiguration();
        if (given == null) {
            throw RestService.malformedXml();
        }
        String minimum = requireNonNullElse(input.transitionDefaultMinimumObjectSize(), MINIMUM_TO_TRANSITION);
        List<LifecycleRule> rules = LifecycleRules.named(given.rules());
        List<ExpiryRule> enabled = LifecycleRules.enabled(rules);
        String document = SettingDocuments.of(
                GetBucketLifecycleConfigurationOutput.SHAPE, new GetBucketLifecycleConfigurationOutput(rules, minimum));
        BucketSettings settings = new BucketSettings(Map.of(LIFECYCLE.name(), document), Map.of(), enabled, List.of());
        return configure(request, input.bucket(), LIFECYCLE.name(), settings)
                .thenApply(done -> new PutBucketLifecycleConfigurationOutput(minimum));
    }

    private CompletableFuture<NoOutput> putEncryption(PutBucketEncryptionRequest input, AwsRequest request) {
        List<ServerSideEncryptionRule> rules =
                input.serverSideEncryptionConfiguration().rules();
        if (rules.size() != 1) {
            throw RestService.malformedXml();
        }
        ServerSideEncryptionByDefault chosen = rules.get(0).applyServerSideEncryptionByDefault();
        String document =
                SettingDocuments.of(ServerSideEncryptionConfiguration.SHAPE, input.serverSideEncryptionConfiguration());
        Map<String, String> headers =
                chosen == null ? Map.of() : ObjectHeaders.encryptionOf(chosen.sseAlgorithm(), chosen.kmsMasterKeyId());
        return configure(
                request,
                input.bucket(),
                BucketSettings.ENCRYPTION,
                new BucketSettings(Map.of(BucketSettings.ENCRYPTION, document), headers, List.of(), List.of()));
    }

    private CompletableFuture<GetBucketEncryptionOutput> getEncryption(
            GetBucketEncryptionRequest input, AwsRequest request) {
        return buckets.submit(request, input.bucket(), new BucketCommands.GetDocument(BucketSettings.ENCRYPTION))
                .thenApply(document -> new GetBucketEncryptionOutput(SettingDocuments.read(
                        ServerSideEncryptionConfiguration.SHAPE, document.orElse(DEFAULT_ENCRYPTION))));
    }
}
