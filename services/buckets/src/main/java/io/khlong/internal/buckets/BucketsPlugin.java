package io.khlong.internal.buckets;

import io.khlong.internal.buckets.config.DeclaredBucket;
import io.khlong.internal.buckets.console.BucketKind;
import io.khlong.internal.plugin.ServiceContext;
import io.khlong.internal.plugin.ServiceModule;
import io.khlong.internal.plugin.ServicePlugin;
import io.khlong.internal.plugin.config.DeclaredKind;
import io.khlong.internal.plugin.console.ResourceKind;
import java.util.List;

/** Buckets, with S3's API. */
public final class BucketsPlugin implements ServicePlugin {
    @Override
    public String name() {
        return "s3";
    }

    @Override
    public ServiceModule create(ServiceContext context) {
        return new BucketsModule(context);
    }

    @Override
    public List<DeclaredKind> declaredKinds() {
        return List.of(DeclaredBucket.KIND);
    }

    @Override
    public List<ResourceKind<?>> resourceKinds() {
        return List.of(BucketKind.INSTANCE);
    }
}
