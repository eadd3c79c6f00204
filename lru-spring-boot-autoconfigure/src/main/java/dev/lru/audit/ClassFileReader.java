package dev.lru.audit;

import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.asm.ClassReader;
import org.springframework.asm.ClassVisitor;
import org.springframework.asm.MethodVisitor;
import org.springframework.asm.Opcodes;
import org.springframework.asm.SpringAsmInfo;
import org.springframework.asm.Type;

/** Reads the bodies of the instance methods of one class. Its callers are ready for any failure. */
final class ClassFileReader extends ClassVisitor {

    private final Class<?> type;
    private final Map<String, MethodBody> bodies;

    /** Whether this reads an anonymous or local class, in which the instance of {@code type} is the outer one. */
    private final boolean inner;

    private final List<String> localClasses = new ArrayList<>();
    private String name = "";
    private @Nullable String enclosingMethod;

    private ClassFileReader(Class<?> type, Map<String, MethodBody> bodies, boolean inner) {
        super(SpringAsmInfo.ASM_VERSION);
        this.type = type;
        this.bodies = bodies;
        this.inner = inner;
    }

    /** By {@linkplain MethodBody#signatureOf signature}. A method's body includes its anonymous classes. */
    static Map<String, MethodBody> read(Class<?> type) throws IOException {
        Map<String, MethodBody> bodies = new HashMap<>();
        ClassFileReader outer = new ClassFileReader(type, bodies, false);
        outer.parse(Type.getInternalName(type));
        for (String local : outer.localClasses) {
            new ClassFileReader(type, bodies, true).parse(local);
        }
        return bodies;
    }

    /** What an instance method does with one parameter. Null for an abstract method. */
    static @Nullable MethodBody usesOfParameter(Method method, int position) throws IOException {
        int slot = 1;
        for (int before = 0; before < position; before++) {
            slot += Type.getType(method.getParameterTypes()[before]).getSize();
        }
        List<MethodBody> read = new ArrayList<>();
        visit(method.getDeclaringClass(), MethodBody.signatureOf(method), new MethodBodyReader(null, slot, read::add));
        return read.isEmpty() ? null : read.get(0);
    }

    /** Shows the visitor one method's instructions, if the class itself has any for that signature. */
    static void visit(Class<?> type, String signature, MethodVisitor visitor) throws IOException {
        parse(type, Type.getInternalName(type), new ClassVisitor(SpringAsmInfo.ASM_VERSION) {
            @Override
            public @Nullable MethodVisitor visitMethod(
                    int access,
                    String method,
                    String descriptor,
                    @Nullable String generics,
                    String @Nullable [] exceptions) {
                return signature.equals(method + descriptor) && (access & Opcodes.ACC_ABSTRACT) == 0 ? visitor : null;
            }
        });
    }

    private void parse(String internalName) throws IOException {
        name = internalName;
        parse(type, internalName, this);
    }

    private static void parse(Class<?> type, String internalName, ClassVisitor visitor) throws IOException {
        try (InputStream bytes = type.getResourceAsStream("/" + internalName + ".class")) {
            if (bytes == null) {
                throw new IOException("There is no " + internalName + ".class");
            }
            new ClassReader(bytes).accept(visitor, ClassReader.SKIP_DEBUG | ClassReader.EXPAND_FRAMES);
        }
    }

    @Override
    public void visitInnerClass(String innerClass, @Nullable String memberOf, @Nullable String simpleName, int access) {
        if (memberOf == null && innerClass.startsWith(name + "$")) {
            localClasses.add(innerClass);
        }
    }

    @Override
    public void visitOuterClass(String owner, @Nullable String method, @Nullable String descriptor) {
        enclosingMethod = method == null ? null : method + descriptor;
    }

    @Override
    public @Nullable MethodVisitor visitMethod(
            int access, String method, String descriptor, @Nullable String generics, String @Nullable [] exceptions) {
        String signature = inner ? enclosingMethod : method + descriptor;
        if (signature == null || (access & (Opcodes.ACC_STATIC | Opcodes.ACC_ABSTRACT | Opcodes.ACC_NATIVE)) != 0) {
            return null;
        }
        return new MethodBodyReader(
                inner ? Type.getDescriptor(type) : null,
                inner ? MethodBodyReader.NO_SLOT : 0,
                body -> bodies.merge(signature, body, MethodBody::plus));
    }
}
