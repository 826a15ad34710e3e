package io.khlong.internal.plugin.console;

import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Command;
import io.khlong.internal.engine.store.Key;
import io.khlong.internal.engine.store.Keyspace;
import io.khlong.internal.kit.NameIndex;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * What the console and the metrics know of one kind of resource.
 *
 * @param <S> its machine's status
 */
public interface ResourceKind<S> {
    /** As in the console's URLs. The page loads {@code NAME/kind.js}, which the service's jar adds to the console's files. */
    String name();

    /** The start of its metrics' names. */
    String service();

    /** The label that holds a resource's name in its metrics. */
    String label();

    Address address(String account, String region, String name);

    String arn(Address address);

    NameIndex index(String account, String region);

    /** A status that has {@link #links} only if they are asked for. */
    Command<?, Optional<S>> status(boolean withLinks);

    List<Measure<S>> measures();

    List<ResourceLink> links(Address address, S status);

    /** How many of its links the status has no room for. */
    default int linksLeftOut(S status) {
        return 0;
    }

    /** A status with room for this many more links, of which it has only those that mention the text. */
    default Command<?, Optional<S>> statusWithMoreLinks(int more, String text) {
        return status(true);
    }

    /** What the {@linkplain ResourceLink#giverOf numbers that it gives} start with, which tells them from others'. */
    default @Nullable String numberPrefix(S status) {
        return null;
    }

    /** Answers one of the page's questions about a resource. The empty name asks for its summary. */
    CompletableFuture<? extends Record> view(String name, ViewRequest request);

    /** The other machines that make an account and region worth showing, even with no resource in it. */
    default List<String> relatedMachineKinds() {
        return List.of();
    }

    default List<ScopeGauge> scopeGauges() {
        return List.of();
    }

    default List<ResourceParts<S>> parts() {
        return List.of();
    }

    /** What people know it by, if its name is generated. */
    default @Nullable String title(S status) {
        return null;
    }

    /** What is going wrong with it now, if anything. */
    default @Nullable String trouble(S status) {
        return null;
    }

    default Map<String, Long> failuresByReason(S status) {
        return Map.of();
    }

    /** The account and region under which it is shown, for a kind whose addresses have neither. */
    default Address homeOf(Address address, S status) {
        return address;
    }

    /** A space with a row under the account and region of each resource. */
    default Key homes() {
        return Keyspace.ROOTS.text(machineKind());
    }

    default String machineKind() {
        return address("", "", "").kind();
    }
}
