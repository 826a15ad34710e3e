package io.khlong.internal.plugin.console;

import io.khlong.internal.engine.runtime.Engine;
import io.khlong.internal.engine.store.Key;
import io.khlong.internal.engine.store.Keyspace;
import io.khlong.internal.engine.store.Scan;
import io.khlong.internal.engine.store.StoreReader;
import io.khlong.internal.kit.admin.AdminRequest;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The accounts and regions that have resources, as far as a caller may see them, and the caller's key. */
public record Scopes(String account, @Nullable String key, List<Scope> scopes) {
    private static final int MAX_SCOPES = 1_000;

    public record Scope(String account, String region) {}

    public static CompletableFuture<Scopes> of(Engine engine, List<ResourceKind<?>> kinds, AdminRequest request) {
        String own = request.account();
        boolean open = request.seesAllAccounts();
        return engine.read(store -> {
            Set<Scope> scopes =
                    new TreeSet<>(Comparator.comparing(Scope::account).thenComparing(Scope::region));
            kinds.stream()
                    .flatMap(kind -> Stream.concat(
                            Stream.of(kind.homes()),
                            kind.relatedMachineKinds().stream().map(Keyspace.ROOTS::text)))
                    .forEach(homes -> collect(store, homes, open ? homes : homes.text(own), scopes));
            return new Scopes(own, request.keyId(), List.copyOf(scopes));
        });
    }

    /** Reads one row of each scope, and jumps over the rest. */
    private static void collect(StoreReader store, Key homes, Key space, Set<Scope> scopes) {
        for (Key from = space; scopes.size() < MAX_SCOPES; ) {
            List<Scan.Row> rows =
                    store.scan(from, space.prefixEnd(), 1, Long.MAX_VALUE).rows();
            if (rows.isEmpty()) {
                return;
            }
            Key.Parts first = rows.get(0).key().partsAfter(homes);
            Scope scope = new Scope(first.text(), first.text());
            scopes.add(scope);
            from = homes.text(scope.account()).text(scope.region()).prefixEnd();
        }
    }
}
