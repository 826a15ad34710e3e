package io.khlong.internal.kinesis.console;

import io.khlong.internal.kinesis.stream.ShardLag;
import io.khlong.internal.plugin.console.SeriesSource;
import java.util.List;

/** The metrics of a stream's registered consumers. */
public final class ConsumerMetrics {
    public static final SeriesSource<ShardLag.OfConsumer> SOURCE = new SeriesSource<>(
            StreamKind.INSTANCE.machineKind(),
            new ShardLag.SumByConsumer(),
            (stream, consumer) -> StreamKind.labelsOf(stream, "consumer", consumer.name()),
            List.of(SeriesSource.Metric.gauge(
                    "kinesis_consumer_lag_records",
                    "Records that it has yet to read. All count in a shard where it has not been seen.",
                    ShardLag.OfConsumer::records)));

    private ConsumerMetrics() {}
}
