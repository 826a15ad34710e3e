package io.khlong.internal.wire.aws;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.khlong.internal.wire.http.Exchange;
import io.khlong.internal.wire.query.Parameters;
import io.khlong.internal.wire.shape.MalformedInputException;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Tells the calls that are meant for none of these services. */
public record ForeignCalls(List<AwsService> services) {
    private static final String INSPECTION_PREFIX = "/_aws/";

    public boolean includes(Exchange exchange) {
        if (exchange.isRest() || exchange.path().equals(Authenticator.PAGE_PATH)) {
            return false;
        }
        // By the target alone, since some calls are never signed, such as Cognito's to log in.
        String target = AwsRouter.targetOf(exchange);
        if (target != null) {
            return noModel(model -> model.targetPrefix() != null && target.startsWith(model.targetPrefix() + "."));
        }
        String signedFor = AwsRouter.signedServiceOf(exchange);
        if (AwsRouter.hasAction(exchange)) {
            // A script may sign a call of ours for a service of any name.
            String version = noModel(model -> model.signingName().equals(signedFor)) ? versionOf(exchange) : null;
            return version != null
                    && noModel(model ->
                            model.xmlNamespace() != null && model.apiVersion().equals(version));
        }
        String path = exchange.path();
        if (signedFor.isEmpty()) {
            return path.startsWith(INSPECTION_PREFIX)
                    && noModel(model -> path.startsWith(INSPECTION_PREFIX + model.signingName() + "/"));
        }
        // Of a REST API, such as Lambda's, only some paths are served.
        return services.stream()
                .filter(service -> service.model().signingName().equals(signedFor))
                .noneMatch(service -> !(service instanceof RestJsonService rest) || rest.servesPath(path));
    }

    /** Answers one of them with an error that its own SDK can read. */
    public static void refuse(Exchange exchange, AwsException error) {
        new ForeignProtocol(AwsRouter.signedServiceOf(exchange), exchange).refuse(error);
    }

    private boolean noModel(Predicate<ServiceModel> test) {
        return services.stream().map(AwsService::model).noneMatch(test);
    }

    private static @Nullable String versionOf(Exchange exchange) {
        Parameters parameters = new Parameters();
        try {
            parameters.addForm(exchange.query().getBytes(ISO_8859_1));
            parameters.addForm(exchange.body());
        } catch (MalformedInputException e) {
            return null;
        }
        return parameters.get("Version");
    }
}
