package dev.lru.audit;

import java.io.IOException;
import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/**
 * The bodies of the application's methods. They are read with Spring's own copy of ASM, which is no public API, from
 * class files that a native image lacks. Where either is missing, this logs once and knows no bodies.
 */
final class ClassFiles {

    private static final Log LOG = LogFactory.getLog(ClassFiles.class);

    private final Map<Class<?>, Map<Executable, MethodBody>> byClass = new HashMap<>();
    private boolean hasAsm = true;
    private boolean logged;

    /** Null for a method that is abstract, a framework's, or unreadable. */
    @Nullable
    MethodBody bodyOf(Method method) {
        return declaredBy(method.getDeclaringClass()).get(method);
    }

    /** The bodies of the methods and constructors of a class, and of all its supertypes. */
    Map<Executable, MethodBody> bodiesOf(Class<?> type) {
        Map<Executable, MethodBody> bodies = new HashMap<>(declaredBy(type));
        if (type.getSuperclass() != null) {
            bodies.putAll(bodiesOf(type.getSuperclass()));
        }
        for (Class<?> implemented : type.getInterfaces()) {
            bodies.putAll(bodiesOf(implemented));
        }
        return bodies;
    }

    private Map<Executable, MethodBody> declaredBy(Class<?> type) {
        return hasAsm && !BeanScan.isFramework(type) ? byClass.computeIfAbsent(type, this::read) : Map.of();
    }

    private Map<Executable, MethodBody> read(Class<?> type) {
        try {
            Map<String, MethodBody> bySignature = ClassFileReader.read(type);
            List<Executable> executables = new ArrayList<>(List.of(type.getDeclaredConstructors()));
            // A bridge only passes on a call that has come through the proxy.
            Arrays.stream(type.getDeclaredMethods())
                    .filter(method -> !method.isBridge())
                    .forEach(executables::add);
            Map<Executable, MethodBody> bodies = new HashMap<>();
            for (Executable executable : executables) {
                MethodBody body = bySignature.get(MethodBody.signatureOf(executable));
                if (body != null) {
                    bodies.put(executable, body);
                }
            }
            return bodies;
        } catch (IOException | RuntimeException | LinkageError e) {
            hasAsm = !(e instanceof LinkageError
                    && String.valueOf(e.getMessage()).matches(".*springframework.asm.*"));
            if (!logged) {
                logged = true;
                LOG.info("Cannot read the class file of " + type.getName()
                        + ", so calls through this are not checked in it, or in others that cannot be read: " + e);
            }
            return Map.of();
        }
    }
}
