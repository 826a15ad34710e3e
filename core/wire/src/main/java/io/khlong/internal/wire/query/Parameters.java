package io.khlong.internal.wire.query;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.khlong.internal.wire.shape.Limits;
import io.khlong.internal.wire.shape.MalformedInputException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Query parameters, as a tree of their dotted names. */
public final class Parameters {
    private static final int MAX_PARAMETERS = 20_000;
    private static final int MAX_DEPTH = 16;

    /** Each dot in a name can cost a node, which is a hundred times its size. */
    private static final int MAX_NODES = 50_000;

    private @Nullable String value;
    private @Nullable Map<String, Parameters> children;
    private int descendants;

    /** Reads a form or a query string. Unlike the usual decoders, it refuses bad UTF-8 instead of replacing it. */
    public void addForm(byte[] form) {
        forEachIn(form, this::put);
    }

    /** As {@link #addForm}, for a reader that wants the names as they are. */
    public static void forEachIn(byte[] form, BiConsumer<String, String> reader) {
        byte[] scratch = new byte[Math.min(form.length, Limits.MAX_TEXT_LENGTH)];
        int count = 0;
        for (int start = 0; start < form.length; ) {
            int end = indexOf(form, '&', start, form.length);
            int equals = indexOf(form, '=', start, end);
            if (++count > MAX_PARAMETERS) {
                throw new MalformedInputException("The request has more than " + MAX_PARAMETERS + " parameters");
            }
            reader.accept(decode(form, start, equals, scratch), decode(form, equals + 1, end, scratch));
            start = end + 1;
        }
    }

    /** Decodes one name, value or path in the same way. */
    public static String decode(String encoded) {
        byte[] bytes = encoded.getBytes(ISO_8859_1);
        return decode(bytes, 0, bytes.length, new byte[bytes.length]);
    }

    public void put(String dottedName, String value) {
        Parameters node = this;
        for (int start = 0, depth = 0; start <= dottedName.length() && depth < MAX_DEPTH; depth++) {
            int dot = dottedName.indexOf('.', start);
            int end = dot < 0 ? dottedName.length() : dot;
            if (node.children == null) {
                node.children = new HashMap<>();
            }
            node = node.children.computeIfAbsent(dottedName.substring(start, end), name -> newDescendant());
            start = end + 1;
        }
        node.value = value;
    }

    private Parameters newDescendant() {
        if (++descendants > MAX_NODES) {
            throw new MalformedInputException("The parameters' names have more than " + MAX_NODES + " parts");
        }
        return new Parameters();
    }

    /** Frees the tree, which a call that waits would otherwise keep. */
    public void clear() {
        children = null;
    }

    /** The value of a top-level parameter. */
    public @Nullable String get(String name) {
        Parameters child = child(name);
        return child == null ? null : child.value;
    }

    @Nullable
    String value() {
        return value;
    }

    @Nullable
    Parameters child(String name) {
        return children == null ? null : children.get(name);
    }

    /** The children that are numbered, in that order. */
    List<Parameters> numbered() {
        if (children == null) {
            return List.of();
        }
        NavigableMap<Integer, Parameters> byNumber = new TreeMap<>();
        children.forEach((name, child) -> {
            if (!name.isEmpty() && name.length() < 10 && name.chars().allMatch(c -> c >= '0' && c <= '9')) {
                byNumber.put(Integer.parseInt(name), child);
            }
        });
        return List.copyOf(byNumber.values());
    }

    private static int indexOf(byte[] bytes, char wanted, int from, int to) {
        int at = from;
        while (at < to && bytes[at] != wanted) {
            at++;
        }
        return at;
    }

    private static String decode(byte[] form, int from, int to, byte[] scratch) {
        int length = 0;
        boolean ascii = true;
        for (int at = from; at < to; at++) {
            byte next = form[at];
            if (next == '%') {
                if (at + 2 >= to || !HexFormat.isHexDigit(form[at + 1]) || !HexFormat.isHexDigit(form[at + 2])) {
                    throw new MalformedInputException("A % in the parameters is not followed by two hex digits");
                }
                next = (byte) (HexFormat.fromHexDigit(form[at + 1]) << 4 | HexFormat.fromHexDigit(form[at + 2]));
                at += 2;
            } else if (next == '+') {
                next = ' ';
            }
            if (length == scratch.length) {
                throw new MalformedInputException("A parameter is longer than " + Limits.MAX_TEXT_LENGTH + " bytes");
            }
            ascii &= next >= 0;
            scratch[length++] = next;
        }
        if (ascii) {
            return new String(scratch, 0, length, ISO_8859_1);
        }
        try {
            return UTF_8.newDecoder()
                    .decode(ByteBuffer.wrap(scratch, 0, length))
                    .toString();
        } catch (CharacterCodingException e) {
            throw new MalformedInputException("A parameter is not valid UTF-8");
        }
    }
}
