package io.khlong.internal.firehose.s3;

import static io.khlong.internal.engine.Invariants.check;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.khlong.internal.engine.FolderEntries;
import io.khlong.internal.firehose.stream.DeliveredObject;
import io.khlong.internal.kit.Digests;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.channels.FileChannel;
import java.nio.file.AtomicMoveNotSupportedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Buckets as folders. An object appears whole, by a rename, and is synced before its records are freed. */
public record LocalBuckets(Path root) implements ObjectStore {
    /** Within the data folder. */
    public static final String FOLDER = "buckets";

    /** What common file systems allow in a name. */
    private static final int MAX_NAME_BYTES = 255;

    private static final int KEPT_CHARACTERS = 40;
    private static final boolean WINDOWS = System.getProperty("os.name").startsWith("Windows");

    /** The last alternative matches the first letter of a device name such as CON, which no file can have. */
    private static final Pattern UNFIT_ON_WINDOWS =
            Pattern.compile("[\\x00-\\x1f\\\\:*?\"<>|]|[. ]$|^(?i)(?=(?:con|prn|aux|nul|com\\d|lpt\\d) *(?:\\.|$)).");

    private static final Pattern UNFIT = WINDOWS ? UNFIT_ON_WINDOWS : Pattern.compile("\\x00");

    @Override
    public DeliveredObject.Place place() {
        return DeliveredObject.Place.FOLDER;
    }

    @Override
    public OutputStream stage(Path file) throws IOException {
        return Files.newOutputStream(file);
    }

    @Override
    public CompletableFuture<Void> put(Name name, Path file, @Nullable String contentEncoding) {
        try {
            Path target = pathOf(name.bucket(), name.key());
            createFolders(requireNonNull(target.getParent()));
            move(file, target);
            FolderEntries.sync(requireNonNull(target.getParent()));
            return completedFuture(null);
        } catch (IOException e) {
            return CompletableFuture.failedFuture(new StoreFailedException("S3.InternalError", name, e.toString()));
        }
    }

    /** Opens an object's file, but none that a link leads to outside its bucket's folder. */
    public FileChannel open(String bucket, String key) throws IOException {
        Path file = pathOf(bucket, key).toRealPath();
        if (!file.startsWith(root.resolve(fileName(bucket)).toRealPath()) || !Files.isRegularFile(file)) {
            throw new NoSuchFileException(key);
        }
        return FileChannel.open(file);
    }

    private Path pathOf(String bucketName, String key) {
        Path bucket = root.toAbsolutePath().normalize().resolve(fileName(bucketName));
        String relative = Arrays.stream(key.split("/", -1))
                .filter(segment -> !segment.isEmpty())
                .map(LocalBuckets::fileName)
                .collect(Collectors.joining("/"));
        // Through a URI, because that names the file in UTF-8 whatever the process's locale is.
        String folder = bucket.toUri().toString().replaceFirst("/$", "");
        Path path = Path.of(URI.create(folder + "/" + UrlPath.encode(relative)));
        check(path.normalize().equals(path) && path.startsWith(bucket), "an object stays within its bucket's folder");
        return path;
    }

    private static String fileName(String segment) {
        String name = UNFIT.matcher(ObjectKeys.defuse(segment))
                .replaceAll(unfit -> "%"
                        + HexFormat.of().withUpperCase().toHexDigits((byte)
                                unfit.group().charAt(0)));
        byte[] bytes = name.getBytes(UTF_8);
        if (bytes.length <= MAX_NAME_BYTES) {
            return name;
        }
        // The end stays too, since it may be an extension.
        return name.substring(0, name.offsetByCodePoints(0, KEPT_CHARACTERS)) + "~" + Digests.hex(Digests.md5(bytes))
                + "~" + name.substring(name.offsetByCodePoints(name.length(), -KEPT_CHARACTERS / 4));
    }

    /** One at a time, or a folder that another worker has made but not yet synced would pass for a durable one. */
    private static synchronized void createFolders(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) {
            Path parent = requireNonNull(folder.getParent());
            createFolders(parent);
            Files.createDirectories(folder);
            FolderEntries.sync(parent);
        }
    }

    private static void move(Path file, Path target) throws IOException {
        sync(file);
        try {
            Files.move(file, target, StandardCopyOption.ATOMIC_MOVE);
        } catch (AtomicMoveNotSupportedException e) {
            // The buckets are a volume of their own. Query engines skip a name that starts with a dot.
            Path hidden = target.resolveSibling(
                    "." + Digests.hex(Digests.md5(target.toUri().toString().getBytes(UTF_8))));
            Files.copy(file, hidden, StandardCopyOption.REPLACE_EXISTING);
            sync(hidden);
            Files.move(hidden, target, StandardCopyOption.ATOMIC_MOVE);
        }
    }

    private static void sync(Path file) throws IOException {
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
            channel.force(true);
        }
    }
}
