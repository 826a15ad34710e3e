package io.khlong.internal.sns.settings;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.khlong.internal.kit.Arn;
import io.khlong.internal.sns.message.PhoneNumbers;
import io.khlong.internal.sns.message.SnsError;
import io.khlong.internal.wire.text.Alphabet;
import io.khlong.internal.wire.text.XmlText;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What each protocol takes as an endpoint. */
public final class Endpoints {
    private static final int MAX_LENGTH = 2048;
    private static final int MAX_PORT = 65_535;
    private static final Pattern QUEUE = Pattern.compile("[\\w-]{1,80}(?:\\.fifo)?");
    private static final Pattern STREAM = Pattern.compile("deliverystream/[\\w.-]{1,64}");
    private static final Pattern FUNCTION = Pattern.compile("function:[\\w.-]+(?::[\\w$.-]+)?");
    private static final Pattern DEVICE = Pattern.compile("endpoint/\\w+/[\\w.-]+/[\\w-]+");
    private static final Pattern MAIL_ADDRESS = Pattern.compile("[\\w.!#$%&'*+/=?^`{|}~-]{1,64}@[\\w.-]{1,255}");
    private static final Pattern AUTHORITY =
            Pattern.compile("(?:[^@]*@)?(?:[\\w.-]+|\\[[\\p{XDigit}:.]+])(?::(?<port>\\d{1,5}))?");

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

    public static boolean isQueueArn(String text) {
        return isArn(text, "sqs", QUEUE);
    }

    private static String arn(String endpoint, String service, Pattern resource, String fault) {
        if (!isArn(endpoint, service, resource)) {
            throw SnsError.invalid(fault);
        }
        return endpoint;
    }

    private static boolean isArn(String text, String service, Pattern resource) {
        Arn arn = Arn.parse(text);
        return arn != null
                && Alphabet.VISIBLE.spells(text)
                && arn.service().equals(service)
                && Alphabet.IDENTIFIER.spells(arn.region(), 64)
                && Alphabet.DIGITS.spells(arn.account(), 12)
                && resource.matcher(arn.resource()).matches();
    }

    private static String url(Protocol protocol, String endpoint) {
        if (!endpoint.startsWith(protocol.wireName() + "://")) {
            throw SnsError.invalid("Endpoint must match the specified protocol");
        }
        try {
            Matcher authority = AUTHORITY.matcher(requireNonNullElse(new URI(endpoint).getRawAuthority(), ""));
            if (!authority.matches() || XmlText.indexOfForbidden(endpoint) >= 0) {
                throw SnsError.invalid("Endpoint", "the URL has no valid host");
            }
            if (authority.group("port") != null && Integer.parseInt(authority.group("port")) > MAX_PORT) {
                throw SnsError.invalid("Endpoint", "the URL's port is above " + MAX_PORT);
            }
            return endpoint;
        } catch (URISyntaxException e) {
            throw SnsError.invalid("Endpoint", e.getReason());
        }
    }
}
