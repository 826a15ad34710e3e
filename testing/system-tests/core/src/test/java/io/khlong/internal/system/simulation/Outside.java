package io.khlong.internal.system.simulation;

import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.outbound.HttpReply;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;

/** What lies beyond the drivers. It outlives every crash. */
final class Outside {
    /** An outside subscriber, and the queue for what it cannot be given. */
    record Subscriber(Feed feed, Outlet deadLetters) {}

    /** A delivery stream's destination, and its backup bucket. A failed record must reach the error output instead. */
    record Destination(Outlet main, Outlet backup, Outlet errors, boolean givesUp) {}

    /** By endpoint. */
    final Map<String, Subscriber> subscribers = new HashMap<>();

    final Map<Address, Destination> destinations = new HashMap<>();

    /** By ARN. Each takes the records of an event. */
    final Map<String, Function<JsonNode, HttpReply>> functions = new HashMap<>();

    /** Out of ten calls. */
    int failures;
}
