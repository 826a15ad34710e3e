package io.khlong.internal.wire.rest;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds the operation that a REST request calls. */
public final class RestRoutes {
    private final Map<String, List<RestRoute>> byMethod;

    /** The parameters that select an operation. */
    private final Set<String> selectors;

    public RestRoutes(List<RestRoute> routes) {
        // A route comes before those that ask less of a request, which would match it too.
        byMethod = routes.stream()
                .sorted(Comparator.comparingInt((RestRoute route) ->
                                2 * route.query().size() + route.headers().size())
                        .reversed())
                .collect(Collectors.groupingBy(RestRoute::method));
        selectors = routes.stream().flatMap(route -> route.query().stream()).collect(Collectors.toSet());
    }

    /** Null if none matches. Otherwise the call now knows its labels. */
    public @Nullable RestRoute find(RestCall call) {
        for (RestRoute route : byMethod.getOrDefault(call.exchange().method(), List.of())) {
            Map<String, String> labels = hasAll(call, route) ? route.labelsIn(call.path()) : null;
            if (labels != null) {
                call.setLabels(labels);
                return selectsAnother(call, route) ? null : route;
            }
        }
        return null;
    }

    /** A DELETE of a setting that has no such operation must not be taken for a DELETE of its bucket. */
    private boolean selectsAnother(RestCall call, RestRoute route) {
        boolean reads = route.method().equals("GET") || route.method().equals("HEAD");
        for (String name : call.parameterNames()) {
            boolean alsoAnInput = name.equals("id") || (reads && name.equals("partNumber"));
            if (selectors.contains(name) && !route.query().contains(name) && !alsoAnInput) {
                return true;
            }
        }
        return false;
    }

    private static boolean hasAll(RestCall call, RestRoute route) {
        for (String name : route.query()) {
            if (call.parameter(name) == null) {
                return false;
            }
        }
        return route.headers().isEmpty() || route.headers().stream().allMatch(name -> call.header(name) != null);
    }
}
