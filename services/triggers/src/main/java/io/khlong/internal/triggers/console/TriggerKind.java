package io.khlong.internal.triggers.console;

import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.kinesis.source.ShardSource;
import io.khlong.internal.kinesis.source.StreamSource;
import io.khlong.internal.kit.Arn;
import io.khlong.internal.kit.NameIndex;
import io.khlong.internal.kit.admin.AdminReplies;
import io.khlong.internal.plugin.console.Measure;
import io.khlong.internal.plugin.console.ResourceKind;
import io.khlong.internal.plugin.console.ResourceLink;
import io.khlong.internal.plugin.console.ResourceSummary;
import io.khlong.internal.plugin.console.ViewRequest;
import io.khlong.internal.triggers.trigger.TriggerCommands;
import io.khlong.internal.triggers.trigger.TriggerStatus;
import io.khlong.internal.triggers.trigger.Triggers;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Triggers. */
public final class TriggerKind implements ResourceKind<TriggerStatus> {
    public static final TriggerKind INSTANCE = new TriggerKind();

    private static final String ACTION = "lambda:GetEventSourceMapping";
    private static final List<Measure<TriggerStatus>> MEASURES = List.of(
            Measure.gauge("enabled", "enabled", "1 if the trigger is enabled.", trigger -> trigger.enabled() ? 1L : 0L),
            Measure.gauge(
                    "failing",
                    "failing",
                    "1 if its last result was a problem.",
                    trigger -> isFailing(trigger) ? 1L : 0L),
            Measure.gauge(
                    "lag",
                    "lag_records",
                    "Messages in its queue, or records past its checkpoints.",
                    TriggerStatus::lagRecords),
            Measure.age("lagAge", "lag", "Age of the oldest of those.", TriggerStatus::lagMillis),
            Measure.gauge(
                    "open",
                    "open_batches",
                    "Batches that are being read, sent or deleted.",
                    TriggerStatus::openBatches),
            Measure.counter(
                    "calls",
                    "invocations",
                    "Calls of the function or URL.",
                    trigger -> trigger.totals().invocations()),
            Measure.counter(
                    "failedCalls",
                    "failed_invocations",
                    "Calls that failed as a whole.",
                    trigger -> trigger.totals().failedInvocations()),
            Measure.counter(
                    "delivered",
                    "delivered_records",
                    "Records that the function took.",
                    trigger -> trigger.totals().delivered()),
            Measure.counter(
                    "failed",
                    "failed_records",
                    "Records that failed, once for each attempt.",
                    trigger -> trigger.totals().failedRecords()),
            Measure.counter(
                    "filtered",
                    "filtered_records",
                    "Records that matched no filter.",
                    trigger -> trigger.totals().filtered()),
            Measure.counter(
                    "skipped",
                    "skipped_records",
                    "Records of a stream that were given up or had expired.",
                    TriggerStatus::skippedRecords));

    private record Detail(ResourceSummary node, TriggerStatus status) {}

    private TriggerKind() {}

    private static boolean isFailing(TriggerStatus status) {
        return status.lastResult().startsWith(TriggerStatus.PROBLEM);
    }

    @Override
    public String name() {
        return "trigger";
    }

    @Override
    public String service() {
        return "trigger";
    }

    @Override
    public String label() {
        return "uuid";
    }

    @Override
    public Address address(String account, String region, String name) {
        return Triggers.address(account, region, name);
    }

    @Override
    public String arn(Address address) {
        return Triggers.arn(address).toString();
    }

    @Override
    public NameIndex index(String account, String region) {
        return Triggers.all(account, region);
    }

    @Override
    public TriggerStatus.Get status(boolean withLinks) {
        return new TriggerStatus.Get(false);
    }

    @Override
    public List<Measure<TriggerStatus>> measures() {
        return MEASURES;
    }

    @Override
    public CompletableFuture<? extends Record> view(String name, ViewRequest request) {
        return switch (name) {
            case "" ->
                request.status(ACTION, status(true))
                        .thenApply(status -> new Detail(ResourceSummary.of(this, request.address(), status), status));
            case "skipped" ->
                request.status(ACTION, new TriggerCommands.ListSkipped(request.number("before", Long.MAX_VALUE)));
            default -> throw AdminReplies.NOT_FOUND.because("There is no such route.");
        };
    }

    @Override
    public List<ResourceLink> links(Address address, TriggerStatus status) {
        String trigger = arn(address);
        long delivered = status.totals().delivered();
        Address stream = ShardSource.streamOf(status.sourceArn());

        List<ResourceLink> links = new ArrayList<>();
        links.add(new ResourceLink(
                stream == null ? status.sourceArn() : StreamSource.arnOf(stream),
                trigger,
                ResourceLink.Type.SOURCE,
                "",
                delivered + status.totals().filtered()));
        links.add(new ResourceLink(
                trigger,
                targetOf(status),
                isFailing(status) ? ResourceLink.Type.FAILING : ResourceLink.Type.DESTINATION,
                "",
                delivered));
        if (!status.onFailure().isEmpty()) {
            links.add(new ResourceLink(trigger, status.onFailure(), ResourceLink.Type.DEAD_LETTER, "", null));
        }
        return links;
    }

    @Override
    public String title(TriggerStatus status) {
        Address stream = ShardSource.streamOf(status.sourceArn());
        String source = stream == null ? status.sourceArn().replaceFirst(".*:", "") : stream.name();
        return status.name().isEmpty() ? source + " to " + targetOf(status).split(":", 2)[1] : status.name();
    }

    private static String targetOf(TriggerStatus status) {
        Arn function = Arn.parse(status.target());
        return function == null
                ? "http:" + ResourceLink.hostOf(status.target())
                : "lambda:" + function.resource().substring("function:".length());
    }

    @Override
    public @Nullable String trouble(TriggerStatus status) {
        return status.enabled() && isFailing(status)
                ? status.lastResult().substring(TriggerStatus.PROBLEM.length())
                : null;
    }
}
