package io.khlong.internal.plugin.console;

import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Command;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Metrics of which one machine has any number of series, such as one for each queue of a stream.
 *
 * @param <S> one row of the machine's reply
 * @param labels a row's labels, which no other may have. With an {@link #ACCOUNT}, only those who see that account get the row
 */
public record SeriesSource<S>(
        String machineKind,
        Command<?, Optional<List<S>>> rows,
        BiFunction<Address, S, Map<String, String>> labels,
        List<Metric<S>> metrics) {
    public static final String ACCOUNT = "account";

    /**
     * One number of each row.
     *
     * @param name after {@code khlong_} and before any {@code _total}
     * @param value null if the row has none
     */
    public record Metric<S>(String name, boolean counter, String help, Function<S, @Nullable Number> value) {
        public static <S> Metric<S> counter(String name, String help, Function<S, @Nullable Number> value) {
            return new Metric<>(name, true, help, value);
        }

        public static <S> Metric<S> gauge(String name, String help, Function<S, @Nullable Number> value) {
            return new Metric<>(name, false, help, value);
        }
    }
}
