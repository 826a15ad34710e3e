package io.khlong.internal.buckets.api;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.khlong.internal.buckets.bucket.BucketMachine;
import io.khlong.internal.buckets.bucket.Buckets;
import io.khlong.internal.buckets.bucket.ObjectCommands;
import io.khlong.internal.buckets.object.BucketError;
import io.khlong.internal.buckets.object.StoredObject;
import io.khlong.internal.buckets.transfer.ObjectReader;
import io.khlong.internal.engine.machine.Command;
import io.khlong.internal.wire.aws.AwsRequest;
import io.khlong.internal.wire.query.Parameters;
import io.khlong.internal.wire.shape.MalformedInputException;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;

/** The object that a copy reads. */
record CopySource(String bucket, String key) {
    private static final String HEADER = "x-amz-copy-source";

    static CopySource parse(String header) {
        String[] withVersion = header.split("\\?versionId=", 2);
        CheckedRoutes.checkVersion(withVersion.length == 2 ? withVersion[1] : null);
        String[] names;
        try {
            names = Parameters.decode(withVersion[0])
                    .replaceFirst("^(?:https?://[^/]*)?/", "")
                    .split("/", 2);
        } catch (MalformedInputException e) {
            throw BucketError.invalidArgument("Invalid copy source encoding", HEADER, header);
        }
        if (names.length < 2 || names[1].isEmpty()) {
            throw BucketError.invalidArgument("Invalid copy source object key", HEADER, HEADER);
        }
        StoredObject.checkKey(names[1]);
        return new CopySource(names[0], names[1]);
    }

    /** Opens it, if the caller may read it and it meets the conditions, for as long as the copy takes. */
    <R> CompletableFuture<R> read(
            BucketClient buckets,
            AwsRequest request,
            ReadConditions conditions,
            BiFunction<StoredObject, ObjectReader, CompletableFuture<R>> copy) {
        Command<BucketMachine, ObjectCommands.Opened> open = BucketClient.needing(
                request,
                BucketRules.on(BucketRules.GET_OBJECT, request.caller().region(), bucket, key),
                BucketClient.expecting(request, "x-amz-source-expected-bucket-owner", new ObjectCommands.Open(key)));
        return CrossOrigin.checkCopy(buckets.engine(), request, bucket)
                .thenCompose(allowed -> buckets.engine().submit(Buckets.checkedAddress(bucket), open))
                .thenCompose(opened -> {
                    ObjectReader reader = new ObjectReader(buckets.transfers(), opened);
                    return completedFuture(opened.object())
                            .thenCompose(object -> {
                                String unmet = conditions.unmet(object);
                                String failed = unmet != null
                                        ? unmet
                                        : conditions.unchanged(
                                                object, buckets.engine().now());
                                if (failed != null) {
                                    throw BucketError.PRECONDITION_FAILED.about("Condition", HEADER + "-" + failed);
                                }
                                return copy.apply(object, reader);
                            })
                            .whenComplete((result, failure) -> reader.close());
                });
    }
}
