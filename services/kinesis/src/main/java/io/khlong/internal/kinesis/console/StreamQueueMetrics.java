package io.khlong.internal.kinesis.console;

import io.khlong.internal.kinesis.stream.StreamQueueCommands;
import io.khlong.internal.plugin.console.SeriesSource;
import io.khlong.internal.plugin.console.SeriesSource.Metric;
import java.util.List;

/** The metrics of a stream's queues. */
public final class StreamQueueMetrics {
    public static final SeriesSource<StreamQueueCommands.Report> SOURCE = new SeriesSource<>(
            StreamKind.INSTANCE.machineKind(),
            new StreamQueueCommands.GetReports(),
            (stream, queue) -> StreamKind.labelsOf(stream, "queue", queue.name()),
            List.of(
                    Metric.gauge(
                            "kinesis_queue_visible_records",
                            "Records that can be received.",
                            queue -> queue.totals().records().visible()),
                    Metric.gauge(
                            "kinesis_queue_in_flight_records",
                            "Records that have been received, and are hidden.",
                            queue -> queue.totals().records().inFlight()),
                    Metric.counter(
                            "kinesis_queue_received_records",
                            "Records received.",
                            queue -> queue.totals().records().received()),
                    Metric.counter(
                            "kinesis_queue_acknowledged_records",
                            "Records acknowledged.",
                            queue -> queue.totals().records().acknowledged()),
                    Metric.counter(
                            "kinesis_queue_empty_receives",
                            "Receives that found no records.",
                            queue -> queue.totals().records().emptyReceives()),
                    Metric.gauge(
                            "kinesis_queue_visible_dead_letters",
                            "Dead letters that can be received.",
                            queue -> queue.totals().deadLetters().visible()),
                    Metric.gauge(
                            "kinesis_queue_in_flight_dead_letters",
                            "Dead letters that have been received, and are hidden.",
                            queue -> queue.totals().deadLetters().inFlight()),
                    Metric.counter(
                            "kinesis_queue_received_dead_letters",
                            "Dead letters received.",
                            queue -> queue.totals().deadLetters().received()),
                    Metric.counter(
                            "kinesis_queue_acknowledged_dead_letters",
                            "Dead letters acknowledged.",
                            queue -> queue.totals().deadLetters().acknowledged()),
                    Metric.counter(
                            "kinesis_queue_empty_dead_letter_receives",
                            "Receives that found no dead letters.",
                            queue -> queue.totals().deadLetters().emptyReceives()),
                    Metric.counter(
                            "kinesis_queue_dead_lettered_records",
                            "Records that became dead letters.",
                            queue -> queue.totals().deadLettered()),
                    Metric.counter(
                            "kinesis_queue_restored_dead_letters",
                            "Dead letters restored.",
                            queue -> queue.totals().restored()),
                    Metric.counter(
                            "kinesis_queue_expired_records",
                            "Records and dead letters that the stream's retention removed unacknowledged.",
                            queue -> queue.totals().expired())));

    private StreamQueueMetrics() {}
}
