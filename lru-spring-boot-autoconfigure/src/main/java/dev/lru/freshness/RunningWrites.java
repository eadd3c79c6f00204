package dev.lru.freshness;

import dev.lru.freshness.transaction.Transaction;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The transactions and the annotated calls that may have changed a row, and have yet to evict for it. They are followed
 * only once some cache has its hits checked. Managers share this list, as they share transactions.
 */
final class RunningWrites {

    private static final int FIRST_PURGE = 64;

    /** Weak, since nothing reports the end of a writer that an Error or an unsubscribed publisher has left behind. */
    private static final List<WeakReference<Object>> WRITERS = new ArrayList<>();

    private static int nextPurge = FIRST_PURGE;

    private RunningWrites() {}

    /** @param writer a {@link Transaction} or a {@link WritingCall} */
    static synchronized void add(Object writer) {
        if (WRITERS.size() >= nextPurge) {
            purge();
        }
        WRITERS.add(new WeakReference<>(writer));
    }

    /** Tells when the writers that are running now have all ended. */
    static synchronized BooleanSupplier endOfAllBut(@Nullable Transaction excepted) {
        purge();
        List<WeakReference<Object>> running =
                WRITERS.stream().filter(writer -> !writer.refersTo(excepted)).toList();
        return () -> running.stream().allMatch(RunningWrites::hasEnded);
    }

    private static void purge() {
        WRITERS.removeIf(RunningWrites::hasEnded);
        nextPurge = FIRST_PURGE + 2 * WRITERS.size();
    }

    private static boolean hasEnded(WeakReference<Object> reference) {
        Object writer = reference.get();
        return writer instanceof Transaction transaction
                ? transaction.isOver()
                : !(writer instanceof WritingCall call) || call.ended || call.failed;
    }
}
