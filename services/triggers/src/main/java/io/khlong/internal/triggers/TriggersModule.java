package io.khlong.internal.triggers;

import static java.util.Objects.requireNonNull;

import io.khlong.internal.engine.DaemonThreads;
import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Command;
import io.khlong.internal.engine.machine.Done;
import io.khlong.internal.engine.machine.MachineKind;
import io.khlong.internal.engine.runtime.Engine;
import io.khlong.internal.kit.DriverReports;
import io.khlong.internal.plugin.KmsRules;
import io.khlong.internal.plugin.ServiceContext;
import io.khlong.internal.plugin.ServiceModule;
import io.khlong.internal.plugin.fault.ServiceFaults;
import io.khlong.internal.triggers.api.Mappings;
import io.khlong.internal.triggers.api.TriggersService;
import io.khlong.internal.triggers.driver.BatchRunner;
import io.khlong.internal.triggers.driver.HttpTransport;
import io.khlong.internal.triggers.model.TriggersErrors;
import io.khlong.internal.triggers.trigger.TriggerDriver;
import io.khlong.internal.triggers.trigger.Triggers;
import io.khlong.internal.wire.aws.AwsService;
import io.khlong.internal.wire.aws.ErrorCode;
import java.util.List;
import java.util.concurrent.ExecutorService;
import org.jspecify.annotations.Nullable;

/** Triggers, as a part of the server. */
final class TriggersModule implements ServiceModule, TriggerDriver {
    private final ServiceContext context;
    private @Nullable Engine engine;
    private volatile @Nullable Running running;
    private volatile boolean closed;

    /** Made on first use, so that a server without triggers loads none of it. */
    private record Running(HttpTransport transport, ExecutorService workers, BatchRunner runner) {}

    TriggersModule(ServiceContext context) {
        this.context = context;
    }

    @Override
    public List<MachineKind> machineKinds() {
        return List.of(new Triggers(this));
    }

    @Override
    public synchronized AwsService connect(Engine engine) {
        this.engine = engine;
        return new TriggersService(
                engine,
                new Mappings(
                        engine,
                        function -> context.outbound().lambda().canReach(function),
                        bucket -> running().transport.hasBucket(bucket)));
    }

    @Override
    public Runnable dispatch(Batch batch) {
        return closed || context.trial() ? () -> {} : running().runner.dispatch(batch);
    }

    @Override
    public boolean takesOneCall(String target) {
        return context.outbound().lambda().hasOwnUrl(target);
    }

    @Override
    public KmsRules kmsRules(Engine engine) {
        return new TriggerKmsRules(engine);
    }

    @Override
    public ServiceFaults faults(Engine engine) {
        return new ServiceFaults() {
            @Override
            public RuntimeException throttling(String operation, String reason) {
                return TriggersErrors.TOO_MANY_REQUESTS.because(reason);
            }

            @Override
            public ErrorCode internalError() {
                return TriggersErrors.SERVICE;
            }
        };
    }

    private Running running() {
        Running known = running;
        return known == null ? startRunning() : known;
    }

    private synchronized Running startRunning() {
        if (running == null) {
            HttpTransport transport = new HttpTransport(requireNonNull(engine), context);
            ExecutorService workers = new DaemonThreads("khlong-triggers")
                    .pool(Math.max(2, Runtime.getRuntime().availableProcessors() / 2));
            running = new Running(
                    transport, workers, new BatchRunner(engine, transport, workers, this::report, context.baseUrl()));
        }
        return running;
    }

    @Override
    public synchronized void close() {
        closed = true;
        if (running != null) {
            running.workers.shutdownNow();
            running.transport.close();
        }
    }

    private void report(Address trigger, Command<?, Done> command) {
        var unused = DriverReports.submit(requireNonNull(engine), trigger, command, () -> closed);
    }
}
