package dev.lru.intercept.expression;

import java.lang.constant.ConstantDescs;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import org.jspecify.annotations.Nullable;

/** The template that {@link ConstantHandles} copies for each expression. Only the copies are initialized. */
final class TermFunction extends CallFunction {

    private static final MethodHandle TERM = term();

    private static MethodHandle term() {
        try {
            return MethodHandles.classData(MethodHandles.lookup(), ConstantDescs.DEFAULT_NAME, MethodHandle.class);
        } catch (IllegalAccessException e) {
            throw new LinkageError("A class cannot read its own class data", e);
        }
    }

    @Override
    public @Nullable Object apply(Object target, @Nullable Object[] args, @Nullable Object result) {
        try {
            return (Object) TERM.invokeExact(target, args, result);
        } catch (Throwable leftToSpring) {
            return UNSURE;
        }
    }
}
