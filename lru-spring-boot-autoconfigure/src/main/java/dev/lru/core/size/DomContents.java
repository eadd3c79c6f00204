package dev.lru.core.size;

import org.w3c.dom.Attr;
import org.w3c.dom.NamedNodeMap;
import org.w3c.dom.Node;

/** What a node of the JDK's DOM holds. Any node keeps its whole document alive. */
final class DomContents {

    private DomContents() {}

    static void addTo(Walk walk, Object object) {
        Node node = (Node) object;
        walk.add(node.getOwnerDocument());
        walk.add(node.getNodeName());
        walk.add(node.getNodeValue());
        walk.add(node.getNextSibling());
        // Asking an attribute for its child would create one.
        walk.add(node instanceof Attr ? null : node.getFirstChild());
        if (node.hasAttributes()) {
            NamedNodeMap attributes = node.getAttributes();
            walk.addBytes(2 * HeapLayout.object(2, Short.BYTES) + HeapLayout.references(attributes.getLength()));
            walk.addElements(attributes.getLength(), true, index -> walk.add(attributes.item(index)));
        }
    }
}
