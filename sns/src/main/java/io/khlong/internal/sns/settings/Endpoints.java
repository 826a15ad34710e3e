package io.khlong.internal.sns.settings;

import static java.util.Objects.requireNonNull;

import io.khlong.internal.kit.Arn;
import io.khlong.internal.sns.message.PhoneNumbers;
import io.khlong.internal.sns.message.SnsError;
import io.khlong.internal.wire.text.Alphabet;
import io.khlong.internal.wire.text.XmlText;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What each protocol takes as an endpoint. */
public final class Endpoints {
    private static final int MAX_LENGTH = 2048;
    private static final Pattern QUEUE = Pattern.compile("[\\w-]{1,80}(?:\\.fifo)?");
    private static final Pattern STREAM = Pattern.compile("deliverystream/[\\w.-]{1,64}");
    private static final Pattern FUNCTION = Pattern.compile("function:[\\w.-]+(?::[\\w$.-]+)?");
    private static final Pattern DEVICE = Pattern.compile("endpoint/\\w+/[\\w.-]+/[\\w-]+");
    private static final Pattern MAIL_ADDRESS = Pattern.compile("[\\w.!#$%&'*+/=?^`{|}~-]{1,64}@[\\w.-]{1,255}");
    private static final Pattern AUTHORITY =
            Pattern.compile("(?:[^@]*@)?(?:[\\w.-]+|\\[[\\p{XDigit}:.]+])(?::\\d{1,5})?");

    private Endpoints() {}

    /** The endpoint in the form in which it is stored. */
    public static String check(Protocol protocol, @Nullable String endpoint) {
        if (endpoint == null || endpoint.isEmpty() || endpoint.length() > MAX_LENGTH) {
            throw SnsError.invalid("Endpoint", "must be from 1 to " + MAX_LENGTH + " characters long");
        }
        return switch (protocol) {
            case SQS -> arn(endpoint, "sqs", QUEUE, "SQS endpoint ARN");
            case FIREHOSE -> arn(endpoint, "firehose", STREAM, "Firehose endpoint ARN");
            case LAMBDA -> arn(endpoint, "lambda", FUNCTION, "Lambda endpoint ARN");
            case APPLICATION -> arn(endpoint, "sns", DEVICE, "Application endpoint arn invalid:" + endpoint);
            case HTTP, HTTPS -> url(protocol, endpoint);
            case EMAIL, EMAIL_JSON -> {
                if (!MAIL_ADDRESS.matcher(endpoint).matches()) {
                    throw SnsError.invalid("Email address");
                }
                yield endpoint;
            }
            case SMS -> {
                String number = PhoneNumbers.normalize(endpoint);
                if (number == null) {
                    throw SnsError.INVALID_PARAMETER.because("Invalid SMS endpoint: " + endpoint);
                }
                yield number;
            }
        };
    }

    /** For an endpoint that has been checked, and is an ARN. */
    public static Arn arnOf(String endpoint) {
        return requireNonNull(Arn.parse(endpoint));
    }

    private static String arn(String endpoint, String service, Pattern resource, String fault) {
        Arn arn = Arn.parse(endpoint);
        if (arn == null
                || !Alphabet.VISIBLE.spells(endpoint)
                || !arn.service().equals(service)
                || !Alphabet.IDENTIFIER.spells(arn.region(), 64)
                || !Alphabet.DIGITS.spells(arn.account(), 12)
                || !resource.matcher(arn.resource()).matches()) {
            throw SnsError.invalid(fault);
        }
        return endpoint;
    }

    private static String url(Protocol protocol, String endpoint) {
        if (!endpoint.startsWith(protocol.wireName() + "://")) {
            throw SnsError.invalid("Endpoint must match the specified protocol");
        }
        try {
            String authority = new URI(endpoint).getRawAuthority();
            if (authority != null && AUTHORITY.matcher(authority).matches() && XmlText.indexOfForbidden(endpoint) < 0) {
                return endpoint;
            }
            throw SnsError.invalid("Endpoint", "the URL has no valid host");
        } catch (URISyntaxException e) {
            throw SnsError.invalid("Endpoint", e.getReason());
        }
    }
}
