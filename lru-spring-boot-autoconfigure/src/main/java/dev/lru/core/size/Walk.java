package dev.lru.core.size;

import java.lang.reflect.Field;
import java.util.List;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** One weighing. It knows what each object holds, and leaves to a subclass which objects to visit. */
abstract sealed class Walk permits FullWalk, SampledWalk, QuickWalk {

    /** Whether the entry may keep far more alive than this walk could see. */
    boolean metHiddenMemory;

    /** Counts memory of the object that is being visited. */
    abstract void addBytes(long more);

    /** Takes in an object that the visited one refers to. */
    abstract void add(@Nullable Object object);

    /**
     * Asks for all the elements of an array or collection, or for a sample of them, in rising order.
     *
     * @param randomAccess whether it costs nothing to skip elements
     * @param addAt adds the element that has this index
     */
    abstract void addElements(int size, boolean randomAccess, IntConsumer addAt);

    /** Announces the size of the collection whose elements come next. */
    void expect(int elements) {}

    /** What a closed JDK object refers to. */
    List<Object> serialReferencesOf(Object object) {
        return SerialForm.referencesOf(object);
    }

    /** The bytes that each character of this text takes. */
    int bytesPerChar(CharSequence text) {
        return HeapLayout.bytesPerChar(text, 1);
    }

    /** Whether this walk reads the {@link Intrusive} classes. */
    abstract boolean intrudes();

    final void visit(Object object) {
        if (object instanceof String text) {
            addBytes(HeapLayout.string(text.length(), bytesPerChar(text)));
            return;
        }
        if (Singletons.includes(object)) {
            return;
        }
        Shape shape = Shapes.of(object.getClass());
        addBytes(shape.bytes());
        List<Field> fields = shape.fields();
        for (int i = 0; i < fields.size(); i++) {
            Object referent = read(fields.get(i), object);
            if (referent != null && !isCollaborator(referent)) {
                add(referent);
            }
        }
        Contents<Object> contents = shape.contents();
        if (shape.intrusive() && !intrudes()) {
            metHiddenMemory = true;
        } else if (contents != null) {
            contents.addTo(this, object);
        }
    }

    /** Only a field is judged by its looks. What a method returns, alone or in a collection, is its data. */
    private static boolean isCollaborator(Object referent) {
        return !(referent instanceof String)
                && Shapes.of(referent.getClass()).beanSign().marksABean(referent.getClass());
    }

    private static @Nullable Object read(Field field, Object owner) {
        try {
            return field.get(owner);
        } catch (IllegalAccessException e) {
            throw new LinkageError("An accessible field cannot be read: " + field, e);
        }
    }
}
