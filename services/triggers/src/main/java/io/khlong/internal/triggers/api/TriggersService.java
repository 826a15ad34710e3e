package io.khlong.internal.triggers.api;

import io.khlong.internal.engine.machine.Rejection;
import io.khlong.internal.engine.runtime.Engine;
import io.khlong.internal.kit.EngineErrors;
import io.khlong.internal.kit.auth.AccessRules;
import io.khlong.internal.kit.auth.GuardedService;
import io.khlong.internal.kit.token.Listings;
import io.khlong.internal.kit.token.TokenSeal;
import io.khlong.internal.triggers.model.TriggersErrors;
import io.khlong.internal.triggers.model.TriggersModel;
import io.khlong.internal.triggers.model.TriggersRoutes;
import io.khlong.internal.triggers.settings.TriggerError;
import io.khlong.internal.wire.aws.AwsException;
import io.khlong.internal.wire.aws.AwsRequest;
import io.khlong.internal.wire.aws.ErrorCode;
import io.khlong.internal.wire.aws.RestJsonService;
import io.khlong.internal.wire.aws.Routes;
import io.khlong.internal.wire.aws.ServiceModel;
import io.khlong.internal.wire.rest.RestRoute;
import io.khlong.internal.wire.shape.Violation;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Lambda on the wire, as far as its event source mappings. */
public record TriggersService(Engine engine, Mappings mappings) implements GuardedService, RestJsonService {
    private static final AccessRules RULES = new TriggerRules();
    private static final ErrorCode VALIDATION = ErrorCode.of("ValidationException", 400);

    /** Lambda's paths start with the date of their part of the API. */
    private static final Pattern PATH = Pattern.compile(
            "/20\\d\\d-\\d\\d-\\d\\d/(?:event-source-mappings|tags|functions|layers|account-settings)(?:/.*)?");

    private static final Pattern SERVED_PATH =
            Pattern.compile("/[\\d-]+/(?:event-source-mappings|tags/.*(?::|%3[Aa])event-source-mapping(?::|%3[Aa]))");

    /** The model's patterns for these allow only AWS's own regions, or a single line. They are checked when they are read. */
    private static final Set<String> WIDER_THAN_THEIR_PATTERNS =
            Set.of("Pattern", "EventSourceArn", "Destination", "Resource");

    @Override
    public AccessRules rules() {
        return RULES;
    }

    @Override
    public ServiceModel model() {
        return TriggersModel.SERVICE;
    }

    @Override
    public List<RestRoute> restRoutes() {
        return TriggersRoutes.ALL;
    }

    @Override
    public boolean ownsPath(String path) {
        return path.startsWith("/20") && PATH.matcher(path).matches();
    }

    @Override
    public boolean servesPath(String path) {
        return SERVED_PATH.matcher(path).lookingAt();
    }

    @Override
    public String scope() {
        return "Of Lambda it serves the event source mappings and their tags.";
    }

    @Override
    public void register(Routes routes) {
        Listings listings = new Listings(
                engine,
                new TokenSeal(engine),
                () -> MappingDocuments.invalid("Marker is not one that this listing gave."));
        new MappingOperations(engine, mappings, listings).register(routes);
    }

    @Override
    public void rejectInvalid(List<Violation> violations) {
        List<Violation> refused = violations.stream()
                .filter(violation -> !violation.constraint().contains("regular expression")
                        || !WIDER_THAN_THEIR_PATTERNS.contains(violation.member()))
                .toList();
        if (!refused.isEmpty()) {
            throw VALIDATION.because(Violation.describe(refused));
        }
    }

    @Override
    public @Nullable AwsException explain(Throwable failure, AwsRequest request) {
        if (failure instanceof Rejection rejection && rejection.reason() instanceof TriggerError error) {
            ErrorCode code = switch (error) {
                case INVALID_PARAMETER -> TriggersErrors.INVALID_PARAMETER_VALUE;
                case NOT_FOUND -> TriggersErrors.RESOURCE_NOT_FOUND;
                case CONFLICT -> TriggersErrors.RESOURCE_CONFLICT;
                case IN_USE -> TriggersErrors.RESOURCE_IN_USE;
            };
            return code.because(rejection.getMessage());
        }
        return EngineErrors.explain(failure, TriggersErrors.INVALID_PARAMETER_VALUE);
    }
}
