package io.khlong.internal.buckets;

import io.khlong.internal.buckets.model.CopyObjectRequest;
import io.khlong.internal.buckets.model.CreateMultipartUploadRequest;
import io.khlong.internal.buckets.model.PutBucketEncryptionRequest;
import io.khlong.internal.buckets.model.PutObjectRequest;
import io.khlong.internal.buckets.object.BucketError;
import io.khlong.internal.plugin.KmsRules;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An object asks for KMS as it is written, and a bucket by its default encryption. */
final class BucketKmsRules implements KmsRules {
    @Override
    public boolean asksForKms(String operation, Object input) {
        return switch (operation) {
            case "PutObject" -> isKms(((PutObjectRequest) input).serverSideEncryption());
            case "CopyObject" -> isKms(((CopyObjectRequest) input).serverSideEncryption());
            case "CreateMultipartUpload" -> isKms(((CreateMultipartUploadRequest) input).serverSideEncryption());
            case "PutBucketEncryption" ->
                ((PutBucketEncryptionRequest) input)
                        .serverSideEncryptionConfiguration().rules().stream()
                                .flatMap(rule -> Stream.ofNullable(rule.applyServerSideEncryptionByDefault()))
                                .anyMatch(chosen -> isKms(chosen.sseAlgorithm()));
            default -> false;
        };
    }

    private static boolean isKms(@Nullable String algorithm) {
        return algorithm != null && algorithm.startsWith("aws:kms");
    }

    @Override
    public RuntimeException refusal(String message) {
        return BucketError.INVALID_ARGUMENT.because(message);
    }
}
