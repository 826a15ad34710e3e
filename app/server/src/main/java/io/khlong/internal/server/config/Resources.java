package io.khlong.internal.server.config;

import io.khlong.internal.plugin.config.ConfigNode;
import io.khlong.internal.plugin.config.ConfigScope;
import io.khlong.internal.plugin.config.ConfigSection;
import io.khlong.internal.plugin.config.DeclaredKind;
import io.khlong.internal.plugin.config.ForeignConfig;
import io.khlong.internal.server.plugins.Plugins;
import io.khlong.internal.wire.aws.Authenticator;
import io.khlong.internal.wire.aws.Caller;
import io.khlong.internal.wire.aws.Interceptor;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The resources that a config file declares. Reading them checks their form; the services check the rest. */
public final class Resources {
    private static final String ACCOUNTS = "accounts";

    public static final Resources NONE = new Resources();

    private final Set<String> arns = new HashSet<>();
    private final Map<DeclaredKind, List<Declaration>> byKind = new LinkedHashMap<>();
    private Authenticator withoutKeys = Authenticator.TRUSTING;
    private List<Interceptor> interceptors = List.of();

    private Resources() {}

    private static List<DeclaredKind> kinds() {
        return Plugins.ALL.stream()
                .flatMap(plugin -> plugin.declaredKinds().stream())
                .toList();
    }

    private static List<String> scopeKeys() {
        return Stream.concat(Stream.of("account", "region"), kinds().stream().map(DeclaredKind::key))
                .toList();
    }

    /** The keys that they take at the top of the file. */
    public static List<String> keys() {
        return Stream.concat(scopeKeys().stream(), Stream.of(ACCOUNTS)).toList();
    }

    /** Throws a {@link StartException} that names the place of any mistake. */
    public static Resources read(ConfigNode declarations) {
        Resources resources = new Resources();
        ConfigScope main = mainScopeOf(declarations);
        resources.add(main);
        for (ConfigNode other :
                main.section().get(ACCOUNTS).map(ConfigNode::items).orElse(List.of())) {
            resources.add(
                    ConfigScope.of(new ConfigSection(other, scopeKeys()), kinds(), main.account(), main.region()));
        }
        return resources;
    }

    private static ConfigScope mainScopeOf(ConfigNode declarations) {
        return ConfigScope.of(
                new ConfigSection(declarations, keys()), kinds(), Caller.DEFAULT_ACCOUNT, Caller.DEFAULT_REGION);
    }

    /** As {@link #read}, but every client of one service finds the resources, whatever its region and account. */
    public static Resources readForEveryClient(ConfigNode declarations, ForeignConfig format) {
        Resources resources = read(declarations);
        resources.interceptors = List.of(format.calls());
        ConfigScope home = mainScopeOf(declarations);
        resources.withoutKeys = (exchange, service, operation, parameters) -> {
            Caller claimed = Caller.claimedBy(exchange, parameters);
            // The console says which account and region it is showing.
            return service.model().signingName().equals(format.service())
                            && !exchange.path().equals(Authenticator.PAGE_PATH)
                    ? new Caller(home.account(), home.region(), claimed.signingName())
                    : claimed;
        };
        return resources;
    }

    /** Decides who calls are from, on a server that has no access keys. */
    public Authenticator withoutKeys() {
        return withoutKeys;
    }

    /** What adapts the calls of another server's clients, if the file is that server's. */
    public List<Interceptor> interceptors() {
        return interceptors;
    }

    private void add(ConfigScope scope) {
        for (DeclaredKind kind : scope.kinds()) {
            List<Declaration> all = byKind.computeIfAbsent(kind, unused -> new ArrayList<>());
            for (ConfigNode node : scope.declared(kind.key())) {
                if (!arns.add(scope.arnOf(kind.key(), node.key()))) {
                    throw node.mistake("the " + kind.noun() + " '" + node.key() + "' is declared twice");
                }
                all.add(new Declaration(kind, scope, node, kind.reader().apply(scope, node)));
            }
        }
    }

    /** By kind, so that each comes after whatever it can refer to. */
    public List<Declaration> declarations() {
        return byKind.values().stream().flatMap(List::stream).toList();
    }
}
