package io.khlong.internal.server.localstack;

import static java.util.Objects.requireNonNullElse;

import io.khlong.internal.kit.auth.AccessKey;
import io.khlong.internal.wire.aws.Caller;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** The commands and variables that point a script's AWS clients at this server, and keep the user's own account from them. */
final class ScriptEnvironment {
    /** The CLI takes the last of several endpoints. The first counts if the script's arguments have a {@code --}. */
    private static final String WRAPPER = """
            #!/bin/sh
            aws=$(PATH=%1$s command -v aws) || {
              echo "awslocal needs the AWS CLI, but there is no aws on the server's PATH" >&2
              exit 127
            }
            exec "$aws" --endpoint-url %2$s "$@" --endpoint-url %2$s
            """;

    /** Variables that name a real account or endpoint. Others of AWS's stay, since scripts often make up their own. */
    private static final Pattern LEADS_ELSEWHERE = Pattern.compile("^AWS_(?:ENDPOINT_URL|IGNORE_CONFIGURED|USE_FIPS"
            + "|USE_DUALSTACK|PROFILE|DEFAULT_PROFILE|SESSION_TOKEN|SECURITY_TOKEN|BEARER_TOKEN|SECRET_KEY|CREDENTIAL_"
            + "|ROLE_SESSION|WEB_IDENTITY|CONTAINER_)");

    /** A script that prints its variables would put these in the log. */
    private static final Pattern SERVERS_SECRETS = Pattern.compile("^KHLONG_(?:ACCESS_KEYS|STORE|SMTP|OUTBOUND_)");

    private ScriptEnvironment() {}

    /** Writes the commands and their settings to an empty folder, and returns all of a script's variables. */
    static Map<String, String> create(Path folder, ScriptTarget target, Map<String, String> inherited)
            throws IOException {
        String path = inherited.getOrDefault("PATH", "/usr/bin:/bin");
        for (String name : List.of("awslocal", "aws")) {
            File command = Files.writeString(
                            folder.resolve(name),
                            WRAPPER.formatted(
                                    quoted(path), quoted(target.endpoint().toString())))
                    .toFile();
            if (!command.setExecutable(true)) {
                throw new IOException("Cannot make " + command + " executable");
            }
        }
        Files.writeString(folder.resolve(".curlrc"), "header = \"" + InitScripts.OWN_REQUEST + ": true\"\n");
        // Not a variable, which would override a script's "aws configure".
        Files.writeString(folder.resolve("config"), "[default]\nregion = " + Caller.DEFAULT_REGION + "\n");

        Map<String, String> variables = new HashMap<>(inherited);
        variables.keySet().removeIf(LEADS_ELSEWHERE.asPredicate());
        variables.keySet().removeIf(SERVERS_SECRETS.asPredicate());
        variables.put("PATH", folder + File.pathSeparator + path);
        variables.put("CURL_HOME", folder.toString());
        variables.put("AWS_ENDPOINT_URL", target.endpoint().toString());
        variables.put("AWS_CONFIG_FILE", folder.resolve("config").toString());
        variables.put(
                "AWS_SHARED_CREDENTIALS_FILE", folder.resolve("credentials").toString());
        variables.put("AWS_EC2_METADATA_DISABLED", "true");
        variables.put("AWS_DISABLE_HOST_PREFIX_INJECTION", "true");
        variables.put("AWS_PAGER", "");
        variables.put("BOTO_CONFIG", folder.resolve("boto").toString());
        if (inherited.containsKey("AWS_REGION")) {
            // The only one that boto3 reads.
            variables.putIfAbsent("AWS_DEFAULT_REGION", inherited.get("AWS_REGION"));
        }

        AccessKey key = target.key();
        String givenId = inherited.getOrDefault("AWS_ACCESS_KEY_ID", "");
        variables.put("AWS_ACCESS_KEY_ID", key != null ? key.id() : Caller.isAccountId(givenId) ? givenId : "test");
        variables.put("AWS_SECRET_ACCESS_KEY", key != null ? key.secret() : "test");
        Path certificate = target.certificate();
        if (certificate != null) {
            variables.put("AWS_CA_BUNDLE", certificate.toAbsolutePath().toString());
        }

        String direct = inherited.getOrDefault("no_proxy", inherited.getOrDefault("NO_PROXY", ""));
        if (!direct.equals("*")) {
            String host = requireNonNullElse(target.endpoint().getHost(), "").replaceAll("[\\[\\]]", "");
            direct = host + ",localhost" + (direct.isEmpty() ? "" : "," + direct);
        }
        variables.put("no_proxy", direct);
        variables.put("NO_PROXY", direct);
        return variables;
    }

    private static String quoted(String text) {
        return "'" + text.replace("'", "'\\''") + "'";
    }
}
