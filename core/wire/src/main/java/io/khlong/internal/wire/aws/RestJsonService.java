package io.khlong.internal.wire.aws;

import io.khlong.internal.wire.rest.RestRoute;
import java.util.List;

/** An API whose operations are chosen by method and path, and whose bodies are JSON. */
public interface RestJsonService extends AwsService {
    /** Of all the API's operations, so that one that is not served can be refused by name. */
    List<RestRoute> restRoutes();

    /** Whether the path is that of an operation that is served, on a resource that can be here. */
    boolean servesPath(String path);

    /** A sentence that says what is served, for that refusal. */
    String scope();
}
