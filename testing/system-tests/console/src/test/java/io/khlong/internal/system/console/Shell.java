package io.khlong.internal.system.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.khlong.internal.kit.JsonDocuments;
import io.khlong.internal.plugin.cli.Terminal;
import io.khlong.internal.server.cli.ClientCommands;
import io.khlong.internal.system.support.Keys;
import io.khlong.internal.system.support.TestServer;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Runs the command line's commands in this process, against a server's socket. */
record Shell(URI endpoint, Map<String, String> variables) {
    record Result(int status, String output, String errors) {
        List<JsonNode> json() {
            assertThat(status).as(errors).isZero();
            return output.lines().<JsonNode>map(JsonDocuments::parseObject).toList();
        }

        List<String> each(String field) {
            return json().stream().map(line -> line.path(field).asString(null)).toList();
        }

        String expect(int wanted) {
            assertThat(status).as(output + errors).isEqualTo(wanted);
            return output + errors;
        }
    }

    static Shell as(TestServer server, String keyId) {
        return new Shell(server.endpoint(), Map.of("AWS_ACCESS_KEY_ID", keyId, "AWS_SECRET_ACCESS_KEY", Keys.SECRET));
    }

    /** The words are split at spaces. Any further arguments are taken whole. */
    Result run(String words, Object... more) {
        return feed(new byte[0], words, more);
    }

    Result feed(byte[] input, String words, Object... more) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        int status = run(new Terminal(new ByteArrayInputStream(input), out, err), words, more);
        return new Result(status, out.toString(UTF_8), err.toString(UTF_8));
    }

    int run(Terminal terminal, String words, Object... more) {
        List<String> arguments = new ArrayList<>(List.of(words.split(" ")));
        Stream.of(more).map(String::valueOf).forEach(arguments::add);
        arguments.add("--endpoint=" + endpoint);
        return ClientCommands.run(arguments, variables, terminal);
    }
}
