package io.khlong.internal.wire.aws;

import io.khlong.internal.wire.rest.RestCall;
import io.khlong.internal.wire.rest.RestRoute;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** An API in the REST-XML protocol, which is S3's. Its operations are told apart by method, path and query. */
public interface RestService extends AwsService {
    static AwsException malformedXml() {
        return ErrorCode.of("MalformedXML", 400)
                .because("The XML you provided was not well-formed or did not validate against our published schema");
    }

    /** Of every operation that AWS has, so that one which is not served is refused by name. */
    List<RestRoute> restRoutes();

    String xmlNamespace();

    /** The root element of an operation's output, which the model does not give. Null if it has no members in its body. */
    @Nullable
    String rootOf(String operation);

    /** Throws the service's error unless an XML or JSON body has the checksums that its request gives. */
    void checkDocument(RestCall call, byte[] document);

    /**
     * Adds the reply headers for a request that has an origin. It is also all that answers an OPTIONS request, which it
     * refuses by failing.
     */
    CompletableFuture<Void> allowOrigin(RestCall call);
}
