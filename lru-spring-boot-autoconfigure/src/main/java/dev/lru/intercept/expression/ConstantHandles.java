package dev.lru.intercept.expression;

import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import org.jspecify.annotations.Nullable;
import org.springframework.core.io.ClassPathResource;
import org.springframework.util.ClassUtils;

/**
 * Gives each term a hidden class of its own. The JIT inlines through a method handle only when it is a constant, and a
 * static final field is one. The class is unloaded with its last instance.
 */
final class ConstantHandles {

    private static final byte @Nullable [] TEMPLATE = readTemplate();

    private ConstantHandles() {}

    /** Returns null where classes cannot be defined at run time. */
    static @Nullable CallFunction wrap(MethodHandle term) {
        if (TEMPLATE == null) {
            return null;
        }
        try {
            Class<?> copy = MethodHandles.lookup()
                    .defineHiddenClassWithClassData(TEMPLATE, term, true)
                    .lookupClass();
            return (CallFunction) copy.getDeclaredConstructor().newInstance();
        } catch (ReflectiveOperationException | LinkageError | SecurityException e) {
            return null;
        }
    }

    private static byte @Nullable [] readTemplate() {
        try {
            return new ClassPathResource(ClassUtils.getClassFileName(TermFunction.class), TermFunction.class)
                    .getContentAsByteArray();
        } catch (IOException e) {
            return null;
        }
    }
}
