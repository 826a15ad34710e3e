package io.khlong.internal.wire.query;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.ctc.wstx.api.WstxOutputProperties;
import com.ctc.wstx.stax.WstxOutputFactory;
import io.khlong.internal.wire.shape.ListShape;
import io.khlong.internal.wire.shape.MapShape;
import io.khlong.internal.wire.shape.Member;
import io.khlong.internal.wire.shape.ShapeSink;
import io.khlong.internal.wire.shape.StructureShape;
import io.khlong.internal.wire.text.XmlText;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import javax.xml.XMLConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;
import org.codehaus.stax2.XMLStreamWriter2;
import org.jspecify.annotations.Nullable;

/** Streams a reply in XML. */
public final class XmlSink implements ShapeSink {
    private static final WstxOutputFactory FACTORY = new WstxOutputFactory();

    private static final byte[] REST_DECLARATION = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n".getBytes(UTF_8);

    static {
        FACTORY.configureForSpeed();
        // A literal carriage return would be read back as a newline, and fail the client's MD5 check.
        FACTORY.setProperty(WstxOutputProperties.P_OUTPUT_ESCAPE_CR, true);
    }

    private final XMLStreamWriter xml;
    private final boolean rest;
    private @Nullable String flattenedAs;

    private XmlSink(XMLStreamWriter xml, boolean rest) {
        this.xml = xml;
        this.rest = rest;
    }

    public static void document(OutputStream out, String root, String namespace, Consumer<XmlSink> content) {
        write(out, false, root, namespace, content);
    }

    private static void write(
            OutputStream out, boolean rest, String root, String namespace, Consumer<XmlSink> content) {
        try {
            XMLStreamWriter xml = FACTORY.createXMLStreamWriter(out, "UTF-8");
            if (!rest) {
                xml.writeStartDocument("UTF-8", "1.0");
            }
            xml.writeStartElement(root);
            if (!namespace.isEmpty()) {
                xml.writeDefaultNamespace(namespace);
            }
            content.accept(new XmlSink(xml, rest));
            xml.writeEndElement();
            xml.writeEndDocument();
            xml.close();
        } catch (XMLStreamException e) {
            throw new IllegalStateException(e);
        }
    }

    /** As S3 writes one: with just this declaration, on a line of its own, which some clients cut off. */
    public static void restDocument(OutputStream out, String root, String namespace, Consumer<XmlSink> content) {
        try {
            out.write(REST_DECLARATION);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        write(out, true, root, namespace, content);
    }

    /** One element, for a document that is written in parts. */
    public static void fragment(OutputStream out, String name, Consumer<XmlSink> content) {
        try {
            XmlSink sink = new XmlSink(FACTORY.createXMLStreamWriter(out, "UTF-8"), false);
            sink.element(name, () -> content.accept(sink));
            sink.xml.close();
        } catch (XMLStreamException e) {
            throw new IllegalStateException(e);
        }
    }

    public void element(String name, Runnable content) {
        try {
            xml.writeStartElement(name);
            content.run();
            xml.writeEndElement();
        } catch (XMLStreamException e) {
            throw new IllegalStateException(e);
        }
    }

    public void element(String name, String text) {
        element(name, () -> string(text));
    }

    @Override
    public <T> void member(Member<T> member, @Nullable T value) {
        if (value == null) {
            return;
        }
        if (member.location() == Member.Location.ATTRIBUTE) {
            schemaAttribute(member.queryName(), value.toString());
        } else if (member.location() != Member.Location.BODY) {
            return;
        } else if (member.flattened()) {
            flattenedAs = member.queryName();
            member.shape().write(this, value);
        } else {
            element(member.queryName(), () -> member.shape().write(this, value));
        }
    }

    /** The only attribute in AWS's models is {@code xsi:type}. */
    private void schemaAttribute(String name, String value) {
        try {
            xml.writeAttribute("xmlns:xsi", XMLConstants.W3C_XML_SCHEMA_INSTANCE_NS_URI);
            xml.writeAttribute(name, value);
        } catch (XMLStreamException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public <T> void structure(StructureShape<T> shape, T value) {
        shape.writeMembers(this, value);
    }

    @Override
    public <T> void list(ListShape<T> shape, List<T> items) {
        String name = elementName(shape.itemName());
        for (T item : items) {
            element(name, () -> shape.item().write(this, item));
        }
    }

    @Override
    public <V> void map(MapShape<V> shape, Map<String, V> entries) {
        String name = elementName("entry");
        entries.forEach((key, value) -> element(name, () -> {
            element(shape.keyName(), key);
            element(shape.valueName(), () -> shape.value().write(this, value));
        }));
    }

    private String elementName(String whenWrapped) {
        String name = requireNonNullElse(flattenedAs, whenWrapped);
        flattenedAs = null;
        return name;
    }

    @Override
    public void string(String value) {
        try {
            if (rest) {
                writeExactly(value);
            } else {
                xml.writeCharacters(XmlText.replaceForbidden(value));
            }
        } catch (XMLStreamException e) {
            throw new IllegalStateException(e);
        }
    }

    /** A changed key would name another object, so like S3 this writes references that XML 1.0 does not allow. */
    private void writeExactly(String value) throws XMLStreamException {
        String left = value;
        for (int at = XmlText.indexOfForbidden(left); at >= 0; at = XmlText.indexOfForbidden(left)) {
            xml.writeCharacters(left.substring(0, at));
            ((XMLStreamWriter2) xml).writeRaw("&#x" + Integer.toHexString(left.charAt(at)) + ";");
            left = left.substring(at + 1);
        }
        xml.writeCharacters(left);
    }

    @Override
    public void integer(long value) {
        string(Long.toString(value));
    }

    @Override
    public void decimal(double value) {
        string(Double.toString(value));
    }

    @Override
    public void bool(boolean value) {
        string(Boolean.toString(value));
    }

    @Override
    public void blob(byte[] value) {
        string(Base64.getEncoder().encodeToString(value));
    }

    @Override
    public void timestamp(Instant value) {
        string(Timestamps.ISO_MILLIS.format(value));
    }

    /** Loaded only by a reply that has a time. */
    private static final class Timestamps {
        /** S3 always writes three decimals, and some clients parse nothing else. */
        static final DateTimeFormatter ISO_MILLIS =
                new DateTimeFormatterBuilder().appendInstant(3).toFormatter(Locale.ROOT);
    }
}
