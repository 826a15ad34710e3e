package io.khlong.internal.cloudwatch;

import io.khlong.internal.cloudwatch.series.DataPoint;
import io.khlong.internal.cloudwatch.series.SeriesMachine;
import io.khlong.internal.cloudwatch.series.SeriesName;
import io.khlong.internal.plugin.console.SeriesSource;
import io.khlong.internal.plugin.console.SeriesSource.Metric;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Clients' series in Prometheus. Their texts are only ever the values of labels, or escaped into a label's name. */
final class CloudWatchMetrics {
    /** What a label's name cannot hold, and what could be taken for an escape. */
    private static final Pattern ESCAPED = Pattern.compile("\\W|_(?=x)");

    static final List<SeriesSource<?>> SOURCES = List.of(
            new SeriesSource<>(
                    SeriesMachine.ADDRESS.kind(),
                    new SeriesMachine.GetPoints(),
                    (machine, point) -> labelsOf(point.name()),
                    List.of(
                            ofSamples(
                                    "value",
                                    "The latest value that a client put, or the average of its latest set.",
                                    point -> point.sum() / point.samples()),
                            ofSamples("minimum", "The least value in a client's latest set.", DataPoint::minimum),
                            ofSamples("maximum", "The greatest value in a client's latest set.", DataPoint::maximum),
                            Metric.gauge("cloudwatch_sum", "The sum of a client's latest set.", DataPoint::sum),
                            Metric.gauge(
                                    "cloudwatch_samples",
                                    "The number of values in a client's latest set.",
                                    DataPoint::samples))),
            new SeriesSource<>(
                    SeriesMachine.ADDRESS.kind(),
                    new SeriesMachine.GetTotals(),
                    (machine, totals) -> Map.of(),
                    List.of(
                            Metric.gauge(
                                    "cloudwatch_series",
                                    "Series that are kept, of all accounts.",
                                    SeriesMachine.Totals::series),
                            Metric.counter(
                                    "cloudwatch_dropped_points",
                                    "Points of new series for which there was no room.",
                                    SeriesMachine.Totals::droppedPoints),
                            Metric.counter(
                                    "cloudwatch_displaced_series",
                                    "Series removed to make room for an account that had less.",
                                    SeriesMachine.Totals::displacedSeries),
                            Metric.counter(
                                    "cloudwatch_expired_series",
                                    "Series removed because nobody had reported them for three hours.",
                                    SeriesMachine.Totals::expiredSeries))));

    private CloudWatchMetrics() {}

    private static Metric<DataPoint> ofSamples(String name, String help, ToDoubleFunction<DataPoint> value) {
        return Metric.gauge(
                "cloudwatch_" + name, help, point -> point.samples() > 0 ? value.applyAsDouble(point) : null);
    }

    private static Map<String, String> labelsOf(SeriesName name) {
        Map<String, String> labels = new HashMap<>(Map.of(
                SeriesSource.ACCOUNT,
                name.account(),
                "region",
                name.region(),
                "namespace",
                name.namespace(),
                "metric",
                name.metric(),
                "unit",
                name.unit()));
        name.dimensions().forEach((dimension, value) -> labels.put("dimension_" + escaped(dimension), value));
        return labels;
    }

    /** No two names have the same escaped form, since Prometheus refuses a scrape that has a series twice. */
    private static String escaped(String name) {
        return ESCAPED.matcher(name)
                .replaceAll(found ->
                        found.group().chars().mapToObj("_x%04x"::formatted).collect(Collectors.joining()));
    }
}
