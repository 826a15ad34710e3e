package io.khlong.internal.system.support;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;

/** Passes each TCP connection on to the first of its ports that accepts, in turn: a plain load balancer. */
public final class Relay implements AutoCloseable {
    private final ServerSocket listener = new ServerSocket(0, 256, InetAddress.getLoopbackAddress());
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
    private final AtomicReference<String> fatalText = new AtomicReference<>();
    private final AtomicInteger turn = new AtomicInteger();
    private final List<Integer> ports;

    public Relay(List<Integer> ports) throws IOException {
        this.ports = ports;
        threads.execute(this::accept);
    }

    public int port() {
        return listener.getLocalPort();
    }

    public URI endpoint() {
        return URI.create("http://127.0.0.1:" + port());
    }

    /** The next request that holds this text gets through, but its connection is cut as the answer comes back. */
    public void loseTheAnswerTo(String text) {
        fatalText.set(text);
    }

    private void accept() {
        try {
            while (true) {
                Socket client = listener.accept();
                sockets.add(client);
                threads.execute(() -> serve(client));
            }
        } catch (IOException e) {
            // It has been closed.
        }
    }

    private void serve(Socket client) {
        int first = turn.getAndIncrement();
        for (int i = 0; i < ports.size(); i++) {
            try {
                Socket server = new Socket(InetAddress.getLoopbackAddress(), ports.get((first + i) % ports.size()));
                sockets.add(server);
                AtomicBoolean doomed = new AtomicBoolean();
                threads.execute(() -> copy(server, client, bytes -> !doomed.get()));
                copy(client, server, bytes -> {
                    String text = fatalText.get();
                    if (text != null
                            && new String(bytes, ISO_8859_1).contains(text)
                            && fatalText.compareAndSet(text, null)) {
                        doomed.set(true);
                    }
                    return true;
                });
                return;
            } catch (IOException e) {
                // That one is down.
            }
        }
        discard(client);
    }

    private void copy(Socket from, Socket to, Predicate<byte[]> passes) {
        byte[] buffer = new byte[64 << 10];
        try {
            to.setTcpNoDelay(true);
            InputStream in = from.getInputStream();
            for (int count = in.read(buffer);
                    count >= 0 && passes.test(Arrays.copyOf(buffer, count));
                    count = in.read(buffer)) {
                to.getOutputStream().write(buffer, 0, count);
            }
        } catch (IOException e) {
            // Either end may go at any time.
        } finally {
            discard(from);
            discard(to);
        }
    }

    private void discard(Socket socket) {
        sockets.remove(socket);
        try {
            socket.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() throws IOException {
        listener.close();
        sockets.forEach(this::discard);
        threads.shutdownNow();
    }
}
