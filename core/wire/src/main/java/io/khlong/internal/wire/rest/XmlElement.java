package io.khlong.internal.wire.rest;

import com.ctc.wstx.api.WstxInputProperties;
import com.ctc.wstx.stax.WstxInputFactory;
import io.khlong.internal.wire.shape.MalformedInputException;
import java.io.ByteArrayInputStream;
import java.util.ArrayList;
import java.util.List;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/** An element of a request's XML. Its attributes count as children. */
record XmlElement(String name, String text, List<XmlElement> children) {
    private static final int MAX_DEPTH = 16;

    /** Enough to complete an upload of 10,000 parts. */
    private static final int MAX_ELEMENTS = 60_000;

    private static final WstxInputFactory FACTORY = new WstxInputFactory();

    static {
        FACTORY.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        FACTORY.setProperty(WstxInputProperties.P_MAX_ELEMENT_DEPTH, MAX_DEPTH);
        FACTORY.setProperty(WstxInputProperties.P_MAX_ELEMENT_COUNT, MAX_ELEMENTS);
        FACTORY.setProperty(WstxInputProperties.P_MAX_ATTRIBUTES_PER_ELEMENT, 4);
        FACTORY.getConfig().doParseLazily(false);
        // An object's key can hold control characters.
        FACTORY.setProperty(WstxInputProperties.P_ALLOW_XML11_ESCAPED_CHARS_IN_XML10, true);
    }

    static XmlElement leaf(String name, String text) {
        return new XmlElement(name, text, List.of());
    }

    /** Gives the root another name, since clients do not agree on it. */
    static XmlElement parse(byte[] document, String name) {
        try {
            XMLStreamReader in = FACTORY.createXMLStreamReader(new ByteArrayInputStream(document));
            in.nextTag();
            XmlElement root = read(in, name);
            while (in.hasNext()) {
                in.next();
            }
            in.close();
            return root;
        } catch (XMLStreamException e) {
            throw new MalformedInputException(String.valueOf(e.getMessage()));
        }
    }

    private static XmlElement read(XMLStreamReader in, String name) throws XMLStreamException {
        List<XmlElement> children = new ArrayList<>(0);
        for (int i = 0; i < in.getAttributeCount(); i++) {
            children.add(leaf("xsi:" + in.getAttributeLocalName(i), in.getAttributeValue(i)));
        }
        StringBuilder text = new StringBuilder();
        while (in.next() != XMLStreamConstants.END_ELEMENT) {
            if (in.isStartElement()) {
                children.add(read(in, in.getLocalName()));
            } else if (in.isCharacters() || in.getEventType() == XMLStreamConstants.CDATA) {
                text.append(in.getText());
            }
        }
        return new XmlElement(name, text.toString(), children);
    }

    List<XmlElement> named(String wanted) {
        List<XmlElement> found = List.of();
        for (XmlElement child : children) {
            if (child.name.equals(wanted)) {
                found = found.isEmpty() ? new ArrayList<>(1) : found;
                found.add(child);
            }
        }
        return found;
    }
}
