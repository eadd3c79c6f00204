package dev.lru.intercept.expression;

import static java.lang.invoke.MethodType.genericMethodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.MutableCallSite;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * An operation whose meaning depends on the run-time classes of its operands, their <em>shape</em>. It links each
 * shape once. The first few are tested inline, later ones are looked up, and past a bound they are left to Spring.
 */
final class InlineCache {

    private static final int INLINE_SHAPES = 8;
    private static final int MAX_SHAPES = 256;

    private static final MethodHandle MISS = Handles.find(MethodHandles.lookup(), "miss");
    private static final MethodHandle IS_SAME = Handles.find(MethodHandles.lookup(), "isSame");
    private static final MethodHandle HAS_CLASS = Handles.find(MethodHandles.lookup(), "hasClass");
    private static final MethodHandle GIVE_UP =
            MethodHandles.throwException(Object.class, Unsure.class).bindTo(new Unsure());

    /** Chooses the operation for a shape. */
    interface Linker {
        /**
         * Returns an operation that is right for all operands of the same shape as these, or throws to leave that shape
         * to Spring. A null, and each {@code Class} object, is a shape of its own.
         */
        MethodHandle link(@Nullable Object[] operands) throws Exception;
    }

    private final Linker linker;
    private final MutableCallSite site;
    private final Map<List<Shape>, MethodHandle> linked = new ConcurrentHashMap<>();

    private InlineCache(int arity, Linker linker) {
        this.linker = linker;
        site = new MutableCallSite(genericMethodType(arity));
    }

    static MethodHandle operation(int arity, Linker linker) {
        InlineCache cache = new InlineCache(arity, linker);
        cache.site.setTarget(MISS.bindTo(cache).asCollector(Object[].class, arity));
        return cache.site.dynamicInvoker();
    }

    @Nullable
    Object miss(@Nullable Object[] operands) throws Throwable {
        List<Shape> shapes = new ArrayList<>(operands.length);
        for (Object operand : operands) {
            shapes.add(Shape.of(operand));
        }
        MethodHandle spreader = linked.get(shapes);
        if (spreader == null) {
            if (linked.size() >= MAX_SHAPES) {
                throw new Unsure();
            }
            // Linking can run the application's code, so it holds no lock.
            spreader = install(shapes, link(operands));
        }
        return (Object) spreader.invokeExact(operands);
    }

    private MethodHandle link(@Nullable Object[] operands) {
        try {
            return linker.link(operands).asType(site.type());
        } catch (Exception leftToSpring) {
            return MethodHandles.dropArguments(GIVE_UP, 0, site.type().parameterList());
        }
    }

    private synchronized MethodHandle install(List<Shape> shapes, MethodHandle operation) {
        MethodHandle spreader = operation.asSpreader(Object[].class, shapes.size());
        if (linked.putIfAbsent(shapes, spreader) == null && linked.size() <= INLINE_SHAPES) {
            site.setTarget(MethodHandles.guardWithTest(test(shapes), operation, site.getTarget()));
        }
        return spreader;
    }

    private MethodHandle test(List<Shape> shapes) {
        MethodType type = site.type().changeReturnType(boolean.class);
        MethodHandle all = null;
        for (int i = shapes.size() - 1; i >= 0; i--) {
            MethodHandle one = MethodHandles.permuteArguments(shapes.get(i).test(), type, i);
            all = all == null ? one : MethodHandles.guardWithTest(one, all, MethodHandles.empty(type));
        }
        return Objects.requireNonNull(all, "An operation has operands");
    }

    static boolean isSame(@Nullable Class<?> expected, @Nullable Object operand) {
        return operand == expected;
    }

    static boolean hasClass(Class<?> expected, @Nullable Object operand) {
        return operand != null && operand.getClass() == expected;
    }

    /** With {@code itself}, the operand is that very class object, or null; otherwise it is an instance of the class. */
    private record Shape(@Nullable Class<?> type, boolean itself) {

        static Shape of(@Nullable Object operand) {
            return operand == null || operand instanceof Class
                    ? new Shape((Class<?>) operand, true)
                    : new Shape(operand.getClass(), false);
        }

        MethodHandle test() {
            return (itself ? IS_SAME : HAS_CLASS).bindTo(type);
        }

        // Written out because a record's generated methods take milliseconds to link, on a request's first call.
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Shape that && type == that.type && itself == that.itself;
        }

        @Override
        public int hashCode() {
            return Objects.hashCode(type);
        }
    }
}
