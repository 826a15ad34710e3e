package io.khlong.internal.cloudwatch;

import io.khlong.internal.cloudwatch.series.SeriesMachine;
import io.khlong.internal.engine.machine.MachineKind;
import io.khlong.internal.engine.runtime.Engine;
import io.khlong.internal.plugin.ServiceContext;
import io.khlong.internal.plugin.ServiceModule;
import io.khlong.internal.plugin.ServicePlugin;
import io.khlong.internal.plugin.console.SeriesSource;
import io.khlong.internal.wire.aws.AwsService;
import java.util.List;

/** CloudWatch's PutMetricData, which KCL and KPL call unless they are told not to. */
public final class CloudWatchPlugin implements ServicePlugin, ServiceModule {
    @Override
    public String name() {
        return "monitoring";
    }

    @Override
    public ServiceModule create(ServiceContext context) {
        return this;
    }

    @Override
    public List<SeriesSource<?>> seriesSources() {
        return CloudWatchMetrics.SOURCES;
    }

    @Override
    public List<MachineKind> machineKinds() {
        return List.of(SeriesMachine.MACHINES);
    }

    @Override
    public AwsService connect(Engine engine) {
        return new CloudWatchService(engine);
    }
}
