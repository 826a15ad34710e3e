package io.khlong.internal.firehose;

import static java.util.Objects.requireNonNull;

import io.khlong.internal.engine.machine.MachineKind;
import io.khlong.internal.engine.runtime.Engine;
import io.khlong.internal.firehose.api.FirehoseService;
import io.khlong.internal.firehose.console.FolderRoute;
import io.khlong.internal.firehose.delivery.AttemptRunner;
import io.khlong.internal.firehose.stream.DeliveryStreams;
import io.khlong.internal.kit.OwnerOnly;
import io.khlong.internal.kit.admin.AdminRoute;
import io.khlong.internal.plugin.KmsRules;
import io.khlong.internal.plugin.OperationKind;
import io.khlong.internal.plugin.ServiceContext;
import io.khlong.internal.plugin.ServiceModule;
import io.khlong.internal.plugin.ServiceOptions;
import io.khlong.internal.plugin.TestControl;
import io.khlong.internal.plugin.console.StatusCollector;
import io.khlong.internal.plugin.fault.ServiceFaults;
import io.khlong.internal.wire.aws.AwsService;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Firehose, as a part of the server. */
final class FirehoseModule implements ServiceModule {
    private final ServiceContext context;
    private FirehoseOptions options;

    private @Nullable Engine engine;
    private @Nullable AttemptRunner runner;
    private boolean closed;

    FirehoseModule(ServiceContext context, FirehoseOptions options) {
        this.context = context;
        this.options = options;
    }

    @Override
    public List<MachineKind> machineKinds() {
        return List.of(new DeliveryStreams(
                context.enforceQuotas(),
                options.s3Endpoint() != null,
                context.trial() ? attempt -> {} : attempt -> runner().dispatch(attempt)));
    }

    @Override
    public synchronized AwsService connect(Engine engine) {
        this.engine = engine;
        return new FirehoseService(engine, (stream, destination) -> runner().check(stream, destination));
    }

    @Override
    public KmsRules kmsRules(Engine engine) {
        return new FirehoseKmsRules(engine);
    }

    @Override
    public ServiceFaults faults(Engine engine) {
        return new FirehoseFaults();
    }

    @Override
    public List<TestControl> testControls(Engine engine) {
        return List.of(
                new TestControl("firehose/flush", "flushed", stopping -> new FlushControl(engine, stopping).run()));
    }

    @Override
    public List<AdminRoute> adminRoutes(StatusCollector statuses) {
        return List.of(new FolderRoute(statuses, context.dataFolder()).route());
    }

    @Override
    public void start() {
        OwnerOnly.restrict(context.dataFolder().resolve(AttemptRunner.STAGING));
    }

    @Override
    public synchronized void reload(ServiceOptions all) {
        options = new FirehoseOptions(
                options.s3Endpoint(),
                options.s3VirtualHosted(),
                options.glueEndpoint(),
                all.get(FirehoseOptions.class).orElse(FirehoseOptions.DEFAULTS).tables());
        if (runner != null) {
            runner.catalog().configure(options.tables());
        }
    }

    /** Made on first use, so that a server without delivery streams loads none of it. */
    private synchronized AttemptRunner runner() {
        if (runner == null) {
            runner = new AttemptRunner(requireNonNull(engine), context, options);
            if (closed) {
                runner.close();
            }
        }
        return runner;
    }

    @Override
    public void close() {
        AttemptRunner running;
        synchronized (this) {
            closed = true;
            running = runner;
        }
        if (running != null) {
            running.close();
        }
    }

    @Override
    public OperationKind kindOf(String operation, Object input) {
        return switch (operation) {
            case "PutRecord", "PutRecordBatch" -> OperationKind.ADD;
            case "DeleteDeliveryStream" -> OperationKind.SETTLE;
            default -> OperationKind.OTHER;
        };
    }
}
