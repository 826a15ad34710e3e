package io.khlong.internal.server;

import io.khlong.internal.server.tls.TlsOptions;
import io.khlong.internal.wire.aws.VirtualHosts;
import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The names that a server knows itself by. A page's owner can point any other name at one that is on loopback. */
final class HostNames {
    /** Nobody can register these, or those below them. */
    private static final List<String> LOCAL = List.of(
            "localhost",
            "*.localhost",
            "localhost.localdomain",
            "localhost.localstack.cloud",
            "*.localhost.localstack.cloud",
            "host.docker.internal",
            "host.containers.internal");

    private final List<String> names = new ArrayList<>();
    private final boolean onLoopback;
    private final VirtualHosts buckets;

    HostNames(ServerOptions options, boolean onLoopback) {
        this.onLoopback = onLoopback;
        names.addAll(LOCAL);
        names.add(options.host());
        names.addAll(options.security().allowedHosts());
        options.security().corsOrigins().stream()
                .filter(origin -> !origin.equals("*"))
                .forEach(origin -> addHostOf(URI.create(origin)));
        addHostOf(options.publicUrl());
        DatabaseOptions database = options.database();
        addHostOf(database == null ? null : database.advertiseUrl());
        TlsOptions tls = options.tls();
        names.addAll(tls == null ? List.of() : tls.names());
        names.replaceAll(VirtualHosts::bare);
        buckets = new VirtualHosts(
                names.stream().filter(name -> !name.startsWith("*")).distinct().toList());
    }

    VirtualHosts buckets() {
        return buckets;
    }

    /** Whether the Host header is a bucket's name in front of one of these. */
    boolean isOfBucket(String authority) {
        String host = VirtualHosts.bare(authority);
        return buckets.serverNames().stream().anyMatch(name -> host.endsWith("." + name));
    }

    private void addHostOf(@Nullable URI url) {
        if (url != null) {
            names.add(url.getRawAuthority());
        }
    }

    /** Takes a Host header. */
    boolean includes(String authority) {
        if (!onLoopback) {
            // Its clients come by whatever names their network has for it.
            return true;
        }
        String host = VirtualHosts.bare(authority);
        InetAddress address = NetUtil.createInetAddressFromIpAddressString(host);
        return (address != null && (address.isLoopbackAddress() || address.isAnyLocalAddress()))
                || names.stream()
                        .anyMatch(name -> name.startsWith("*") ? host.endsWith(name.substring(1)) : host.equals(name));
    }
}
