package io.khlong.internal.server.cli;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads a flag that is the start of URLs: http or https, with no credentials, query or fragment. */
final class HttpUrlConverter implements ITypeConverter<URI> {
    private static final Pattern HTTP_URL = Pattern.compile("https?://[^/?#@\\s]+(?:/[^?#\\s]*)?");

    @Override
    public URI convert(String text) throws URISyntaxException {
        if (!HTTP_URL.matcher(text).matches()) {
            throw new TypeConversionException("'" + text + "' is not a URL such as http://host:4566");
        }
        return new URI(text);
    }
}
