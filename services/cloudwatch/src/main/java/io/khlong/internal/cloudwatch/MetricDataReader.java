package io.khlong.internal.cloudwatch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.khlong.internal.cloudwatch.model.CloudwatchErrors;
import io.khlong.internal.cloudwatch.model.Dimension;
import io.khlong.internal.cloudwatch.model.EntityMetricData;
import io.khlong.internal.cloudwatch.model.MetricDatum;
import io.khlong.internal.cloudwatch.model.PutMetricDataInput;
import io.khlong.internal.cloudwatch.model.StatisticSet;
import io.khlong.internal.cloudwatch.series.DataPoint;
import io.khlong.internal.cloudwatch.series.SeriesName;
import io.khlong.internal.wire.aws.AwsException;
import io.khlong.internal.wire.aws.Caller;
import io.khlong.internal.wire.text.Excerpt;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks a PutMetricData call, and turns it into points. One fault refuses all of it, as on AWS. */
record MetricDataReader(Caller caller, String namespace, long now) {
    private static final int MAX_DATA = 1_000;
    private static final int MAX_VALUES = 150;
    private static final double MAX_MAGNITUDE = 0x1p360;

    /** An entity only links metrics to other telemetry inside AWS, so its data is read like any other. */
    List<DataPoint> read(PutMetricDataInput input) {
        List<DataPoint> points = new ArrayList<>();
        add(points, input.metricData(), "MetricData");
        List<EntityMetricData> entities = requireNonNullElse(input.entityMetricData(), List.of());
        for (int i = 0; i < entities.size(); i++) {
            add(points, entities.get(i).metricData(), "EntityMetricData.member." + (i + 1) + ".MetricData");
        }
        if (points.isEmpty()) {
            throw CloudwatchErrors.MISSING_REQUIRED_PARAMETER.because("The parameter MetricData is required.");
        }
        return points;
    }

    private void add(List<DataPoint> points, @Nullable List<MetricDatum> data, String path) {
        for (int i = 0; data != null && i < data.size(); i++) {
            if (points.size() == MAX_DATA) {
                throw invalid("The collection MetricData must not have a size greater than " + MAX_DATA + ".");
            }
            points.add(pointOf(data.get(i), path + ".member." + (i + 1)));
        }
    }

    private DataPoint pointOf(MetricDatum datum, String path) {
        Integer resolution = datum.storageResolution();
        if (resolution != null && resolution != 1 && resolution != 60) {
            throw invalid("The parameter " + path + ".StorageResolution must be 1 or 60.");
        }
        StatisticSet set = statisticsOf(datum, path);
        SeriesName name = new SeriesName(
                caller.account(),
                caller.region(),
                asStored(namespace),
                asStored(datum.metricName()),
                requireNonNullElse(datum.unit(), "None"),
                dimensionsOf(datum, path));
        return new DataPoint(
                name,
                datum.timestamp() == null ? now : datum.timestamp().toEpochMilli(),
                set.sampleCount(),
                set.sum(),
                set.minimum(),
                set.maximum());
    }

    private static Map<String, String> dimensionsOf(MetricDatum datum, String path) {
        Map<String, String> dimensions = new HashMap<>();
        for (Dimension dimension : requireNonNullElse(datum.dimensions(), List.<Dimension>of())) {
            if (dimensions.put(asStored(dimension.name()), asStored(dimension.value())) != null) {
                throw invalid(
                        "The parameter " + path + ".Dimensions names " + Excerpt.of(dimension.name()) + " twice.");
            }
        }
        return Map.copyOf(dimensions);
    }

    private static StatisticSet statisticsOf(MetricDatum datum, String path) {
        // Some SDKs send a list that was never set as an empty one.
        List<Double> values = requireNonNullElse(datum.values(), List.of());
        List<Double> counts = requireNonNullElse(datum.counts(), List.of());
        Double value = datum.value();
        StatisticSet set = datum.statisticValues();
        if ((value == null ? 0 : 1) + (set == null ? 0 : 1) + (values.isEmpty() ? 0 : 1) != 1) {
            throw CloudwatchErrors.INVALID_PARAMETER_COMBINATION.because(
                    "The parameter " + path + " needs exactly one of Value, Values and StatisticValues.");
        }
        if (!counts.isEmpty() && counts.size() != values.size()) {
            throw invalid("The parameters " + path + ".Values and " + path + ".Counts must be of the same size.");
        }
        if (set != null) {
            Stream.of(set.sum(), set.minimum(), set.maximum())
                    .forEach(each -> check(each, -MAX_MAGNITUDE, path, "StatisticValues"));
            check(set.sampleCount(), 0, path, "StatisticValues.SampleCount");
            return set;
        }
        return value == null ? summed(values, counts, path, "Values") : summed(List.of(value), counts, path, "Value");
    }

    private static StatisticSet summed(List<Double> values, List<Double> counts, String path, String member) {
        if (values.size() > MAX_VALUES) {
            throw invalid("The collection " + path + ".Values must not have a size greater than " + MAX_VALUES + ".");
        }
        double samples = 0;
        double sum = 0;
        double minimum = Double.POSITIVE_INFINITY;
        double maximum = Double.NEGATIVE_INFINITY;
        for (int i = 0; i < values.size(); i++) {
            double value = check(values.get(i), -MAX_MAGNITUDE, path, member);
            double count = counts.isEmpty() ? 1 : check(counts.get(i), 0, path, "Counts");
            if (count > 0) {
                samples += count;
                sum += count * value;
                minimum = Math.min(minimum, value);
                maximum = Math.max(maximum, value);
            }
        }
        return new StatisticSet(samples, sum, minimum, maximum);
    }

    private static double check(double number, double least, String path, String member) {
        if (!(number >= least && number <= MAX_MAGNITUDE)) {
            throw invalid("The value " + number + " for parameter " + path + "." + member + " is invalid.");
        }
        return number;
    }

    /** Texts that differ only in broken surrogates are the same in the store and in a scrape, and so must be one series. */
    private static String asStored(String text) {
        return new String(text.getBytes(UTF_8), UTF_8);
    }

    private static AwsException invalid(String message) {
        return CloudwatchErrors.INVALID_PARAMETER_VALUE.because(message);
    }
}
