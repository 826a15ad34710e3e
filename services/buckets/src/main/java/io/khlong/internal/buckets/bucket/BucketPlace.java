package io.khlong.internal.buckets.bucket;

import io.khlong.internal.buckets.object.BucketLayout;
import io.khlong.internal.buckets.settings.ExpiryRule;
import java.util.List;

/** What it takes to read a bucket's rows from the store, and to describe them. */
public record BucketPlace(long id, BucketHome home, List<ExpiryRule> expiry) {
    public BucketLayout layout() {
        return BucketLayout.of(id);
    }
}
