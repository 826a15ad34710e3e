package io.khlong.internal.console.metrics;

import static java.util.Objects.requireNonNullElse;

import io.khlong.internal.console.requests.RequestCounts;
import io.khlong.internal.engine.machine.Command;
import io.khlong.internal.kit.admin.AdminRequest;
import io.khlong.internal.plugin.console.ResourceKind;
import io.khlong.internal.plugin.console.ScopeGauge;
import io.khlong.internal.plugin.console.SeriesSource;
import io.khlong.internal.plugin.console.StatusCollector;
import io.khlong.internal.wire.http.Response;
import io.prometheus.metrics.config.EscapingScheme;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;

/** Answers a Prometheus scrape. Nothing is sampled between scrapes: each asks this node's machines afresh. */
public record Metrics(
        StatusCollector statuses,
        List<ResourceKind<?>> kinds,
        List<SeriesSource<?>> sources,
        RequestCounts requests,
        boolean ready) {
    public CompletableFuture<Response> scrape(AdminRequest request) {
        CompletableFuture<Stream<MetricSnapshot>> all = statuses.engine()
                .setAside()
                .thenApplyAsync(
                        here -> Stream.of(ServerFamilies.setAside(here.stream()
                                .filter(resource ->
                                        request.sees(resource.address().account()))
                                .toList())),
                        statuses.background());
        for (ResourceKind<?> kind : kinds) {
            all = all.thenCompose(earlier -> familiesOf(kind, request).thenApply(more -> Stream.concat(earlier, more)));
            for (ScopeGauge gauge : kind.scopeGauges()) {
                all = all.thenCompose(earlier ->
                        familyOf(kind, gauge, request).thenApply(family -> Stream.concat(earlier, Stream.of(family))));
            }
        }
        for (SeriesSource<?> source : sources) {
            all = all.thenCompose(
                    earlier -> familiesOf(source, request).thenApply(more -> Stream.concat(earlier, more)));
        }
        all = all.thenApply(earlier ->
                Stream.concat(earlier, ServerFamilies.accounts(statuses.engine().accounts(), request::sees)));
        boolean gzip = requireNonNullElse(request.exchange().header("accept-encoding"), "")
                .contains("gzip");
        return all.thenApplyAsync(
                resources ->
                        respond(Stream.concat(resources, ServerFamilies.of(statuses.engine(), requests, ready)), gzip),
                statuses.background());
    }

    private CompletableFuture<MetricSnapshot> familyOf(ResourceKind<?> kind, ScopeGauge gauge, AdminRequest request) {
        return ask(gauge.machineKind(), gauge.value(), request).thenApply(entries -> {
            Family family = new Family(kind.service() + "_" + gauge.metric(), gauge.help());
            entries.forEach(entry -> family.add(
                    Labels.of(
                            "account",
                            entry.address().account(),
                            "region",
                            entry.address().region()),
                    entry.status().doubleValue()));
            return family.asGauge();
        });
    }

    /** The stream makes one family at a time, so that thousands of queues need little memory. */
    private <S> CompletableFuture<Stream<MetricSnapshot>> familiesOf(ResourceKind<S> kind, AdminRequest request) {
        return ask(kind.machineKind(), kind.status(false), request)
                .thenApply(entries -> entries.stream()
                        .map(entry -> new StatusCollector.Entry<>(
                                kind.homeOf(entry.address(), entry.status()), entry.status()))
                        .filter(entry -> request.sees(entry.address().account()))
                        .toList())
                .thenApplyAsync(entries -> new ResourceFamilies<>(kind, entries).all(), statuses.background());
    }

    private <S> CompletableFuture<Stream<MetricSnapshot>> familiesOf(SeriesSource<S> source, AdminRequest request) {
        return ask(source.machineKind(), source.rows(), request)
                .thenApplyAsync(
                        entries -> new SeriesFamilies<>(source, entries, request::sees).all(), statuses.background());
    }

    private <S> CompletableFuture<List<StatusCollector.Entry<S>>> ask(
            String machineKind, Command<?, Optional<S>> status, AdminRequest request) {
        return statuses.engine()
                .addresses(machineKind)
                .thenCompose(here -> statuses.take(
                        here.stream()
                                // A machine of no account is the whole server's, and its rows say whose they are.
                                .filter(address -> address.account().isEmpty() || request.sees(address.account()))
                                .toList(),
                        status));
    }

    private static Response respond(Stream<MetricSnapshot> families, boolean gzip) {
        Response response = Response.of(200, PrometheusTextFormatWriter.CONTENT_TYPE, body -> {
            try (OutputStream out = gzip ? new GZIPOutputStream(body) : body) {
                families.forEach(family -> write(out, family));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
        return gzip ? response.header("Content-Encoding", "gzip") : response;
    }

    private static void write(OutputStream out, MetricSnapshot family) {
        try {
            PrometheusTextFormatWriter.create()
                    .write(out, MetricSnapshots.of(family), EscapingScheme.UNDERSCORE_ESCAPING);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
