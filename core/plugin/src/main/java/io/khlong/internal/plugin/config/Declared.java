package io.khlong.internal.plugin.config;

import java.util.List;
import java.util.function.Consumer;

/** One resource in the config file. */
public interface Declared {
    /**
     * What brings the resource into line with the file. All resources of a kind take the first step before any takes the
     * second, so they can refer to each other and wait together.
     */
    List<Consumer<Applier>> steps();

    /** Sets what can destroy data, such as a retention period. It comes after every other step of every resource. */
    default void applyExpiry(Applier applier) {}
}
