package io.khlong.internal.system.buckets;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A socket for requests that no SDK would make. Characters stand for bytes. */
final class RawConnection implements AutoCloseable {
    /** Its headers' names are in lower case. */
    record Reply(int status, Map<String, String> headers, String body) {}

    private final Socket socket;
    private final URI server;

    RawConnection(URI server) throws IOException {
        this.server = server;
        socket = new Socket(server.getHost(), server.getPort());
        socket.setSoTimeout(60_000);
    }

    /** Each header is a whole line. */
    static Reply call(URI server, String methodAndTarget, String body, String... headers) throws IOException {
        try (RawConnection connection = new RawConnection(server)) {
            connection.sendHead(methodAndTarget, body.length(), headers);
            connection.send(body);
            return connection.reply();
        }
    }

    void sendHead(String methodAndTarget, long length, String... headers) throws IOException {
        String given = Stream.of(headers).map(line -> line + "\r\n").collect(Collectors.joining());
        send(methodAndTarget + " HTTP/1.1\r\n"
                + (given.contains("Host:") ? "" : "Host: " + server.getAuthority() + "\r\n") + given
                + (length < 0 ? "Transfer-Encoding: chunked" : "Content-Length: " + length) + "\r\n\r\n");
    }

    void send(String bytes) throws IOException {
        socket.getOutputStream().write(bytes.getBytes(ISO_8859_1));
    }

    Reply reply() throws IOException {
        int status = Integer.parseInt(line().split(" ", -1)[1]);
        Map<String, String> headers = new HashMap<>();
        for (String line = line(); !line.isEmpty(); line = line()) {
            String[] header = line.split(": ?", 2);
            headers.put(header[0].toLowerCase(Locale.ROOT), header[1]);
        }
        int length = Integer.parseInt(headers.getOrDefault("content-length", "0"));
        return new Reply(status, headers, new String(socket.getInputStream().readNBytes(length), ISO_8859_1));
    }

    private String line() throws IOException {
        StringBuilder line = new StringBuilder();
        for (int next = socket.getInputStream().read();
                next >= 0 && next != '\n';
                next = socket.getInputStream().read()) {
            line.append((char) next);
        }
        return line.toString().strip();
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
