package dev.lru.verify;

import dev.lru.freshness.Recheck;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.core.DefaultParameterNameDiscoverer;
import org.springframework.core.KotlinDetector;

/** Picks the calls of one method that are checked, and judges their results. */
public final class MethodChecks {

    private static final Log logger = LogFactory.getLog(MethodChecks.class);
    private static final int CERTAIN = 1 << 30;

    /** A method that always varies is checked a thousand times less often. */
    private static final int MOST_HALVINGS = 10;

    /** So many times a cache's share of its loads are hashed thoroughly, which for a large value takes as long as a query. */
    private static final int THOROUGH_SHARES = 4;

    private final Method method;

    /** Without the continuation of a suspending function. */
    private final int parameters;

    private final int threshold;

    /** The parameters that have differed between a load and a hit which was right all the same. */
    private final Set<Integer> harmless = ConcurrentHashMap.newKeySet();

    /** Racy on purpose: a lost update only changes how soon the next check comes. */
    private int halvings;

    /** From its first wrong value on, every load is hashed thoroughly, so that the next finding tells the cause. */
    private volatile boolean hasBeenWrong;

    /** @param share the share of calls that {@link #picks()} picks */
    public MethodChecks(Method method, double share) {
        this.method = method;
        parameters = method.getParameterCount() - (KotlinDetector.isSuspendingFunction(method) ? 1 : 0);
        threshold = thresholdOf(share);
    }

    private static int thresholdOf(double share) {
        return (int) Math.ceil(share * CERTAIN);
    }

    public boolean picks() {
        return isBelow(threshold);
    }

    /** For a method whose caches are resolved call by call. */
    public boolean picks(double share) {
        return isBelow(thresholdOf(share));
    }

    private boolean isBelow(int limit) {
        return ThreadLocalRandom.current().nextInt() >>> 2 < limit >> halvings;
    }

    /** What to remember of a load. Null if the value cannot be read, as while another thread changes it. */
    public @Nullable Object noteOf(CacheChecks cache, @Nullable Object[] arguments, @Nullable Object value) {
        boolean thorough = hasBeenWrong || picks(Math.min(1, THOROUGH_SHARES * cache.share()));
        try {
            ContentDigest content = ContentDigest.of(value, thorough ? ContentDigest.THOROUGH : ContentDigest.BRIEF);
            return new LoadNote(method, hashesOf(arguments), System.identityHashCode(value), content);
        } catch (RuntimeException | LinkageError unreadable) {
            logger.debug("Could not read a result of " + Explanation.nameOf(method) + ": " + unreadable.getClass());
            return null;
        }
    }

    private long[] hashesOf(@Nullable Object[] arguments) {
        long[] hashes = new long[parameters];
        Arrays.setAll(hashes, i -> ContentDigest.ofArgument(arguments[i]));
        return hashes;
    }

    /** Takes the first run's result. Returns true if that is a mismatch, which a second run must confirm. */
    public boolean differs(Sample sample, @Nullable Object fresh) {
        return judging(sample, () -> {
            String path = ContentComparison.differenceOf(sample.cached, fresh);
            if (path != null) {
                sample.fresh = fresh;
                sample.path = path;
                return true;
            }
            // In one session the method returns the cached entity itself, so only the hash shows a write with no evict.
            if (sample.isInTestTransaction()
                    && !sample.entry.ages()
                    && sample.entry.note() instanceof LoadNote note
                    && note.showsChangeOf(sample.cached)) {
                sample.fresh = fresh;
                return true;
            }
            if (sample.entry.ages()
                    && sample.entry.note() instanceof LoadNote note
                    && note.method().equals(method)) {
                harmless.addAll(differingArguments(note, sample));
            }
            halvings = Math.max(0, halvings - 1);
            sample.cache.count(CheckOutcome.RIGHT);
            return false;
        });
    }

    /** Takes the second run's result. Returns true if the caller is to get the fresh value. */
    public boolean confirms(Sample sample, @Nullable Object fresh, Recheck check) {
        return judging(sample, () -> {
            // Asked first: a write that is over by now shows in the ledger.
            BooleanSupplier writesEnded = check.endOfRunningWrites();
            if (check.racedAWrite(sample.entry)) {
                sample.discard();
                return check.usedCorrection();
            }
            if (ContentComparison.differenceOf(sample.fresh, fresh) != null) {
                if (!sample.cache.verifier.checksEveryHit) {
                    halvings = Math.min(MOST_HALVINGS, halvings + 1);
                }
                sample.cache.count(CheckOutcome.VARYING);
                return false;
            }
            if (!sample.isInTestTransaction() && UnsavedChanges.areInThisThreadsSession()) {
                sample.discard();
                return false;
            }
            return report(sample, check, writesEnded);
        });
    }

    private boolean report(Sample sample, Recheck check, BooleanSupplier writesEnded) {
        Explanation explanation = check.usedCorrection() ? null : explain(sample);
        boolean corrects = (explanation != null || check.usedCorrection()) && !check.mayReadUncommittedData();
        if (check.usedCorrection()) {
            // The wrong value is the one that this value was computed from, and that has its own finding.
            sample.discard();
        } else {
            sample.cache.verifier.judge(new Mismatch(
                    sample.cache, sample.entry, sample.entry.age(), explanation, check, writesEnded, this));
        }
        if (corrects) {
            sample.entry.drop();
        }
        return corrects;
    }

    void foundWrong() {
        hasBeenWrong = true;
    }

    /** Null if the entry's age may be all there is to it. */
    private @Nullable Explanation explain(Sample sample) {
        boolean ages = sample.entry.ages();
        if (sample.entry.note() instanceof LoadNote note) {
            if (note.showsChangeOf(sample.cached)) {
                return Explanation.changedObject(method, sample);
            }
            if (!note.method().equals(method)) {
                return ages ? null : Explanation.otherMethod(method, sample, note.method());
            }
            List<Integer> differing = differingArguments(note, sample);
            if (!differing.isEmpty() && !(ages && harmless.containsAll(differing))) {
                return Explanation.otherArguments(
                        method, sample, differing.stream().map(this::nameOf).toList());
            }
        }
        boolean mayBeChanged =
                sample.entry.note() instanceof LoadNote note && !note.content().complete();
        return ages ? null : Explanation.source(method, sample, mayBeChanged);
    }

    private List<Integer> differingArguments(LoadNote note, Sample sample) {
        long[] now = hashesOf(sample.arguments);
        return IntStream.range(0, parameters)
                .filter(i -> now[i] != note.arguments()[i])
                .boxed()
                .toList();
    }

    private String nameOf(int parameter) {
        @Nullable String[] names = new DefaultParameterNameDiscoverer().getParameterNames(method);
        return "'" + (names == null || parameter >= names.length ? "p" + parameter : names[parameter]) + "'";
    }

    /** Another thread may change a value while it is read, and that must not fail the call. */
    private boolean judging(Sample sample, BooleanSupplier step) {
        try {
            return step.getAsBoolean();
        } catch (RuntimeException | LinkageError | StackOverflowError unreadable) {
            logger.debug("Could not compare results of " + Explanation.nameOf(method) + ": " + unreadable.getClass());
            sample.fail();
            return false;
        }
    }
}
