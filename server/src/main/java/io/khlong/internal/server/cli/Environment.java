package io.khlong.internal.server.cli;

import io.khlong.internal.server.StartException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.IDefaultValueProvider;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Gives each flag a variable: {@code --public-url} is also {@code KHLONG_PUBLIC_URL}. The flag wins. */
record Environment(Map<String, String> variables) implements IDefaultValueProvider {
    /** Ignoring one of these would leave a server more open, or emptier, than its operator believes. */
    private static final List<String> UNSUPPORTED =
            List.of("KHLONG_ACCESS_KEYS", "KHLONG_ENFORCE_POLICIES", "KHLONG_CONFIG");

    @Override
    public @Nullable String defaultValue(ArgSpec argument) {
        String name = variableOf(argument);
        String value = name == null ? null : variables.get(name);
        if (value == null || value.isEmpty()) {
            return null;
        }
        if (argument.type() == boolean.class && (value.equals("1") || value.equals("0"))) {
            return String.valueOf(value.equals("1"));
        }
        return value;
    }

    /** The name of the flag's variable, if that is set. */
    @Nullable
    String variableOf(ArgSpec argument) {
        if (!(argument instanceof OptionSpec option) || option.usageHelp() || option.versionHelp()) {
            return null;
        }
        String name =
                "KHLONG_" + option.longestName().substring(2).replace('-', '_').toUpperCase(Locale.ROOT);
        return variables.containsKey(name) ? name : null;
    }

    void refuseUnsupported() {
        for (String name : UNSUPPORTED) {
            if (!variables.getOrDefault(name, "").isEmpty()) {
                throw new StartException(name + " is set, but this version of Khlong does not support it");
            }
        }
    }
}
