package io.khlong.internal.console.metrics;

import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.plugin.console.SeriesSource;
import io.khlong.internal.plugin.console.StatusCollector;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The metrics of one {@link SeriesSource}. */
final class SeriesFamilies<S> {
    private record Row<S>(Labels labels, S values) {}

    private final SeriesSource<S> source;
    private final List<Row<S>> rows;

    SeriesFamilies(
            SeriesSource<S> source, List<StatusCollector.Entry<List<S>>> entries, Predicate<String> seesAccount) {
        this.source = source;
        this.rows = entries.stream()
                .flatMap(entry ->
                        entry.status().stream().map(row -> new Row<>(labelsOf(source, entry.address(), row), row)))
                .filter(row -> !row.labels().contains(SeriesSource.ACCOUNT)
                        || seesAccount.test(row.labels().get(SeriesSource.ACCOUNT)))
                // Once, so that each family finds its points in order.
                .sorted(Comparator.comparing(Row::labels))
                .toList();
    }

    Stream<MetricSnapshot> all() {
        return source.metrics().stream().map(this::familyOf);
    }

    private MetricSnapshot familyOf(SeriesSource.Metric<S> metric) {
        Family family = new Family(metric.name(), metric.help());
        for (Row<S> row : rows) {
            Number value = metric.value().apply(row.values());
            if (value != null) {
                family.add(row.labels(), value.doubleValue());
            }
        }
        return metric.counter() ? family.asCounter() : family.asGauge();
    }

    private static <S> Labels labelsOf(SeriesSource<S> source, Address address, S row) {
        Labels.Builder labels = Labels.builder();
        source.labels().apply(address, row).forEach(labels::label);
        return labels.build();
    }
}
