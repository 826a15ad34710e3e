package io.khlong.internal.wire.aws;

import org.jspecify.annotations.Nullable;

/** A service, and its routes once they are needed. */
final class Endpoint {
    final AwsService service;
    final ServiceModel model;
    private volatile @Nullable Routes routes;

    Endpoint(AwsService service) {
        this.service = service;
        this.model = service.model();
    }

    Routes.@Nullable Route<?, ?> route(String operation) {
        Routes known = routes;
        return (known == null ? register() : known).find(operation);
    }

    private synchronized Routes register() {
        Routes known = routes;
        if (known == null) {
            known = new Routes();
            service.register(known);
            routes = known;
        }
        return known;
    }
}
