package io.khlong.internal.server.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.khlong.internal.plugin.config.StartException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;

/** Recognises a file that is easily taken for a config file, since it too declares queues and topics. */
final class CloudFormationTemplate {
    private static final int READ_BYTES = 1 << 20;

    /** By its text, since a template's tags and tabs need not be YAML that Khlong can read. */
    private static final Pattern SIGN = Pattern.compile("(?m)(?:^(?:\\xEF\\xBB\\xBF)?|[{,])[ \\t]*+[\"']?"
            + "(?:AWSTemplateFormatVersion[\"']?\\s*+:|Type[\"']?\\s*+:\\s*+[\"']?AWS::\\w+::)");

    private CloudFormationTemplate() {}

    /** For a file that is known not to be Khlong's. It returns if the file is no template either. */
    static void refuseIfOne(Path path) {
        if (!Files.isRegularFile(path)) {
            return;
        }
        try (InputStream in = Files.newInputStream(path)) {
            if (SIGN.matcher(new String(in.readNBytes(READ_BYTES), ISO_8859_1)).find()) {
                throw new StartException(path + " is a CloudFormation template, which Khlong does not read; declare "
                        + "its resources under queues, topics and so on, or create them from a script in --init-dir");
            }
        } catch (IOException e) {
            // The caller reports a file that cannot be read.
        }
    }
}
