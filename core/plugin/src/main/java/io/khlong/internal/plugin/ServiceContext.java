package io.khlong.internal.plugin;

import io.khlong.internal.outbound.Outbound;
import java.nio.file.Path;

/**
 * What every service may know of the server that it is in.
 *
 * @param inMemory whether the store is gone when the server stops
 * @param holdsRealData whether it is durable and has access keys, and so is no one's test
 * @param encrypted whether it has a key file for the store
 * @param clustered whether other nodes may share the store, and so take over any resource
 * @param embedded whether it runs inside a program that started it through the Java API
 * @param trial whether it only tries a config file on an empty store, and so must deliver nothing to the outside
 * @param baseUrl the public URL, or else the bound address: the start of a URL that is made outside any request
 */
public record ServiceContext(
        boolean enforceQuotas,
        boolean enforcePolicies,
        boolean inMemory,
        boolean holdsRealData,
        boolean encrypted,
        boolean clustered,
        boolean embedded,
        boolean trial,
        Path dataFolder,
        String baseUrl,
        Outbound outbound,
        ServiceOptions options) {}
