package io.khlong.internal.system.manual;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.khlong.internal.system.support.Await;
import io.khlong.internal.system.support.ServerProcess;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Follows a page as its reader would: the first step starts a server, and the others are typed in a second terminal.
 * Only two things differ. Free ports stand in for the page's, and {@code khlong} runs the jar that has been built.
 */
final class Walkthrough {
    private static final String LAUNCHER = "./khlong";
    private static final Pattern PORT = Pattern.compile("(?<=127\\.0\\.0\\.1(?::|\", ))\\d{4}\\b");

    private final Path folder;
    private final Map<String, Integer> ports = new HashMap<>();

    Walkthrough(Path folder) throws IOException {
        this.folder = folder;
        String command =
                ServerProcess.command().stream().map(word -> "'" + word + "'").collect(joining(" "));
        Path launcher = Files.writeString(folder.resolve(LAUNCHER), "#!/bin/sh\nexec " + command + " \"$@\"\n");
        Files.setPosixFilePermissions(launcher, PosixFilePermissions.fromString("rwx------"));
        try (ServerSocket first = freePort();
                ServerSocket second = freePort()) {
            ports.put("9000", first.getLocalPort());
            ports.put("9001", second.getLocalPort());
        }
    }

    private static ServerSocket freePort() throws IOException {
        return new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
    }

    /** Copies a file of the repository that the page uses. */
    void copy(Path file) throws IOException {
        Path copy = folder.resolve(file);
        Files.createDirectories(copy.getParent());
        Files.writeString(copy, onOurPorts(Files.readString(Page.ROOT.resolve(file))));
    }

    void follow(List<Page.Step> steps) throws IOException {
        assertThat(steps).hasSizeGreaterThan(1);
        try (ServerProcess server = serve(steps.get(0));
                Terminal terminal = new Terminal(folder, server.endpoint())) {
            ports.put("4566", server.endpoint().getPort());
            for (Page.Step step : steps.subList(1, steps.size())) {
                if (step.commands().startsWith("sleep ")) {
                    // The page waits for something, which on a busy machine can take longer than it allows.
                    Await.eventually(() -> check(step, terminal));
                } else {
                    check(step, terminal);
                }
            }
        }
    }

    private ServerProcess serve(Page.Step step) throws IOException {
        assertThat(step.commands()).as(step.place()).startsWith(LAUNCHER + " serve");
        String script =
                "cd \"$0\" && KHLONG_PORT=0 exec " + onOurPorts(step.commands()).replace(LAUNCHER, "\"$@\"");
        return ServerProcess.launch(
                        List.of("bash", "-c", script, folder.toString()), List.of(), folder.resolve("server.log"))
                .awaitReady();
    }

    private void check(Page.Step step, Terminal terminal) {
        Terminal.Result result = terminal.run(onOurPorts(step.commands()));
        boolean showsAnError = step.output().orElse("").contains("An error occurred");

        assertThat(result.failed())
                .as("whether %s fails, with the output:%n%s", step.place(), result.output())
                .isEqualTo(showsAnError);
        step.output()
                .ifPresent(shown -> assertThat(withoutLayout(result.output()))
                        .as("the output of %s", step.place())
                        .matches(Arrays.stream(withoutLayout(onOurPorts(shown)).split("…", -1))
                                .map(Pattern::quote)
                                .collect(joining(".*"))));
    }

    private String onOurPorts(String text) {
        return PORT.matcher(text).replaceAll(port -> {
            assertThat(ports).containsKey(port.group());
            return ports.get(port.group()).toString();
        });
    }

    /** The widths of a table's columns depend on what varies. */
    private static String withoutLayout(String output) {
        return output.strip().replaceAll("\\s*\\n\\s*", "\n").replaceAll("[ \\t]+", " ");
    }
}
