package dev.lru.core.size;

import java.lang.reflect.Field;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How to weigh the instances of one class.
 *
 * @param bytes the size of the instance itself
 * @param fields the references that reflection can follow
 * @param contents adds what reflection cannot reach
 * @param intrusive whether reading the contents is {@link Intrusive}
 */
record Shape(
        long bytes, List<Field> fields, @Nullable Contents<Object> contents, boolean intrusive, BeanSign beanSign) {

    static final Shape SHARED = new Shape(0, List.of(), null, false, BeanSign.NONE);

    boolean isLeaf() {
        return contents == null && fields.isEmpty();
    }
}
