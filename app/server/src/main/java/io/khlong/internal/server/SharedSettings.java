package io.khlong.internal.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.khlong.internal.cluster.NodeIdentity;
import io.khlong.internal.cluster.NodeProtocol;
import io.khlong.internal.kit.Digests;
import io.khlong.internal.kit.Hmac;
import io.khlong.internal.kit.JsonDocuments;
import io.khlong.internal.kit.auth.AccessKey;
import io.khlong.internal.kit.policy.Policy;
import io.khlong.internal.plugin.ServicePlugin;
import io.khlong.internal.plugin.config.StartException;
import io.khlong.internal.server.plugins.Plugins;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The settings on which the nodes of a cluster must agree, since each serves calls for all and takes over the others' data. */
final class SharedSettings implements NodeIdentity.Settings {
    private static final String ENCRYPTION = "encryption-key-file";
    private static final String KEYS = "access-keys";
    private static final String KEY_POLICY = "key-policy";
    private static final String ENFORCE_POLICIES = "enforce-policies";
    private static final String ENFORCE_QUOTAS = "enforce-quotas";

    private static final String PROTOCOL = "protocol";
    private static final String OPERATOR = "operator";
    private static final String CHANGING = "rolling-change";

    /**
     * The settings that --rolling-change can let differ. The encryption key is not one, since nodes must read each
     * other's data.
     */
    private final List<String> changeable =
            new ArrayList<>(List.of(KEYS, KEY_POLICY, ENFORCE_POLICIES, ENFORCE_QUOTAS));

    private final ObjectNode own = JsonDocuments.newObject();
    private final byte[] clusterSecret;

    /** Secrets are compared by short digests, which show that two differ without revealing either. */
    SharedSettings(ServerOptions options, Set<String> changing, byte[] clusterSecret) {
        this.clusterSecret = clusterSecret;
        Path keyFile = options.encryptionKeyFile();
        (keyFile == null ? List.<String>of() : StoreEncryption.read(keyFile).names())
                .forEach(own.putArray(ENCRYPTION)::add);
        putKeys(options.security().keys());
        own.put(PROTOCOL, NodeProtocol.VERSION)
                .put(ENFORCE_POLICIES, options.security().enforcePolicies())
                .put(ENFORCE_QUOTAS, options.enforceQuotas());
        for (ServicePlugin plugin : Plugins.ALL) {
            plugin.sharedSwitches(options.services()).forEach((name, on) -> {
                own.put(name, on);
                changeable.add(name);
            });
        }
        for (String name : changing) {
            if (!changeable.contains(name)) {
                throw new StartException(
                        "--" + CHANGING + " takes " + String.join(", ", changeable) + ", and not " + name);
            }
        }
        changing.forEach(own.putArray(CHANGING)::add);
    }

    private SharedSettings(SharedSettings earlier, List<AccessKey> keys) {
        clusterSecret = earlier.clusterSecret;
        changeable.clear();
        changeable.addAll(earlier.changeable);
        own.setAll(earlier.own);
        putKeys(keys);
    }

    SharedSettings withKeys(List<AccessKey> keys) {
        return new SharedSettings(this, keys);
    }

    private void putKeys(List<AccessKey> keys) {
        ObjectNode secrets = own.putObject(KEYS);
        ObjectNode policies = own.putObject(KEY_POLICY);
        for (AccessKey key : keys) {
            Policy policy = key.policy();
            secrets.put(key.id(), digest(key.account() + key.secret()));
            policies.put(key.id(), policy == null ? "" : digest(policy.text()));
        }
        own.put(OPERATOR, keys.isEmpty() ? "" : keys.get(0).account());
    }

    private String digest(String text) {
        return Digests.hex(Hmac.sha256(clusterSecret, text.getBytes(UTF_8))).substring(0, 8);
    }

    @Override
    public String encode() {
        return JsonDocuments.write(own);
    }

    @Override
    public @Nullable String conflictWith(String encoded) {
        JsonNode theirs = requireNonNull(JsonDocuments.parseObject(encoded));
        if (!own.path(PROTOCOL).equals(theirs.path(PROTOCOL))) {
            return "the release differs, in a way that nodes cannot bridge. Stop every node before you start one of another release";
        }
        if (!opens(own, theirs) || !opens(theirs, own)) {
            return "--" + ENCRYPTION
                    + " differs, so one could not read what the other writes. To start using a new key,"
                    + " first give it to every node as the second line";
        }
        for (String name : changeable) {
            String difference = differenceIn(name, theirs);
            if (difference != null
                    && !texts(own.path(CHANGING)).contains(name)
                    && !texts(theirs.path(CHANGING)).contains(name)) {
                return "--" + name + " differs: " + difference + ". To change it one node at a time, add --" + CHANGING
                        + " " + name;
            }
        }
        return null;
    }

    private static boolean opens(JsonNode reader, JsonNode writer) {
        List<String> known = texts(reader.path(ENCRYPTION));
        List<String> written = texts(writer.path(ENCRYPTION));
        return written.isEmpty() ? known.isEmpty() : known.contains(written.get(0));
    }

    private @Nullable String differenceIn(String name, JsonNode theirs) {
        JsonNode here = own.path(name);
        JsonNode there = theirs.path(name);
        if (here.isBoolean() ? !here.equals(there) : name.equals(KEYS) && here.isEmpty() != there.isEmpty()) {
            return "only one of the two has it";
        }
        for (String id : here.propertyNames()) {
            if (there.has(id) && !there.get(id).equals(here.get(id))) {
                return "the two give the key " + id + " another "
                        + (name.equals(KEYS) ? "secret or account" : "policy");
            }
        }
        if (!name.equals(KEYS)) {
            return null;
        }
        // A rotation adds a key to each node in turn, and later removes one.
        if (!here.propertyNames().containsAll(there.propertyNames())
                && !there.propertyNames().containsAll(here.propertyNames())) {
            return "each has a key that the other lacks";
        }
        return own.path(OPERATOR).equals(theirs.path(OPERATOR))
                ? null
                : "their first keys belong to different accounts";
    }

    private static List<String> texts(JsonNode list) {
        return list.valueStream().map(JsonNode::asString).toList();
    }
}
