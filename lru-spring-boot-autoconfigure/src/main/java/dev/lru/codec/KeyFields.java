package dev.lru.codec;

import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Field;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.asm.ClassReader;
import org.springframework.asm.ClassVisitor;
import org.springframework.asm.Handle;
import org.springframework.asm.MethodVisitor;
import org.springframework.asm.SpringAsmInfo;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** Finds the private fields that decide whether two keys are equal. */
public final class KeyFields {

    // The values are JDK types, so a record class that outlives the application does not hold on to our class loader.
    private static final ClassValue<Optional<Field[]>> RECORDS = new ClassValue<>() {
        @Override
        protected Optional<Field[]> computeValue(Class<?> type) {
            try {
                return hasGeneratedEquals(type) ? Optional.of(componentFields(type)) : Optional.empty();
            } catch (IOException | RuntimeException unreadable) {
                return Optional.empty();
            }
        }
    };

    private KeyFields() {}

    /** Returns a record's fields, or nothing if they are closed to us or the record has an equals of its own. */
    public static Optional<Field[]> ofRecord(Class<?> type) {
        return RECORDS.get(type);
    }

    // Equality compares the fields. An accessor may be overridden to return something else.
    static Field[] componentFields(Class<?> type) {
        return Arrays.stream(type.getRecordComponents())
                .map(RecordComponent::getName)
                .map(name -> open(type, name))
                .toArray(Field[]::new);
    }

    private static Field open(Class<?> type, String name) {
        Field field = Objects.requireNonNull(ReflectionUtils.findField(type, name), name);
        field.setAccessible(true);
        return field;
    }

    // Reflection shows the compiler's equals and a hand-written final one alike; only the bytecode differs.
    private static boolean hasGeneratedEquals(Class<?> type) throws IOException {
        try (InputStream bytecode = type.getResourceAsStream(ClassUtils.getClassFileName(type))) {
            if (bytecode == null) {
                return false;
            }
            EqualsFinder finder = new EqualsFinder();
            new ClassReader(bytecode).accept(finder, ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
            return finder.generated;
        }
    }

    private static final class EqualsFinder extends ClassVisitor {

        private boolean generated;

        EqualsFinder() {
            super(SpringAsmInfo.ASM_VERSION);
        }

        @Override
        public @Nullable MethodVisitor visitMethod(
                int access, String name, String descriptor, String signature, String[] exceptions) {
            if (!name.equals("equals")) {
                return null;
            }
            return new MethodVisitor(api) {
                @Override
                public void visitInvokeDynamicInsn(String call, String type, Handle bootstrap, Object... arguments) {
                    generated |= bootstrap.getOwner().equals("java/lang/runtime/ObjectMethods");
                }
            };
        }
    }
}
