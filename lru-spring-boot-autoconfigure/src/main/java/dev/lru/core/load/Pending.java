package dev.lru.core.load;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** An answer that somebody else is working on. The {@link Work} that returned it takes the answer when it resumes. */
public abstract class Pending {

    /** Waits for all of them, each as long as it allows. */
    public static Pending all(List<Pending> each) {
        return new All(List.copyOf(each));
    }

    /** Whether a caller whose method returns a future may block for the answer. */
    public boolean mayBlock() {
        return true;
    }

    /** Whether this is one round trip to a store, which depends on no other caller's load. */
    public boolean isRoundTrip() {
        return false;
    }

    /** Blocks for at most {@link #longestWait}. Throws the failure of a load whose failure is shared. */
    public abstract void await() throws Throwable;

    /** Has no time limit of its own. Cancelling the future ends the wait. */
    public abstract CompletableFuture<?> toFuture();

    public abstract Duration longestWait();

    private static final class All extends Pending {
        private final List<Pending> each;

        All(List<Pending> each) {
            this.each = each;
        }

        @Override
        public void await() throws Throwable {
            for (Pending one : each) {
                one.await();
            }
        }

        @Override
        public CompletableFuture<?> toFuture() {
            List<CompletableFuture<?>> futures =
                    each.stream().<CompletableFuture<?>>map(Pending::toFuture).toList();
            CompletableFuture<?> all = CompletableFuture.allOf(futures.toArray(CompletableFuture<?>[]::new));
            Futures.whenDone(all, () -> futures.forEach(future -> future.cancel(false)));
            return all;
        }

        @Override
        public boolean isRoundTrip() {
            return each.stream().allMatch(Pending::isRoundTrip);
        }

        @Override
        public Duration longestWait() {
            return each.get(0).longestWait();
        }
    }
}
