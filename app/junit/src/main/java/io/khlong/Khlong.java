package io.khlong;

import static java.util.Objects.requireNonNull;

import io.khlong.internal.embedded.EmbeddedServer;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * SQS, SNS, Kinesis and Firehose in this JVM, in memory, on a free loopback port.
 *
 * <pre>{@code
 * try (Khlong khlong = Khlong.start()) {
 *     SqsClient sqs = SqsClient.builder()
 *             .endpointOverride(khlong.endpoint())
 *             .region(Region.US_EAST_1)
 *             .credentialsProvider(StaticCredentialsProvider.create(AwsBasicCredentials.create("test", "test")))
 *             .build();
 *     ...
 * }
 * }</pre>
 *
 * <p>Any number can run at once, and they share no resources, clock or faults. Any thread may use one. Each control returns when its effect
 * is complete, so a test needs no sleep after it, and throws an {@link IllegalStateException} once this is closed.
 */
public final class Khlong implements AutoCloseable {
    private final EmbeddedServer server;

    private Khlong(EmbeddedServer server) {
        this.server = server;
    }

    /**
     * Starts a server with no resources.
     *
     * @return the server, ready for requests
     */
    public static Khlong start() {
        return builder().start();
    }

    /**
     * Prepares a server with a config file or settings.
     *
     * @return a builder with the defaults
     */
    public static Builder builder() {
        return new Builder();
    }

    /**
     * The endpoint of every service. Any credentials will do.
     *
     * @return a URL such as {@code http://127.0.0.1:49152}
     */
    public URI endpoint() {
        return server.endpoint();
    }

    /**
     * Reads the server's clock, which keeps ticking between {@linkplain #advanceClock jumps}.
     *
     * @return the real time plus every jump so far
     */
    public Instant now() {
        return server.now();
    }

    /**
     * Moves the server's clock forward, and runs whatever comes due: visibility timeouts, delays, retention, retries
     * and Firehose's buffer intervals. It awaits no call to the outside, and a long poll still waits in real time.
     *
     * @param jump how far, to the millisecond
     * @throws IllegalArgumentException if it is negative, or passes the year 9000
     */
    public void advanceClock(Duration jump) {
        server.advanceClock(requireNonNull(jump, "jump"));
    }

    /**
     * Removes every resource, message, fault rule and {@linkplain #bucket bucket}, ends long polls, and makes the config
     * file's resources again. The clock stays where it is.
     */
    public void reset() {
        server.reset();
    }

    /**
     * Has every Firehose deliver what it holds now, and what its Kinesis source holds, without moving the clock.
     *
     * @throws IllegalStateException if a destination does not take its records, which are then kept
     */
    public void flushFirehose() {
        server.flushFirehose();
    }

    /**
     * What Firehose has delivered to a bucket, unless {@code s3-endpoint} is set. The folder is temporary. If the bucket
     * exists, S3 clients can read the same objects from it.
     *
     * @param name the bucket's name
     * @return a folder that exists, in which each object is a file named by its key
     * @throws IllegalArgumentException if no bucket can have that name
     */
    public Path bucket(String name) {
        return server.bucket(requireNonNull(name, "name"));
    }

    /**
     * Puts a fault rule in force, beside any others, until {@link #clearFaults} or {@link #reset}.
     *
     * @param fault what to do wrong, and to which calls
     * @throws IllegalArgumentException if it could never strike, as with a misspelt operation
     */
    public void inject(Fault fault) {
        server.inject(fault.rule());
    }

    /** Removes every fault rule, and lets delayed replies go. */
    public void clearFaults() {
        server.clearFaults();
    }

    /** Stops the server, ends its threads and deletes its buckets. Closing it again does nothing. */
    @Override
    public void close() {
        server.close();
    }

    /** How to start a server. One builder can start many. */
    public static final class Builder {
        private static final Set<String> FIXED = Set.of("store", "data", "test-controls", "config");

        private final List<Map.Entry<String, String>> flags = new ArrayList<>();

        private Builder() {}

        /**
         * Reads settings and resources from a file, as {@code khlong serve --config} does. The file's {@code host},
         * {@code port}, {@code store} and {@code data} are not used, so tests can share a deployment's file.
         *
         * @param file Khlong's YAML, or ElasticMQ's {@code .conf}
         * @return this builder
         */
        public Builder config(Path file) {
            flags.removeIf(flag -> flag.getKey().equals("config"));
            flags.add(Map.entry("config", file.toString()));
            return this;
        }

        /**
         * Sets one of the flags of {@code khlong serve}, which beats the config file. {@code KHLONG_*} variables are
         * not read.
         *
         * @param name the flag without its dashes, such as {@code port} or {@code enforce-quotas}
         * @param value as on the command line; {@code true} for a switch
         * @return this builder
         * @throws IllegalArgumentException for {@code store}, {@code data}, {@code test-controls} and {@code config}
         */
        public Builder setting(String name, String value) {
            if (FIXED.contains(name)) {
                throw new IllegalArgumentException("'" + name + "' is not a setting of an embedded Khlong");
            }
            flags.add(Map.entry(name, value));
            return this;
        }

        /**
         * Starts a server.
         *
         * @return the server, with the config file's resources, ready for requests
         * @throws IllegalStateException if it cannot start; for a mistake in the file, the message names the line
         */
        public Khlong start() {
            return new Khlong(new EmbeddedServer(List.copyOf(flags)));
        }
    }
}
