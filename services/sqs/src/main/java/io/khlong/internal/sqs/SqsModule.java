package io.khlong.internal.sqs;

import io.khlong.internal.engine.machine.MachineKind;
import io.khlong.internal.engine.runtime.Engine;
import io.khlong.internal.kit.admin.AdminRoute;
import io.khlong.internal.kit.token.TokenSeal;
import io.khlong.internal.plugin.KmsRules;
import io.khlong.internal.plugin.OperationKind;
import io.khlong.internal.plugin.ServiceContext;
import io.khlong.internal.plugin.ServiceModule;
import io.khlong.internal.plugin.console.AdminApi;
import io.khlong.internal.plugin.console.SerialRequests;
import io.khlong.internal.plugin.console.StatusCollector;
import io.khlong.internal.plugin.fault.ServiceFaults;
import io.khlong.internal.sqs.admin.QueueRoutes;
import io.khlong.internal.sqs.api.SqsService;
import io.khlong.internal.sqs.console.MessagesRoute;
import io.khlong.internal.sqs.queue.Queues;
import io.khlong.internal.wire.aws.AwsService;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** SQS, as a part of the server. */
record SqsModule(ServiceContext context) implements ServiceModule {
    @Override
    public List<MachineKind> machineKinds() {
        return List.of(new Queues(context.enforceQuotas(), context.enforcePolicies()));
    }

    @Override
    public AwsService connect(Engine engine) {
        return new SqsService(engine, new TokenSeal(engine), context.enforceQuotas());
    }

    @Override
    public KmsRules kmsRules(Engine engine) {
        return new SqsKmsRules(engine);
    }

    @Override
    public ServiceFaults faults(Engine engine) {
        return new SqsFaults(engine);
    }

    @Override
    public List<AdminRoute> adminRoutes(StatusCollector statuses) {
        SerialRequests peeks = new SerialRequests(statuses.background());
        AdminRoute.Handler messages = request -> peeks.join(request, new MessagesRoute(statuses, request)::answer);
        List<AdminRoute> routes = new ArrayList<>(QueueRoutes.table(statuses));
        routes.add(new AdminRoute(AdminRoute.ANY_METHOD, MessagesRoute.PATH, AdminRoute.Access.ACCOUNT, messages));
        routes.add(
                new AdminRoute(AdminRoute.ANY_METHOD, MessagesRoute.PATH + "/*", AdminRoute.Access.ACCOUNT, messages));
        return routes;
    }

    @Override
    public OperationKind kindOf(String operation, Object input) {
        return switch (operation) {
            case "SendMessage", "SendMessageBatch" -> OperationKind.ADD;
            case "ReceiveMessage", "GetQueueUrl", "GetQueueAttributes" -> OperationKind.READ;
            case "DeleteMessage",
                    "DeleteMessageBatch",
                    "ChangeMessageVisibility",
                    "ChangeMessageVisibilityBatch",
                    "PurgeQueue",
                    "DeleteQueue" -> OperationKind.SETTLE;
            default -> OperationKind.OTHER;
        };
    }

    @Override
    public Set<String> routesThatAddData() {
        return Set.of(AdminApi.PREFIX + "queue/load");
    }
}
