package io.khlong.internal.system.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.khlong.internal.buckets.bucket.BlobCommands;
import io.khlong.internal.buckets.bucket.BucketCommands;
import io.khlong.internal.buckets.bucket.BucketStatus;
import io.khlong.internal.buckets.bucket.Buckets;
import io.khlong.internal.buckets.bucket.EventCause;
import io.khlong.internal.buckets.bucket.MultipartCommands;
import io.khlong.internal.buckets.bucket.ObjectCommands;
import io.khlong.internal.buckets.object.Blob;
import io.khlong.internal.buckets.object.BucketError;
import io.khlong.internal.buckets.object.BucketLayout;
import io.khlong.internal.buckets.object.ChecksumKind;
import io.khlong.internal.buckets.object.NewContent;
import io.khlong.internal.buckets.object.ObjectChecksum;
import io.khlong.internal.buckets.object.ObjectMetadata;
import io.khlong.internal.buckets.object.PartList;
import io.khlong.internal.buckets.object.StoredObject;
import io.khlong.internal.buckets.object.StoredPart;
import io.khlong.internal.buckets.object.StoredUpload;
import io.khlong.internal.buckets.object.UploadId;
import io.khlong.internal.buckets.object.WriteCondition;
import io.khlong.internal.buckets.settings.BucketSettings;
import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Command;
import io.khlong.internal.engine.machine.Rejection;
import io.khlong.internal.engine.store.StoreReader;
import io.khlong.internal.kit.Digests;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * A bucket whose few keys are written over and over, in every way, while readers hold their versions. Chunks are a few
 * bytes long, which a bucket does not mind.
 */
final class BucketModel implements Actor {
    static final EventCause CAUSE = EventCause.ofService(EventCause.PUT, "test", TopicModel.BASE_URL);
    static final ObjectMetadata NO_METADATA = new ObjectMetadata(Map.of(), Map.of(), Map.of());

    /** Stands for a key that has no object. */
    private static final String ABSENT = "";

    /** What a key may hold: the last version that was acknowledged or read, or one that is in doubt. */
    private static final class Slot {
        final String key;
        final Set<String> inDoubt = new HashSet<>();
        String known = ABSENT;
        boolean busy;

        Slot(String key) {
            this.key = key;
        }
    }

    private final World world;
    private final Address address = Buckets.address("versions");
    private final BucketLayout layout;
    private final List<Slot> slots = Stream.of("a", "b", "c").map(Slot::new).toList();

    BucketModel(World world) {
        this.world = world;
        this.layout = create(world, address);
    }

    static BucketLayout create(World world, Address bucket) {
        world.ask(bucket, new BucketCommands.Create(World.ACCOUNT, World.REGION, BucketSettings.NONE, false));
        return world.ask(bucket, new BucketCommands.Locate()).layout();
    }

    /** The last chunk of a version, after this many others. Its text serves as its checksum. */
    static NewContent content(Blob staged, String version, int earlierChunks) {
        byte[] last = version.getBytes(UTF_8);
        return new NewContent(
                staged,
                last,
                (long) earlierChunks * Blob.CHUNK_BYTES + last.length,
                Digests.md5(last),
                new ObjectChecksum(ChecksumKind.DEFAULT, new byte[8], 0));
    }

    @Override
    public void act() {
        Slot slot = world.oneOf(slots);
        if (slot.busy) {
            return;
        }
        slot.busy = true;
        String version = "v" + world.tick();
        switch (world.random.nextInt(8)) {
            case 0, 1 -> change(slot, version, put(slot, content(null, version, 0), version));
            case 2 -> change(slot, ABSENT, new ObjectCommands.Delete(slot.key, WriteCondition.NONE, CAUSE));
            case 3 ->
                step(
                        slot,
                        new BlobCommands.Stage(slot.key, WriteCondition.NONE),
                        blob -> stream(
                                slot,
                                blob,
                                version,
                                () -> change(slot, version, put(slot, content(blob, version, 1), version))));
            case 4 -> uploadInParts(slot, version);
            default -> read(slot);
        }
    }

    private static ObjectMetadata labelled(String version) {
        return NO_METADATA.withTags(Map.of("version", version));
    }

    private static ObjectCommands.Put put(Slot slot, NewContent content, String version) {
        return new ObjectCommands.Put(slot.key, content, labelled(version), WriteCondition.NONE, CAUSE);
    }

    private void uploadInParts(Slot slot, String version) {
        step(
                slot,
                new MultipartCommands.Begin(
                        slot.key, UploadId.Terms.of(null, null), World.ACCOUNT, null, false, labelled(version)),
                begun -> {
                    UploadId id = begun.upload().id();
                    step(
                            slot,
                            new MultipartCommands.StagePart(id),
                            staged -> stream(
                                    slot,
                                    staged.blob(),
                                    version,
                                    () -> step(
                                            slot,
                                            new MultipartCommands.AddPart(id, 1, content(staged.blob(), version, 1)),
                                            part -> {
                                                PartList list = new PartList(
                                                        List.of(new PartList.Entry(1, part.etag(), Map.of())),
                                                        Map.of(),
                                                        null,
                                                        null);
                                                change(
                                                        slot,
                                                        version,
                                                        new MultipartCommands.Complete(
                                                                id, list, WriteCondition.NONE, CAUSE));
                                            })));
                });
    }

