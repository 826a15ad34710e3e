package io.khlong.internal.firehose;

import io.khlong.internal.firehose.config.DeclaredFirehose;
import io.khlong.internal.firehose.console.FirehoseKind;
import io.khlong.internal.plugin.ServiceContext;
import io.khlong.internal.plugin.ServiceFlags;
import io.khlong.internal.plugin.ServiceModule;
import io.khlong.internal.plugin.ServiceOptions;
import io.khlong.internal.plugin.ServicePlugin;
import io.khlong.internal.plugin.config.DeclaredKind;
import io.khlong.internal.plugin.console.ResourceKind;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Firehose. */
public final class FirehosePlugin implements ServicePlugin {
    @Override
    public String name() {
        return "firehose";
    }

    @Override
    public ServiceModule create(ServiceContext context) {
        return new FirehoseModule(context, own(context.options()));
    }

    @Override
    public Optional<ServiceFlags> flags() {
        return Optional.of(new FirehoseFlags());
    }

    @Override
    public Map<String, Boolean> sharedSwitches(ServiceOptions options) {
        return Map.of("s3-endpoint", own(options).s3Endpoint() != null);
    }

    @Override
    public Optional<String> unencryptedOutput(ServiceOptions options, boolean clustered) {
        return own(options).s3Endpoint() == null && !clustered
                ? Optional.of("Firehose's output in buckets/")
                : Optional.empty();
    }

    @Override
    public List<DeclaredKind> declaredKinds() {
        return List.of(DeclaredFirehose.KIND);
    }

    @Override
    public List<ResourceKind<?>> resourceKinds() {
        return List.of(FirehoseKind.INSTANCE);
    }

    private static FirehoseOptions own(ServiceOptions options) {
        return options.get(FirehoseOptions.class).orElse(FirehoseOptions.DEFAULTS);
    }
}
