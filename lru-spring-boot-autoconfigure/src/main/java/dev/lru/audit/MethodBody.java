package dev.lru.audit;

import java.lang.invoke.MethodType;
import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.support.AopUtils;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/**
 * What a method does with {@code this}.
 *
 * @param calls its calls on {@code this}, with the lambdas and method references that capture it
 * @param fieldsRead the names of the fields of {@code this} that it reads
 * @param passesThis whether it hands {@code this} to other code, or stores it
 */
record MethodBody(List<Call> calls, Set<String> fieldsRead, boolean passesThis) {

    /**
     * A call, as a class file has it.
     *
     * @param signature the name and the descriptor, as in {@code find(J)Ljava/lang/String;}
     * @param virtual false for a call through {@code super}
     */
    record Call(String owner, String signature, boolean virtual) {

        /** The method that runs on an instance of this class. Null for a constructor. */
        @Nullable
        Method targetIn(Class<?> type) {
            Class<?> named = ClassUtils.resolveClassName(owner, type.getClassLoader());
            return Stream.concat(
                            Arrays.stream(ReflectionUtils.getAllDeclaredMethods(named)),
                            Arrays.stream(named.getMethods()))
                    .filter(method -> signature.startsWith(method.getName())
                            && signatureOf(method).equals(signature))
                    .findFirst()
                    .map(method -> AopUtils.getMostSpecificMethod(method, virtual ? type : null))
                    .orElse(null);
        }
    }

    static String signatureOf(Executable executable) {
        Class<?> returned = executable instanceof Method method ? method.getReturnType() : void.class;
        return (executable instanceof Method ? executable.getName() : "<init>")
                + MethodType.methodType(returned, executable.getParameterTypes())
                        .toMethodDescriptorString();
    }

    MethodBody plus(MethodBody other) {
        return new MethodBody(
                Stream.concat(calls.stream(), other.calls.stream()).toList(),
                Stream.concat(fieldsRead.stream(), other.fieldsRead.stream()).collect(Collectors.toSet()),
                passesThis || other.passesThis);
    }
}
