package dev.lru.cache.transaction;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BooleanSupplier;

/**
 * The reactive transactions that may yet commit a change, for a cancelled subscriber, which hears nothing more from its
 * own pipeline. It cannot tell which of them are its own either, so it follows all that could be. This class loads
 * without spring-tx.
 */
public final class OpenReactiveTransactions {

    /** Its actions are added to only inside the map's own lock, and read only once it has left the map. */
    private record Open(long number, BooleanSupplier isCompleted, List<Runnable> actions) {}

    private static final Map<Object, Open> OPEN = new ConcurrentHashMap<>();

    private OpenReactiveTransactions() {}

    /** Runs the action at the end of each open transaction whose window has a higher number than this. */
    public static void afterEachBegunSince(long number, Runnable action) {
        for (Object execution : OPEN.keySet()) {
            OPEN.computeIfPresent(execution, (same, open) -> {
                if (open.number() > number) {
                    open.actions().add(action);
                }
                return open;
            });
        }
    }

    static void begun(Object execution, long number, BooleanSupplier isCompleted) {
        // Spring does not report the end of a commit whose callback fails. The odds keep this search's cost constant.
        if (ThreadLocalRandom.current().nextInt(Math.max(1, OPEN.size())) == 0) {
            OPEN.forEach((other, open) -> {
                if (open.isCompleted().getAsBoolean()) {
                    ended(other);
                }
            });
        }
        OPEN.put(execution, new Open(number, isCompleted, new ArrayList<>()));
    }

    static void ended(Object execution) {
        Open open = OPEN.remove(execution);
        if (open != null) {
            open.actions().forEach(Runnable::run);
        }
    }
}
