package dev.lru.intercept.expression;

import org.jspecify.annotations.Nullable;

/** A value computed from one call of a cached method, such as its key. Thread-safe. */
public abstract class CallFunction {

    /** The answer that leaves this call to Spring, which then finds the value or throws its usual exception. */
    public static final Object UNSURE = new Object();

    protected CallFunction() {}

    /**
     * Evaluates the function. It never throws, and has no side effects but those of the methods that an expression
     * calls.
     *
     * @param target the object behind the proxy
     * @param args the arguments as the proxy received them, with varargs still in their array
     * @param result the value of {@code #result}
     * @return {@link #UNSURE}, or what Spring evaluates, before it rejects a null key or converts a condition to a
     *     boolean
     */
    public abstract @Nullable Object apply(Object target, @Nullable Object[] args, @Nullable Object result);

    /** The position of the argument that is this function's value whenever it is not null, or else -1. */
    public int plainArgument() {
        return -1;
    }

    /** Whether the value is always a {@code SimpleKey} of all the arguments as they are. */
    public boolean isKeyOfAllArguments() {
        return false;
    }
}
