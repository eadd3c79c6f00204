package dev.lru.intercept;

import java.lang.reflect.Method;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.TargetClassAware;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.core.MethodClassKey;

/**
 * Finds a call's plan. A proxy passes the same {@code Method} object on every call, so an index by identity answers
 * nearly all of them, and without the cost of {@code Method.equals}.
 */
final class Plans {

    /** Keeps the index bounded should some caller pass a new copy of the method each time. */
    private static final int MOST_INDEXED_FOR_EACH_PLAN = 16;

    private record Entry(
            Method method,
            Class<?> type,
            Plan plan,
            @Nullable Entry next) {}

    private final BiFunction<Method, Class<?>, Plan> planner;
    private final Map<MethodClassKey, Plan> plans = new ConcurrentHashMap<>();

    /** Read without a lock: entries are immutable, and one that is not yet visible only means the slower way. */
    private @Nullable Entry[] index = new Entry[256];

    private int indexed;

    Plans(BiFunction<Method, Class<?>, Plan> planner) {
        this.planner = planner;
    }

    @Nullable
    Plan find(Method method, Object target) {
        Plan plan = find(method, target.getClass());
        // The class of a target that is itself a proxy says nothing of what it stands for.
        return plan == null && target instanceof TargetClassAware
                ? find(method, AopProxyUtils.ultimateTargetClass(target))
                : plan;
    }

    private @Nullable Plan find(Method method, Class<?> type) {
        @Nullable Entry[] buckets = index;
        for (Entry entry = buckets[bucket(method, buckets.length)]; entry != null; entry = entry.next()) {
            if (same(entry.method(), method) && entry.type() == type) {
                return entry.plan();
            }
        }
        return null;
    }

    Plan make(Method method, Object target) {
        Class<?> targetClass = AopProxyUtils.ultimateTargetClass(target);
        MethodClassKey key = new MethodClassKey(method, targetClass);
        Plan plan = plans.get(key);
        if (plan == null) {
            // Planning may create beans that call cached methods, so it cannot run inside the map.
            plan = planner.apply(method, targetClass);
            plans.put(key, plan);
        }
        add(method, target instanceof TargetClassAware ? targetClass : target.getClass(), plan);
        return plan;
    }

    private synchronized void add(Method method, Class<?> type, Plan plan) {
        if (indexed >= MOST_INDEXED_FOR_EACH_PLAN * plans.size() || find(method, type) != null) {
            return;
        }
        if (++indexed > index.length / 4) {
            @Nullable Entry[] larger = new Entry[2 * index.length];
            for (Entry first : index) {
                for (Entry entry = first; entry != null; entry = entry.next()) {
                    link(larger, entry.method(), entry.type(), entry.plan());
                }
            }
            index = larger;
        }
        link(index, method, type, plan);
    }

    private static void link(@Nullable Entry[] buckets, Method method, Class<?> type, Plan plan) {
        int bucket = bucket(method, buckets.length);
        buckets[bucket] = new Entry(method, type, plan, buckets[bucket]);
    }

    private static int bucket(Method method, int buckets) {
        return System.identityHashCode(method) & (buckets - 1);
    }

    private static boolean same(Object one, Object other) {
        return one == other;
    }
}