    /** Now and then the client dies instead of going on. */
    private void stream(Slot slot, Blob blob, String version, Runnable finish) {
        step(slot, new BlobCommands.Write(blob, 0, version.getBytes(UTF_8)), done -> {
            if (world.chance(5)) {
                world.count("broken uploads");
                slot.busy = false;
            } else {
                finish.run();
            }
        });
    }

    /** A call that changes no object. If it fails, its client gives up and tidies nothing. */
    private <R> void step(Slot slot, Command<?, R> command, Consumer<R> next) {
        world.call(
                address,
                command,
                (reply, span) -> next.accept(reply),
                () -> slot.busy = false,
                rejection -> lapsed(slot, rejection));
    }

    private void change(Slot slot, String version, Command<?, ?> command) {
        world.call(
                address,
                command,
                (reply, span) -> {
                    slot.known = version;
                    slot.busy = false;
                },
                () -> {
                    slot.inDoubt.add(version);
                    slot.busy = false;
                },
                rejection -> lapsed(slot, rejection));
    }

    private static void lapsed(Slot slot, Rejection rejection) {
        assertThat(BucketError.in(rejection).error()).isEqualTo(BucketError.REQUEST_TIMEOUT);
        slot.busy = false;
    }

    private void read(Slot slot) {
        world.call(
                address,
                new ObjectCommands.Open(slot.key),
                (opened, span) -> {
                    String version = opened.object().metadata().tags().get("version");
                    saw(slot, version);
                    world.soon(() -> {
                        // A reader can lose its lease and be cut off, but it never gets the chunks of another version.
                        chunksOf(opened.object(), partsOf(opened))
                                .forEach(chunk -> World.require(
                                        chunk == null || chunk.equals(version), "one version", chunk, version));
                        world.attempt(
                                address,
                                new BlobCommands.Release(opened.object().blob()));
                    });
                },
                () -> slot.busy = false,
                rejection -> saw(slot, ABSENT));
    }

    private void saw(Slot slot, String version) {
        World.require(
                version.equals(slot.known) || slot.inDoubt.contains(version),
                "a read shows the latest write",
                version,
                slot.known);
        world.count("objects read");
        slot.known = version;
        slot.busy = false;
    }

    /** None if they have been freed, in which case no chunk is found either. */
    private List<StoredPart> partsOf(ObjectCommands.Opened opened) {
        StoreReader store = world.store.committed();
        return store.get(layout.chunks(opened.object().blob())) == null ? List.of() : opened.parts(store);
    }

    /** Null for one that is missing. */
    private List<String> chunksOf(StoredObject object, List<StoredPart> parts) {
        Blob blob =
                new Blob(object.content(), parts.isEmpty() ? 0 : parts.get(0).id());
        return LongStream.range(0, Blob.chunksIn(object.size()))
                .mapToObj(index -> world.store.committed().get(layout.chunk(blob, index)))
                .map(chunk -> chunk == null ? null : new String(chunk, UTF_8))
                .toList();
    }

    /** Uploads that their clients left are aborted, and their leases run out as the clock goes on. */
    @Override
    public boolean drain() {
        world.store.committed().forEach(layout.uploads(), row -> {
            String key = row.key().partsAfter(layout.uploads()).text();
            world.attempt(
                    address,
                    new MultipartCommands.Abort(
                            StoredUpload.decode(key, row.value()).id()));
        });
        return world.store.rowsUnder(layout.uploads()) + world.store.rowsUnder(layout.orphans()) == 0;
    }

    @Override
    public void audit() {
        int rows = 0;
        long bytes = 0;
        for (Slot slot : slots) {
            byte[] row = world.store.committed().get(layout.objects().text(slot.key));
            StoredObject object = row == null ? null : StoredObject.decode(row);
            saw(slot, object == null ? ABSENT : object.metadata().tags().get("version"));
            if (object != null) {
                List<StoredPart> parts = object.partCount() == 0
                        ? List.of()
                        : StoredPart.decode(world.store.committed().get(layout.chunks(object.blob())));
                assertThat(chunksOf(object, parts)).as("an object is whole").containsOnly(slot.known);
                rows += 1 + object.partCount() + chunksOf(object, parts).size();
                bytes += object.size();
            }
        }
        assertThat(world.store.rowsUnder(layout.space()) - world.store.rowsUnder(layout.totals()))
                .as("rows that no object needs are freed")
                .isEqualTo(rows);
        assertThat(world.ask(address, new BucketStatus.Get()).orElseThrow().bytes())
                .isEqualTo(bytes);
    }

    @Override
    public List<?> describe() {
        BucketStatus status = world.ask(address, new BucketStatus.Get()).orElseThrow();
        return List.of(status.home(), status.objects(), status.bytes(), status.uploads());
    }

    @Override
    public void destroy() {
        slots.forEach(slot -> world.ask(address, new ObjectCommands.Delete(slot.key, WriteCondition.NONE, CAUSE)));
        world.ask(address, new BucketCommands.Delete());
    }
}
