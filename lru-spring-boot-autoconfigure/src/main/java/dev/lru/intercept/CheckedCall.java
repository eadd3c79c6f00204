package dev.lru.intercept;

import static dev.lru.core.load.Work.ABSENT;
import static java.util.Objects.requireNonNull;

import dev.lru.freshness.CallStart;
import dev.lru.freshness.CheckedEntry;
import dev.lru.freshness.Lookup;
import dev.lru.freshness.Recheck;
import dev.lru.verify.CacheChecks;
import dev.lru.verify.Sample;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ObjectUtils;

/**
 * A call that was picked to have its hits checked. It is first answered as any other call. Its method then runs on the
 * caller's thread, and where the cached value proves wrong, the fresh one takes the place of the answer.
 */
@SuppressWarnings("FutureReturnValueIgnored") // An intercepted method's result is an Object, even if it is a future.
final class CheckedCall {

    private final Invocation call;
    private final Plan plan;
    private final CallStart start;
    private final @Nullable BulkShape bulk;

    /** A copy, since the caller may reuse its collection before a publisher has its result. */
    private final List<@Nullable Object> elements;

    /** The call was picked at the greatest share among its caches. A cache with a share under this is left out. */
    private final double leastShare;

    private final Thread caller = Thread.currentThread();
    private final List<Sample> samples = new ArrayList<>(1);
    private boolean answered;

    CheckedCall(Invocation call, CallStart start, @Nullable BulkShape bulk, double share) {
        this.call = call;
        this.start = start;
        this.bulk = bulk;
        plan = call.plan;
        elements = bulk == null ? List.of() : Arrays.asList(bulk.takeElements(call.arguments()));
        leastShare = ThreadLocalRandom.current().nextDouble(share);
    }

    /** Hears of a hit. A hit that comes after the call has returned, or on another thread, is not checked. */
    void found(CacheChecks cache, Lookup lookup, @Nullable Object[] args, @Nullable Object value) {
        CheckedEntry entry = Thread.currentThread() == caller && !answered && cache.share() > leastShare
                ? CheckedEntry.foundBy(lookup, start)
                : null;
        if (entry != null) {
            samples.add(new Sample(cache, entry, value, args));
        }
    }

    /** Returns what the caller gets. */
    @Nullable
    Object answerCaller() throws Throwable {
        Object answer = call.answerCaller();
        answered = true;
        Recheck check = samples.isEmpty() ? null : begin(start);
        if (check == null) {
            return answer;
        }
        if (!plan.returns.isAsynchronous()) {
            Object fresh = checkNow(check);
            return fresh == ABSENT ? answer : plan.returns.shape(fresh);
        }
        // The first result comes later and on any thread, so the method is called now for the second run too.
        Object first = attempt(check);
        if (plan.returns == Returns.REACTIVE) {
            return new CheckedPublisher(this, call, check).of(requireNonNull(answer), first, attempt(check));
        }
        CompletableFuture<?> cached = (CompletableFuture<?>) requireNonNull(answer);
        CompletableFuture<?> fresh = checkLater(check, outcomeOf(first));
        return fresh.thenCompose(value -> value == ABSENT
                ? cached.thenApply(Object.class::cast)
                : CompletableFuture.<Object>completedFuture(value));
    }

    /** Null if the call's hits cannot be checked there. */
    @Nullable
    Recheck begin(CallStart at) {
        Recheck check = Recheck.begin(at, !samples.isEmpty() && samples.get(0).isInTestTransaction());
        if (check == null) {
            samples.forEach(Sample::discard);
        }
        return check;
    }

    private @Nullable Object checkNow(Recheck check) {
        return differs(ObjectUtils.unwrapOptional(attempt(check)))
                ? confirm(check, ObjectUtils.unwrapOptional(attempt(check)))
                : ABSENT;
    }

    private CompletableFuture<?> checkLater(Recheck check, CompletableFuture<?> first) {
        CompletableFuture<?> none = CompletableFuture.completedFuture(ABSENT);
        if (first.isDone()) {
            return differs(first.join()) ? outcomeOf(attempt(check)).thenApply(value -> confirm(check, value)) : none;
        }
        CompletableFuture<?> second = outcomeOf(attempt(check));
        return first.thenCompose(one ->
                differs(one) ? second.thenApply(other -> confirm(check, other)) : none.thenApply(Object.class::cast));
    }

    /** A future that never fails, and has {@code ABSENT} for a failure. */
    private static CompletableFuture<?> outcomeOf(@Nullable Object result) {
        return result instanceof CompletionStage<?> stage
                ? stage.toCompletableFuture().<Object>handle((value, failure) -> failure == null ? value : ABSENT)
                : CompletableFuture.completedFuture(ABSENT);
    }

    /** The method's result, or {@code ABSENT} if it fails. */
    private @Nullable Object attempt(Recheck check) {
        @Nullable Object[] args = call.arguments().clone();
        if (bulk != null) {
            args[bulk.position] = BulkShape.argumentOf(
                    new ArrayList<>(new LinkedHashSet<>(elements)), requireNonNull(args[bulk.position]));
        }
        try {
            return check.runMethod(() -> call.proceed(args));
        } catch (InterruptedException interrupt) {
            Thread.currentThread().interrupt();
            return ABSENT;
        } catch (Throwable failure) {
            return ABSENT;
        }
    }

    /** Takes the first run's value, or {@code ABSENT}. Returns true if any hit needs the second run. */
    boolean differs(@Nullable Object result) {
        Function<Sample, @Nullable Object> values = valuesIn(result);
        samples.removeIf(sample -> values == null || !plan.checks().differs(sample, values.apply(sample)));
        return !samples.isEmpty();
    }

    /** Takes the second run's value, or {@code ABSENT}. Returns the caller's value, or {@code ABSENT} to leave that. */
    @Nullable
    Object confirm(Recheck check, @Nullable Object result) {
        Function<Sample, @Nullable Object> values = valuesIn(result);
        boolean wrong = false;
        for (Sample sample : samples) {
            wrong |= values != null && plan.checks().confirms(sample, values.apply(sample), check);
        }
        if (!wrong) {
            return ABSENT;
        }
        check.correct();
        return bulk == null ? result : bulk.inOrderOf(elements, requireNonNull(bulk.split(result)));
    }

    /** What a miss would have stored for each hit. Null if the run has failed, which this counts. */
    private @Nullable Function<Sample, @Nullable Object> valuesIn(@Nullable Object result) {
        if (result != ABSENT && plan.isStorable(result) && !plan.kindOf(result).isAsynchronous()) {
            BulkShape shape = bulk;
            if (shape == null) {
                return sample -> result;
            }
            Map<@Nullable Object, List<@Nullable Object>> values = splitQuietly(shape, result);
            if (values != null) {
                return sample -> {
                    List<@Nullable Object> own = values.getOrDefault(sample.argument(shape.position), List.of());
                    return own.size() > 1 ? own : own.isEmpty() ? null : own.get(0);
                };
            }
        }
        samples.forEach(Sample::fail);
        return null;
    }

    private static @Nullable Map<@Nullable Object, List<@Nullable Object>> splitQuietly(
            BulkShape shape, @Nullable Object result) {
        try {
            return shape.split(result);
        } catch (RuntimeException noKey) {
            return null;
        }
    }
}
