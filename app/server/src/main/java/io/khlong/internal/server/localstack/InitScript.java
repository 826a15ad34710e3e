package io.khlong.internal.server.localstack;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.khlong.internal.kit.LogText;
import io.khlong.internal.plugin.config.StartException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.System.Logger.Level;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** One shell or Python script of {@code --init-dir}. */
record InitScript(Path file, Stage stage) {
    private static final System.Logger LOG = System.getLogger(InitScript.class.getName());

    /** LocalStack's, each of which has a folder. Here all that run do so once the APIs answer. */
    enum Stage {
        BOOT,
        START,
        READY,
        SHUTDOWN
    }

    /** In the order in which they run: by stage, and then by name, with a folder's own files before its subfolders. */
    static List<InitScript> findIn(Path folder) {
        if (!Files.isDirectory(folder)) {
            throw new StartException("--init-dir " + folder + " is not a folder");
        }
        List<InitScript> scripts = new ArrayList<>();
        for (Path relative : candidatesIn(folder)) {
            InitScript script = new InitScript(folder.resolve(relative).toAbsolutePath(), stageOf(relative));
            if (!Files.isRegularFile(script.file)) {
                // Docker makes a folder when the file that it is to mount is missing.
                warn(script.file + " is not run, since it is not a file");
            } else if (script.stage == Stage.SHUTDOWN) {
                warn(script.file + " is not run, since Khlong runs no scripts when it stops");
            } else {
                scripts.add(script);
            }
        }
        if (scripts.isEmpty()) {
            warn("--init-dir " + folder + " has no .sh or .py script to run");
        }
        scripts.sort(Comparator.comparing(InitScript::stage));
        return scripts;
    }

    private static List<Path> candidatesIn(Path folder) {
        try (Stream<Path> all = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
            return all.map(folder::relativize)
                    .filter(path ->
                            path.toString().endsWith(".sh") || path.toString().endsWith(".py"))
                    // Kubernetes keeps a second copy of each mounted file in a hidden folder.
                    .filter(path -> namesIn(path).noneMatch(name -> name.startsWith(".")))
                    .sorted(Comparator.comparing(InitScript::parentOf).thenComparing(Path::toString))
                    .toList();
        } catch (IOException | UncheckedIOException e) {
            throw new StartException("Cannot read --init-dir " + folder + ": " + e.getMessage(), e);
        }
    }

    private static Stream<String> namesIn(Path path) {
        return StreamSupport.stream(path.spliterator(), false).map(Path::toString);
    }

    /** Joined by the lowest character, so that a folder's subfolders follow it directly. */
    private static String parentOf(Path path) {
        return String.join("\0", namesIn(path).limit(path.getNameCount() - 1L).toList());
    }

    private static Stage stageOf(Path relative) {
        return switch (relative.getName(0).toString()) {
            case "boot.d" -> Stage.BOOT;
            case "start.d" -> Stage.START;
            case "shutdown.d" -> Stage.SHUTDOWN;
            default -> Stage.READY;
        };
    }

    static void warn(String message) {
        LOG.log(Level.WARNING, LogText.escape(message));
    }

    String name() {
        return String.valueOf(file.getFileName());
    }

    /** It reads the first line itself, since a mounted or copied script is often not executable. */
    List<String> command() throws IOException {
        if (name().endsWith(".py")) {
            return List.of("python3", file.toString());
        }
        String first;
        try (var in = Files.newInputStream(file)) {
            first = new String(in.readNBytes(1024), UTF_8).split("\n", 2)[0];
        }
        // A shell would take each of these for part of a command, and go on to make resources with wrong names.
        if (first.endsWith("\r") || first.startsWith("\uFEFF") || first.indexOf('\0') >= 0) {
            throw new IOException("save it as UTF-8 with Unix line endings and no byte order mark");
        }
        List<String> command = new ArrayList<>(
                first.startsWith("#!") ? List.of(first.substring(2).strip().split("\\s+")) : List.of("bash"));
        command.add(file.toString());
        return command;
    }
}
