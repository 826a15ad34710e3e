package io.khlong.internal.plugin.console;

import io.khlong.internal.engine.machine.Command;
import java.util.Optional;

/**
 * A metric of an account and region, which one machine of a kind holds. It counts what has gone wrong, so any value but zero needs attention.
 *
 * @param metric its name in Prometheus, after the service's prefix
 */
public record ScopeGauge(String metric, String help, String machineKind, Command<?, Optional<Long>> value) {}
