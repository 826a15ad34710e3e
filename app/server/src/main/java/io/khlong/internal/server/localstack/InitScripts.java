package io.khlong.internal.server.localstack;

import io.khlong.internal.kit.LogText;
import io.khlong.internal.plugin.config.StartException;
import io.khlong.internal.wire.http.Exchange;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Runs the scripts of {@code --init-dir}, one at a time, and knows how each has fared. Any thread may use it. */
public final class InitScripts implements AutoCloseable {
    /** The header that a script's curl sends. */
    static final String OWN_REQUEST = "X-Khlong-Init";

    /** By LocalStack's names. */
    enum State {
        UNKNOWN,
        RUNNING,
        SUCCESSFUL,
        ERROR
    }

    record Progress(InitScript script, State state) {
        boolean hasEnded() {
            return state == State.SUCCESSFUL || state == State.ERROR;
        }
    }

    private final List<InitScript> scripts;
    private final List<State> states;
    private final Consumer<Path> deleteFolder;
    private volatile boolean ended;

    /** Held while a process is started or killed, which an event loop must not wait for. */
    private final Object processLock = new Object();

    private @Nullable Process running;
    private @Nullable Path commands;
    private boolean closed;

    /** Throws a {@link StartException} if a folder cannot be read. */
    public InitScripts(List<Path> folders, Consumer<Path> deleteFolder) {
        this.scripts = folders.stream()
                .flatMap(folder -> InitScript.findIn(folder).stream())
                .toList();
        this.states = new ArrayList<>(Collections.nCopies(scripts.size(), State.UNKNOWN));
        this.deleteFolder = deleteFolder;
        this.ended = scripts.isEmpty();
    }

    /** Whether a health check must still fail. A script that itself waits for one would otherwise never end. */
    public boolean delays(Exchange check) {
        return !ended && check.header(OWN_REQUEST) == null;
    }

    synchronized List<Progress> progress() {
        return IntStream.range(0, scripts.size())
                .mapToObj(index -> new Progress(scripts.get(index), states.get(index)))
                .toList();
    }

    private synchronized void note(int index, State state) {
        states.set(index, state);
    }

    /** Returns true when all have ended, whether or not they failed, and false if the server stopped first. */
    public boolean run(ScriptTarget target) {
        if (ended) {
            return true;
        }
        Map<String, String> variables = prepare(target);
        for (int index = 0; index < scripts.size() && !isClosed(); index++) {
            note(index, State.RUNNING);
            note(index, succeeds(scripts.get(index), variables) ? State.SUCCESSFUL : State.ERROR);
        }
        ended = !isClosed();
        return ended;
    }

    private Map<String, String> prepare(ScriptTarget target) {
        synchronized (processLock) {
            if (closed) {
                return Map.of();
            }
            try {
                // It stays until the server stops, since a script may leave work running in the background.
                commands = Files.createTempDirectory("khlong-init");
                return ScriptEnvironment.create(commands, target, System.getenv());
            } catch (IOException e) {
                throw new StartException("Cannot write awslocal for --init-dir: " + e.getMessage(), e);
            }
        }
    }

    private boolean succeeds(InitScript script, Map<String, String> variables) {
        System.out.println("Running " + LogText.escape(script.file().toString()));
        try {
            int status = runToEnd(script, variables);
            if (status != 0 && !isClosed()) {
                InitScript.warn(script.file() + " failed with status " + status);
            }
            return status == 0;
        } catch (IOException e) {
            InitScript.warn(script.file() + " cannot be run: " + e.getMessage());
            return false;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            close();
            return false;
        }
    }

    private int runToEnd(InitScript script, Map<String, String> variables) throws IOException, InterruptedException {
        ProcessBuilder builder = new ProcessBuilder(script.command())
                .redirectOutput(ProcessBuilder.Redirect.INHERIT)
                .redirectError(ProcessBuilder.Redirect.INHERIT);
        builder.environment().clear();
        builder.environment().putAll(variables);
        Process process;
        synchronized (processLock) {
            if (closed) {
                throw new IOException("the server is stopping");
            }
            process = builder.start();
            running = process;
        }
        process.getOutputStream().close();
        while (!process.waitFor(1, TimeUnit.MINUTES)) {
            InitScript.warn(script.file() + " is still running, and the server is not ready until it ends");
        }
        return process.exitValue();
    }

    private boolean isClosed() {
        synchronized (processLock) {
            return closed;
        }
    }

    /** Ends the script that is running, with what it has started. */
    @Override
    public void close() {
        synchronized (processLock) {
            closed = true;
            if (running != null && running.isAlive()) {
                List<ProcessHandle> started = running.descendants().toList();
                running.destroyForcibly();
                started.forEach(ProcessHandle::destroyForcibly);
            }
            if (commands != null) {
                deleteFolder.accept(commands);
                commands = null;
            }
        }
    }
}
