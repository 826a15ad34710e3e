package io.khlong.internal.buckets.bucket;

import io.khlong.internal.buckets.object.BucketError;
import io.khlong.internal.buckets.settings.BucketSettings;
import io.khlong.internal.buckets.settings.EventRule;
import io.khlong.internal.engine.machine.Command;
import io.khlong.internal.engine.machine.Done;
import io.khlong.internal.engine.machine.SetAside;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.kit.policy.Policy;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The commands on a bucket as a whole. */
public final class BucketCommands {
    private BucketCommands() {}

    /** With {@code repeatable}, it is no error if the owner has the bucket already, in that region. */
    public record Create(String owner, String region, BucketSettings settings, boolean repeatable)
            implements Command<BucketMachine, BucketHome> {
        @Override
        public BucketHome run(BucketMachine machine, Turn turn) {
            BucketHome wanted = new BucketHome(machine.address.name(), owner, region, StoredBucket.timestamp(turn));
            StoredBucket existing = machine.resourceIfAny();
            if (existing == null) {
                machine.create(turn, wanted, settings);
                return wanted;
            }
            if (repeatable && existing.home.isAt(wanted)) {
                return existing.home;
            }
            throw (existing.home.owner().equals(owner)
                            ? BucketError.BUCKET_ALREADY_OWNED
                            : BucketError.BUCKET_ALREADY_EXISTS)
                    .about("BucketName", wanted.name());
        }
    }

    /** Unfinished multipart uploads go with it. */
    public record Delete() implements Command<BucketMachine, Done> {
        @Override
        public Done run(BucketMachine machine, Turn turn) {
            if (machine.resource().totals.objects > 0) {
                throw BucketError.BUCKET_NOT_EMPTY.about("BucketName", machine.address.name());
            }
            machine.delete(turn);
            return Done.DONE;
        }

        @Override
        public Done runSetAside(SetAside resource, Turn turn) {
            return resource.erase(turn);
        }
    }

    /** Once it is answered, the store holds every change that was acknowledged before it. */
    public record Locate() implements Command<BucketMachine, BucketPlace> {
        @Override
        public BucketPlace run(BucketMachine machine, Turn turn) {
            return machine.resource().place();
        }
    }

    /** One of {@link BucketSettings#documents}. */
    public record GetDocument(String name) implements Command<BucketMachine, Optional<String>> {
        @Override
        public Optional<String> run(BucketMachine machine, Turn turn) {
            return Optional.ofNullable(machine.resource().settings.documents().get(name));
        }
    }

    /**
     * Replaces one configuration with that in the given settings.
     *
     * @param test the request for which each new destination gets a test event, if any
     */
    public record Configure(
            String name, BucketSettings given, @Nullable EventCause test) implements Command<BucketMachine, Done> {
        public Configure(String name, BucketSettings given) {
            this(name, given, null);
        }

        @Override
        public Done run(BucketMachine machine, Turn turn) {
            StoredBucket bucket = machine.resource();
            String policy = given.documents().get(BucketSettings.POLICY);
            if (policy != null && machine.kind.enforcePolicies()) {
                Policy.check(policy, BucketError.MALFORMED_POLICY::because);
            }
            bucket.configure(turn, bucket.settings.with(name, given));
            if (test != null) {
                given.events().stream()
                        .map(EventRule::destination)
                        .distinct()
                        .forEach(destination -> bucket.notifier.sendTest(turn, destination, test));
            }
            return Done.DONE;
        }
    }

    /** Runs a command only if the bucket is this account's. */
    public record Expecting<R>(String owner, Command<BucketMachine, R> command) implements Command<BucketMachine, R> {
        @Override
        public R run(BucketMachine machine, Turn turn) {
            if (!machine.resource().home.owner().equals(owner)) {
                throw BucketError.ACCESS_DENIED.about();
            }
            return command.run(machine, turn);
        }
    }
}
