package io.khlong.internal.kinesis;

import io.khlong.internal.kinesis.cli.StreamCommand;
import io.khlong.internal.kinesis.config.DeclaredStream;
import io.khlong.internal.kinesis.console.ConsumerMetrics;
import io.khlong.internal.kinesis.console.StreamKind;
import io.khlong.internal.kinesis.console.StreamQueueMetrics;
import io.khlong.internal.plugin.ServiceContext;
import io.khlong.internal.plugin.ServiceModule;
import io.khlong.internal.plugin.ServicePlugin;
import io.khlong.internal.plugin.config.DeclaredKind;
import io.khlong.internal.plugin.console.ResourceKind;
import io.khlong.internal.plugin.console.SeriesSource;
import java.util.List;

/** Kinesis Data Streams. */
public final class KinesisPlugin implements ServicePlugin {
    @Override
    public String name() {
        return "kinesis";
    }

    @Override
    public ServiceModule create(ServiceContext context) {
        return new KinesisModule(context);
    }

    @Override
    public List<DeclaredKind> declaredKinds() {
        return List.of(DeclaredStream.KIND);
    }

    @Override
    public List<Object> commands() {
        return List.of(new StreamCommand());
    }

    @Override
    public List<ResourceKind<?>> resourceKinds() {
        return List.of(StreamKind.INSTANCE);
    }

    @Override
    public List<SeriesSource<?>> seriesSources() {
        return List.of(StreamQueueMetrics.SOURCE, ConsumerMetrics.SOURCE);
    }
}
