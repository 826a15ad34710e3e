package io.khlong.internal.buckets.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.khlong.internal.buckets.bucket.BucketCommands;
import io.khlong.internal.buckets.bucket.BucketMachine;
import io.khlong.internal.buckets.bucket.BucketPlace;
import io.khlong.internal.buckets.bucket.Buckets;
import io.khlong.internal.buckets.bucket.EventCause;
import io.khlong.internal.buckets.model.Owner;
import io.khlong.internal.buckets.object.BucketError;
import io.khlong.internal.buckets.transfer.ObjectTransfers;
import io.khlong.internal.engine.machine.Command;
import io.khlong.internal.engine.runtime.Engine;
import io.khlong.internal.engine.store.StoreReader;
import io.khlong.internal.kit.Digests;
import io.khlong.internal.kit.access.Claim;
import io.khlong.internal.kit.access.Protected;
import io.khlong.internal.kit.auth.Authorizer;
import io.khlong.internal.kit.auth.Permission;
import io.khlong.internal.wire.aws.AwsRequest;
import io.khlong.internal.wire.aws.Caller;
import io.khlong.internal.wire.rest.RestCall;
import io.khlong.internal.wire.text.Excerpt;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;

/** Sends a request's commands to its buckets, with the checks of who may do that. */
record BucketClient(ObjectTransfers transfers) {
    Engine engine() {
        return transfers.engine;
    }

    /** For the request's own bucket. */
    <R> CompletableFuture<R> submit(AwsRequest request, String bucket, Command<BucketMachine, R> command) {
        return submitChecked(request, bucket, command, guarded -> Authorizer.guard(request, guarded));
    }

    /** For a command that carries claims of its own, or is wrapped by the guard in those that it needs. */
    <R> CompletableFuture<R> submitChecked(
            AwsRequest request,
            String bucket,
            Command<BucketMachine, R> command,
            UnaryOperator<Command<BucketMachine, R>> guard) {
        return engine().submit(
                        Buckets.checkedAddress(bucket),
                        guard.apply(expecting(request, "x-amz-expected-bucket-owner", command)));
    }

    /** The same command for a call that needs one more permission. */
    static <R> Command<BucketMachine, R> needing(
            AwsRequest request, Permission need, Command<BucketMachine, R> command) {
        Claim claim = Authorizer.claim(request, need);
        return claim == null ? command : new Protected.Guarded<>(claim, command);
    }

    static <R> Command<BucketMachine, R> expecting(
            AwsRequest request, String header, Command<BucketMachine, R> command) {
        RestCall call = request.rest();
        String owner = call == null ? null : call.header(header);
        if (owner == null) {
            return command;
        }
        if (!Caller.isAccountId(owner)) {
            throw BucketError.INVALID_OWNER.because(
                    "The value of the expected bucket owner parameter must be an AWS Account ID... ["
                            + Excerpt.of(owner) + "]");
        }
        return new BucketCommands.Expecting<>(owner, command);
    }

    CompletableFuture<BucketPlace> locate(AwsRequest request, String bucket) {
        return submit(request, bucket, new BucketCommands.Locate());
    }

    /** Reads the bucket's rows off the event loops. */
    <R> CompletableFuture<R> read(AwsRequest request, String bucket, BiFunction<BucketPlace, StoreReader, R> reader) {
        return locate(request, bucket).thenCompose(place -> engine().read(store -> reader.apply(place, store)));
    }

    static RestCall restOf(AwsRequest request) {
        return requireNonNull(request.rest(), "the operation needs a connection");
    }

    static EventCause causeOf(AwsRequest request, String event) {
        Caller caller = request.caller();
        return new EventCause(
                event,
                "AWS:" + requireNonNullElse(caller.keyId(), caller.account()),
                request.sourceIp(),
                restOf(request).requestId(),
                request.traceHeader(),
                request.baseUrl());
    }

    /** S3 knows an account by a digest of its own. */
    static Owner ownerOf(String account) {
        return new Owner(null, Digests.hex(Digests.sha256(account.getBytes(UTF_8))));
    }
}
