package io.khlong.internal.tables.settings;

import io.khlong.internal.engine.codec.Decoder;
import io.khlong.internal.engine.codec.Encoder;
import java.util.List;
import java.util.function.Supplier;

/** The capacity that a table or an index has asked for. It is stored and read back, and limits nothing. */
public record Throughput(Rates provisioned, Rates onDemandLimit, Rates warm) {
    public static final Throughput NONE = new Throughput(Rates.NONE, Rates.NONE, Rates.NONE);

    /** Units each second. Zero means not set. */
    public record Rates(long read, long write) {
        public static final Rates NONE = new Rates(0, 0);

        public boolean isSet() {
            return !equals(NONE);
        }

        /** These rates, with the others' in place of any that is not set. */
        public Rates or(Rates others) {
            return new Rates(read != 0 ? read : others.read, write != 0 ? write : others.write);
        }
    }

    /** Takes what the change sets, and drops what has no meaning in the billing mode. */
    Throughput changedBy(Throughput change, boolean onDemand) {
        return new Throughput(
                onDemand ? Rates.NONE : change.provisioned.or(provisioned),
                onDemand ? change.onDemandLimit.or(onDemandLimit) : Rates.NONE,
                change.warm.or(warm));
    }

    void encode(Encoder out) {
        List.of(provisioned, onDemandLimit, warm)
                .forEach(rates -> out.number(rates.read).number(rates.write));
    }

    static Throughput decode(Decoder in) {
        Supplier<Rates> next = () -> new Rates(in.number(), in.number());
        return new Throughput(next.get(), next.get(), next.get());
    }
}
