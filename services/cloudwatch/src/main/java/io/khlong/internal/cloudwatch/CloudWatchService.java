package io.khlong.internal.cloudwatch;

import io.khlong.internal.cloudwatch.model.CloudwatchErrors;
import io.khlong.internal.cloudwatch.model.CloudwatchModel;
import io.khlong.internal.cloudwatch.model.CloudwatchOperations;
import io.khlong.internal.cloudwatch.series.DataPoint;
import io.khlong.internal.cloudwatch.series.SeriesMachine;
import io.khlong.internal.engine.runtime.Engine;
import io.khlong.internal.kit.EngineErrors;
import io.khlong.internal.kit.auth.AccessRules;
import io.khlong.internal.kit.auth.GuardedService;
import io.khlong.internal.kit.auth.Permission;
import io.khlong.internal.kit.policy.ConditionKey;
import io.khlong.internal.wire.aws.AwsException;
import io.khlong.internal.wire.aws.AwsRequest;
import io.khlong.internal.wire.aws.Caller;
import io.khlong.internal.wire.aws.ErrorCode;
import io.khlong.internal.wire.aws.Operation;
import io.khlong.internal.wire.aws.Routes;
import io.khlong.internal.wire.aws.ServiceModel;
import io.khlong.internal.wire.shape.NoOutput;
import io.khlong.internal.wire.shape.Violation;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** CloudWatch on the wire. */
record CloudWatchService(Engine engine) implements GuardedService, AccessRules {
    private static final ErrorCode UNSUPPORTED = ErrorCode.of("UnsupportedOperationException", 400);

    /** The rest of AWS's API. Each says that it is not supported, rather than seem a misspelling. */
    private static final String REFUSED = """
            AssociateDatasetKmsKey CreateResourceMetricsConfiguration DeleteAlarmMuteRule DeleteAlarms
            DeleteAnomalyDetector DeleteDashboards DeleteInsightRules DeleteMetricDataQueryDefinition
            DeleteMetricStream DeleteResourceMetricsConfiguration DescribeAlarmContributors DescribeAlarmHistory
            DescribeAlarms DescribeAlarmsForMetric DescribeAnomalyDetectors DescribeInsightRules DisableAlarmActions
            DisableInsightRules DisassociateDatasetKmsKey EnableAlarmActions EnableInsightRules GetAlarmMuteRule
            GetDashboard GetDataset GetInsightRuleReport GetMetricData GetMetricDataQueryDefinition
            GetMetricStatistics GetMetricStream GetMetricWidgetImage GetOTelEnrichment
            GetResourceMetricsConfiguration ListAlarmMuteRules ListDashboards ListManagedInsightRules
            ListMetricDataQueryDefinitions ListMetricStreams ListMetrics ListTagsForResource PutAlarmMuteRule
            PutAnomalyDetector PutCompositeAlarm PutDashboard PutInsightRule PutLogAlarm PutManagedInsightRules
            PutMetricAlarm PutMetricDataQueryDefinition PutMetricStream SetAlarmState StartMetricStreams
            StartOTelEnrichment StopMetricStreams StopOTelEnrichment TagResource UntagResource UpdateOTelEnrichment
            UpdateResourceMetricsConfiguration
            """;

    @Override
    public ServiceModel model() {
        return CloudwatchModel.SERVICE;
    }

    @Override
    public void register(Routes routes) {
        routes.add(CloudwatchOperations.PUT_METRIC_DATA, (input, request) -> {
            List<DataPoint> points =
                    new MetricDataReader(request.caller(), input.namespace(), engine.now()).read(input);
            return engine.submit(SeriesMachine.ADDRESS, new SeriesMachine.PutPoints(points))
                    .thenApply(done -> NoOutput.NO_OUTPUT);
        });
        for (String name : REFUSED.strip().split("\\s+", -1)) {
            routes.addRefused(
                    name,
                    UNSUPPORTED.because(
                            name
                                    + " is not supported. Of CloudWatch, Khlong serves only PutMetricData, and shows its values at /_khlong/metrics."));
        }
    }

    @Override
    public void rejectInvalid(List<Violation> all) {
        // The model's bounds on numbers end at a long's, so the reader checks those itself.
        List<Violation> violations = all.stream()
                .filter(violation -> !violation.constraint().startsWith("Member must have value "))
                .toList();
        if (violations.isEmpty()) {
            return;
        }
        ErrorCode code = violations.get(0).kind() == Violation.Kind.MISSING
                ? CloudwatchErrors.MISSING_REQUIRED_PARAMETER
                : CloudwatchErrors.INVALID_PARAMETER_VALUE;
        throw code.because(Violation.describe(violations));
    }

    @Override
    public @Nullable AwsException explain(Throwable failure, AwsRequest request) {
        return EngineErrors.explain(failure);
    }

    @Override
    public AccessRules rules() {
        return this;
    }

    @Override
    public ErrorCode denial() {
        return ErrorCode.of("AccessDenied", 403);
    }

    @Override
    public <I> List<Permission> needsOf(Operation<I, ?> operation, I input, Caller caller) {
        String namespace = operation.textOf(input, "Namespace");
        return List.of(Permission.inAccount("cloudwatch:" + operation.name(), caller)
                .withFacts(namespace == null ? Map.of() : Map.of(ConditionKey.CLOUDWATCH_NAMESPACE, namespace)));
    }
}
