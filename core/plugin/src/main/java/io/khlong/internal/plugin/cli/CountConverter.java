package io.khlong.internal.plugin.cli;

import io.khlong.internal.wire.text.Alphabet;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads a flag that is a number of things. */
public final class CountConverter implements ITypeConverter<Long> {
    @Override
    public Long convert(String text) {
        if (!Alphabet.DIGITS.spells(text, 18)) {
            throw new TypeConversionException("'" + text + "' is not a whole number");
        }
        return Long.valueOf(text);
    }
}
