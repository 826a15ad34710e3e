package io.khlong.internal.plugin;

import io.khlong.internal.plugin.config.DeclaredKind;
import io.khlong.internal.plugin.config.ForeignConfig;
import io.khlong.internal.plugin.console.ResourceKind;
import io.khlong.internal.plugin.console.SeriesSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A service, as the server knows it before one is running. The server lists these in one place and knows nothing else
 * of a service. A method is called only when its answer is needed, so that a start loads little.
 */
public interface ServicePlugin {
    /** Its signing name, such as {@code sqs}. */
    String name();

    /** Makes the service for one server, or throws a {@link StartException}. */
    ServiceModule create(ServiceContext context);

    /** A new holder of its flags. Each flag is also a variable and a key of the config file. */
    default Optional<ServiceFlags> flags() {
        return Optional.empty();
    }

    /** The switches on which the nodes of a cluster must agree, by the name of their flag. */
    default Map<String, Boolean> sharedSwitches(ServiceOptions options) {
        return Map.of();
    }

    /** What it writes outside the store, and so without the store's encryption. */
    default Optional<String> unencryptedOutput(ServiceOptions options, boolean clustered) {
        return Optional.empty();
    }

    /** The kinds of resource that the config file can declare. */
    default List<DeclaredKind> declaredKinds() {
        return List.of();
    }

    /** Another server's config file, which it can read in place of Khlong's own. */
    default Optional<ForeignConfig> foreignConfig() {
        return Optional.empty();
    }

    /** The kinds of resource that the console and the metrics show. */
    default List<ResourceKind<?>> resourceKinds() {
        return List.of();
    }

    /** New picocli commands that work on a running server, each a {@code CommandGroup}. */
    default List<Object> commands() {
        return List.of();
    }

    /** Its metrics that are not of a whole resource. */
    default List<SeriesSource<?>> seriesSources() {
        return List.of();
    }
}
