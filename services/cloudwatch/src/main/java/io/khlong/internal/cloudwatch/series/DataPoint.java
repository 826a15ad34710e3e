package io.khlong.internal.cloudwatch.series;

import io.khlong.internal.engine.codec.Decoder;
import io.khlong.internal.engine.codec.Encoder;

/**
 * One report of a series. A single value is a set of one sample.
 *
 * @param time epoch milliseconds
 */
public record DataPoint(SeriesName name, long time, double samples, double sum, double minimum, double maximum) {
    DataPoint noLaterThan(long now) {
        return time <= now ? this : new DataPoint(name, now, samples, sum, minimum, maximum);
    }

    void encode(Encoder out) {
        name.encode(out);
        out.number(time);
        for (double statistic : new double[] {samples, sum, minimum, maximum}) {
            out.fixed(Double.doubleToLongBits(statistic));
        }
    }

    static DataPoint decode(Decoder in) {
        return new DataPoint(
                SeriesName.decode(in), in.number(), statistic(in), statistic(in), statistic(in), statistic(in));
    }

    private static double statistic(Decoder in) {
        return Double.longBitsToDouble(in.fixed());
    }
}
