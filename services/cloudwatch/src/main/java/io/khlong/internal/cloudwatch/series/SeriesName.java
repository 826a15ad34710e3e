package io.khlong.internal.cloudwatch.series;

import io.khlong.internal.engine.codec.Decoder;
import io.khlong.internal.engine.codec.Encoder;
import java.util.Map;

/** What tells one series from another. */
public record SeriesName(
        String account, String region, String namespace, String metric, String unit, Map<String, String> dimensions) {
    private static final long SERIES_BYTES = 400;
    private static final long DIMENSION_BYTES = 100;

    /** It also stands for the series' lines in a scrape, so it counts more than the heap that the name takes. */
    long footprint() {
        long characters = (long) region.length() + namespace.length() + metric.length() + unit.length();
        for (Map.Entry<String, String> dimension : dimensions.entrySet()) {
            // A character of a name may have to be escaped.
            characters +=
                    3L * dimension.getKey().length() + dimension.getValue().length();
        }
        return SERIES_BYTES + DIMENSION_BYTES * dimensions.size() + 2 * characters;
    }

    void encode(Encoder out) {
        out.text(account).text(region).text(namespace).text(metric).text(unit).textMap(dimensions);
    }

    static SeriesName decode(Decoder in) {
        return new SeriesName(in.text(), in.text(), in.text(), in.text(), in.text(), in.textMap());
    }
}
