package io.khlong.internal.wire.aws;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;

import io.khlong.internal.wire.http.Exchange;
import io.khlong.internal.wire.query.Parameters;
import io.khlong.internal.wire.shape.MalformedInputException;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** Tells the calls that are meant for none of these services. */
public record ForeignCalls(List<AwsService> services) {
    private static final Set<String> LINKS_IN_MESSAGES = Set.of("ConfirmSubscription", "Unsubscribe");
    private static final String INSPECTION_PREFIX = "/_aws/";

    public boolean includes(Exchange exchange) {
        // A link is let in from any page, so it must not reach a server that may read it as another call.
        if (exchange.isRest() || exchange.path().equals(Authenticator.PAGE_PATH) || isLinkInMessage(exchange)) {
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
            return noModel(model -> model.signingName().equals(signedFor)) && isForeignQuery(exchange);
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

    private boolean isForeignQuery(Exchange exchange) {
        String version = parameter("Version", exchange);
        return !version.isEmpty()
                && services.stream().noneMatch(service -> service.ownsPath(exchange.path()))
                && noModel(model ->
                        model.xmlNamespace() != null && model.apiVersion().equals(version));
    }

    /** Whether it is a GET of a SubscribeURL or an UnsubscribeURL, and nothing else. */
    public static boolean isLinkInMessage(Exchange exchange) {
        return isBareGet(exchange) && LINKS_IN_MESSAGES.contains(parameter("Action", exchange));
    }

    public static boolean isPresignedLink(Exchange exchange) {
        return isBareGet(exchange) && !parameter("X-Amz-Signature", exchange).isEmpty();
    }

    private static boolean isBareGet(Exchange exchange) {
        return exchange.method().equals("GET")
                && exchange.body().length == 0
                && exchange.header(AwsRouter.TARGET) == null;
    }

    /** Empty if it is missing, or the request cannot be read. */
    private static String parameter(String name, Exchange exchange) {
        Parameters parameters = new Parameters();
        try {
            parameters.addForm(exchange.query().getBytes(ISO_8859_1));
            parameters.addForm(exchange.body());
        } catch (MalformedInputException e) {
            return "";
        }
        return requireNonNullElse(parameters.get(name), "");
    }
}
