package io.khlong.internal.sns;

import static java.util.Objects.requireNonNull;

import io.khlong.internal.engine.machine.Done;
import io.khlong.internal.engine.machine.MachineKind;
import io.khlong.internal.engine.runtime.Engine;
import io.khlong.internal.kit.admin.AdminRoute;
import io.khlong.internal.kit.token.TokenSeal;
import io.khlong.internal.plugin.KmsRules;
import io.khlong.internal.plugin.OperationKind;
import io.khlong.internal.plugin.ServiceContext;
import io.khlong.internal.plugin.ServiceModule;
import io.khlong.internal.plugin.console.StatusCollector;
import io.khlong.internal.plugin.fault.ServiceFaults;
import io.khlong.internal.sns.api.InspectionRoutes;
import io.khlong.internal.sns.api.OwnRoutes;
import io.khlong.internal.sns.api.SnsService;
import io.khlong.internal.sns.courier.Carrier;
import io.khlong.internal.sns.courier.Couriers;
import io.khlong.internal.sns.delivery.Undelivered;
import io.khlong.internal.sns.driver.Carriers;
import io.khlong.internal.sns.driver.RsaSigner;
import io.khlong.internal.sns.key.KeyKeeper;
import io.khlong.internal.sns.mobile.Applications;
import io.khlong.internal.sns.mobile.SmsAccount;
import io.khlong.internal.sns.mobile.Unsent;
import io.khlong.internal.sns.topic.Topics;
import io.khlong.internal.wire.aws.AwsService;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** SNS, as a part of the server. */
final class SnsModule implements ServiceModule {
    private final ServiceContext context;
    private final SnsOptions options;
    private final RsaSigner signer;
    private final Carriers carriers;
    private volatile @Nullable Engine engine;

    /** Servers that store in memory in one JVM, as a test suite's do, share a signing key. */
    SnsModule(ServiceContext context, SnsOptions options) {
        this.context = context;
        this.options = options;
        this.signer = new RsaSigner(this::engine, options.signingCertUrl(), context.inMemory());
        this.carriers = new Carriers(this::engine, options, context.outbound());
    }

    private Engine engine() {
        return requireNonNull(engine);
    }

    @Override
    public List<MachineKind> machineKinds() {
        return List.of(
                new Topics(
                        signer, context.enforceQuotas(), context.enforcePolicies(), !options.unsignedQueueEnvelopes()),
                new Couriers(context.trial() ? Carrier.IDLE : carriers),
                new Applications(),
                SmsAccount.MACHINES,
                Unsent.MACHINES,
                Undelivered.MACHINES,
                KeyKeeper.MACHINES);
    }

    @Override
    public AwsService connect(Engine running) {
        engine = running;
        return new SnsService(
                running, new TokenSeal(running), signer, carriers, options.smsSandbox(), context.enforceQuotas());
    }

    @Override
    public KmsRules kmsRules(Engine engine) {
        return new SnsKmsRules(engine);
    }

    @Override
    public ServiceFaults faults(Engine engine) {
        return new SnsFaults();
    }

    @Override
    public List<AdminRoute> adminRoutes(StatusCollector statuses) {
        List<AdminRoute> table = new ArrayList<>(new OwnRoutes(engine(), signer, carriers).table());
        table.addAll(new InspectionRoutes(engine(), statuses.background()).table());
        return table;
    }

    @Override
    public CompletableFuture<Done> reset() {
        return carriers.whenUnderWay()
                .thenCompose(done -> engine().submit(SmsAccount.address("", ""), new SmsAccount.ForgetAllOptOuts()));
    }

    @Override
    public void close() {
        signer.close();
        carriers.close();
    }

    @Override
    public OperationKind kindOf(String operation, Object input) {
        return switch (operation) {
            case "Publish", "PublishBatch", "CreatePlatformEndpoint" -> OperationKind.ADD;
            case "ConfirmSubscription", "Unsubscribe", "DeleteTopic", "DeleteEndpoint", "DeletePlatformApplication" ->
                OperationKind.SETTLE;
            default -> OperationKind.OTHER;
        };
    }
}
