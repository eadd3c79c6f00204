package dev.lru.core.size;

import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds what a closed JDK object refers to. Serialization may read private fields and shows each object that it meets
 * to a hook, so this starts to serialize the object into nothing, and notes and drops each reference.
 */
final class SerialForm extends ObjectOutputStream {

    private final List<Object> references = new ArrayList<>();
    private boolean pastRoot;

    private SerialForm() throws IOException {
        super(OutputStream.nullOutputStream());
        enableReplaceObject(true);
    }

    static List<Object> referencesOf(Object object) {
        try (SerialForm form = new SerialForm()) {
            form.writeObject(object);
            return form.references;
        } catch (IOException declinesToBeSerialized) {
            return List.of();
        }
    }

    @Override
    protected @Nullable Object replaceObject(Object object) {
        if (pastRoot) {
            references.add(object);
            return null;
        }
        pastRoot = true;
        return object;
    }
}
