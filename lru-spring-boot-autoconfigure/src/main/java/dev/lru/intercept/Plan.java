package dev.lru.intercept;

import static java.util.Objects.requireNonNull;

import dev.lru.freshness.CacheView;
import dev.lru.freshness.CallStart;
import dev.lru.freshness.Freshness;
import dev.lru.intercept.FirstLook.Unanswered;
import dev.lru.intercept.Operation.Kind;
import dev.lru.verify.CacheChecks;
import dev.lru.verify.MethodChecks;
import java.lang.reflect.Method;
import java.util.List;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.interceptor.CacheErrorHandler;
import org.springframework.cache.interceptor.CacheableOperation;
import org.springframework.cache.support.NoOpCache;
import org.springframework.core.MethodParameter;
import org.springframework.core.ReactiveAdapter;
import org.springframework.core.ReactiveAdapterRegistry;

/** How the calls of one method of one class are answered. */
final class Plan {

    private static final int MOST_SEEN = 8;

    private record Seen(
            Class<?> type,
            Returns kind,
            int count,
            @Nullable Seen earlier) {}

    final LruCacheInterceptor interceptor;
    final Method method;
    final Returns returns;
    final ValueAnnotations valueAnnotations;
    final @Nullable ReactiveAdapter adapter;
    final boolean returnsMany;
    final boolean reads;
    final boolean writes;
    final boolean puts;
    final boolean sync;

    /** Null if the method has none, or needs more than that for a hit. */
    final @Nullable FirstLook firstLook;

    private final List<Operation> operations;
    private final @Nullable BulkShape bulk;
    private final @Nullable FirstLook wholeCallLook;
    private final @Nullable FirstLook reactiveLook;
    private final boolean evictsTags;
    private final boolean rejected;

    /** Picks the calls to check. Null if the method has no checked cache, or if a resolver chooses its caches. */
    private final @Nullable MethodChecks picker;

    private final boolean picksWhenResolved;
    private volatile @Nullable MethodChecks checks;

    /** Racy on purpose: a method's results, and what is inside them, are nearly always of a few classes. */
    private @Nullable Seen lastSeen;

    Plan(
            LruCacheInterceptor interceptor,
            Method method,
            List<Operation> operations,
            ValueAnnotations valueAnnotations,
            @Nullable BulkShape bulk) {
        this.interceptor = interceptor;
        this.method = method;
        this.operations = operations;
        this.valueAnnotations = valueAnnotations;
        this.bulk = bulk;
        returns = Returns.of(method);
        adapter = returns == Returns.REACTIVE
                ? ReactiveAdapterRegistry.getSharedInstance().getAdapter(method.getReturnType())
                : null;
        returnsMany = returnsMany(method);
        reads = operations.stream().anyMatch(operation -> operation.kind() == Kind.CACHEABLE);
        writes = operations.stream().anyMatch(Operation::writes);
        puts = operations.stream().anyMatch(operation -> operation.kind() == Kind.PUT);
        evictsTags = operations.stream().anyMatch(operation -> operation.kind() == Kind.EVICT_TAGS);
        sync = operations.stream()
                .anyMatch(
                        operation -> operation.spring() instanceof CacheableOperation cacheable && cacheable.isSync());
        rejected = sync
                && (operations.size() > 1
                        || operations.get(0).unless() != null
                        || operations.get(0).spring().getCacheNames().size() > 1);
        FirstLook look = rejected ? null : FirstLook.of(operations, interceptor.trace);
        firstLook = returns == Returns.REACTIVE ? null : look;
        reactiveLook = returns == Returns.REACTIVE && !sync && bulk == null ? look : null;
        wholeCallLook = bulk == null ? firstLook : null;
        // A method that writes must not run more often than it is called.
        boolean checkable = reads && !writes;
        picksWhenResolved = checkable && operations.stream().anyMatch(operation -> operation.targets() == null);
        double share = checkable && !picksWhenResolved
                ? operations.stream()
                        .mapToDouble(each -> checkedShareOf(requireNonNull(each.targets())))
                        .max()
                        .orElse(0)
                : 0;
        picker = share > 0 ? new MethodChecks(method, share) : null;
        checks = picker;
    }

    @Nullable
    Object invoke(MethodInvocation invocation, Object target) throws Throwable {
        Object result = lookUp(target, invocation.getArguments());
        return result instanceof Unanswered unanswered ? answer(unanswered, invocation, target) : result;
    }

    /** What the method returns on a plain hit, or else an {@link Unanswered} for {@link #answer}. */
    @Nullable
    Object lookUp(Object target, @Nullable Object[] args) {
        if (picker != null && picker.picks()) {
            return Unanswered.PICKED;
        }
        if (wholeCallLook == null) {
            return reactiveLook == null ? Unanswered.UNKNOWN : reactiveLook.findForPublisher(target, args);
        }
        Object found = wholeCallLook.lookUp(target, args);
        return returns == Returns.VALUE || found instanceof Unanswered ? found : returns.shape(found);
    }

    @Nullable
    @SuppressWarnings("ReferenceEquality")
    Object answer(Unanswered unanswered, MethodInvocation invocation, Object target) throws Throwable {
        // A call that reads this one goes with its key all the same, and a publisher's reader is not known yet.
        if (operations.isEmpty()
                || (unanswered == Unanswered.BYPASSING && returns != Returns.REACTIVE && !CacheView.isReadByACall())) {
            return invocation.proceed();
        }
        if (unanswered.hit() != null) {
            return new ReactiveHit(this, invocation, target, unanswered).publisher();
        }
        interceptor.trace.ask();
        @Nullable Object[] args = invocation.getArguments();
        Step[] steps = steps(target, args, unanswered);
        Freshness freshness = freshnessOf(steps);
        if (bulk != null || !valueAnnotations.isEmpty() || (evictsTags && freshness == null)) {
            refuseOtherProviders(steps);
            if (freshness == null) {
                // Caching is off.
                return invocation.proceed();
            }
        }
        // Spring rejects sync beside anything else, in its own words.
        if (freshness == null || (sync && (rejected || steps[0].targets.size() > 1))) {
            return evictsTags ? refuseSync() : interceptor.invokeAsSpring(invocation, steps);
        }
        boolean exclusive = sync && bulk == null && steps[0].passes(null);
        CallStart start = CallStart.here(freshness);
        Invocation call = new Invocation(this, invocation, target, start, exclusive);
        if (writes) {
            declareWrites(call, steps);
        }
        call.with(workOf(call, args, steps));
        double share = unanswered == Unanswered.PICKED || picksWhenResolved ? checkedShareOf(steps) : 0;
        if (share > 0 && (unanswered == Unanswered.PICKED || checks().picks(share))) {
            CheckedCall checked = new CheckedCall(call, start, bulk, share);
            call.checked = checked;
            return checked.answerCaller();
        }
        return call.answerCaller();
    }

    private static double checkedShareOf(Step[] steps) {
        double share = 0;
        for (Step step : steps) {
            share = Math.max(share, checkedShareOf(step.targets));
        }
        return share;
    }

    private static double checkedShareOf(List<Target> targets) {
        double share = 0;
        for (int i = 0; i < targets.size(); i++) {
            CacheChecks cache = targets.get(i).checks();
            share = cache == null ? share : Math.max(share, cache.share());
        }
        return share;
    }

    /** Racy on purpose: a second instance only forgets what the first has learnt. */
    MethodChecks checks() {
        MethodChecks present = checks;
        if (present == null) {
            present = new MethodChecks(method, 0);
            checks = present;
        }
        return present;
    }

    private CallWork workOf(Invocation call, @Nullable Object[] args, Step[] steps) {
        if (bulk != null) {
            @Nullable Object[] elements = bulk.takeElements(args);
            return elements.length > 0
                    ? new BulkWork(call, bulk, elements)
                    : new SingleWork(call, args, bulk.withoutElements(steps));
        }
        return call.exclusive && !steps[0].targets.get(0).direct()
                ? new DecoratedSyncWork(call, steps[0])
                : new SingleWork(call, args, steps);
    }

    private void declareWrites(Invocation call, Step[] steps) {
        for (Step step : steps) {
            for (int i = 0; i < step.targets.size() && step.operation.writes(); i++) {
                CacheView ours = step.targets.get(i).ours();
                if (ours != null) {
                    call.willWrite(ours);
                }
            }
        }
        if (evictsTags) {
            interceptor.managers.get().forEach(call::willEvictTags);
        }
    }

    boolean isBulk() {
        return bulk != null;
    }

    @SuppressWarnings("ReferenceEquality")
    Step[] steps(Object target, @Nullable Object[] args, Unanswered known) {
        Step[] steps = new Step[operations.size()];
        for (int i = 0; i < steps.length; i++) {
            steps[i] = new Step(operations.get(i), target, args);
        }
        if (known.key() != null) {
            steps[0].resume(known.key());
        } else if (known == Unanswered.BYPASSING) {
            steps[0].skip();
        }
        return steps;
    }

    /** That of the first cache which is ours, or null if the call has nothing to do with ours. */
    private @Nullable Freshness freshnessOf(Step[] steps) {
        for (Step step : steps) {
            for (int i = 0; i < step.targets.size(); i++) {
                CacheView ours = step.targets.get(i).ours();
                if (ours != null) {
                    return ours.freshness;
                }
            }
        }
        List<Freshness> managers = evictsTags ? interceptor.managers.get() : List.of();
        return managers.isEmpty() ? null : managers.get(0);
    }

    /** The start-up checks cannot see what a resolver will choose. */
    private void refuseOtherProviders(Step[] steps) {
        for (Step step : steps) {
            for (Target target : step.targets) {
                if (target.ours() == null && !(target.cache().getNativeCache() instanceof NoOpCache)) {
                    throw new IllegalStateException(
                            "The cache '" + target.cache().getName() + "' belongs to another provider,"
                                    + " which would ignore @CacheTags, @EvictTags, @CacheLifetime or @EachKey on '"
                                    + method + "'");
                }
            }
        }
    }

    private Object refuseSync() {
        throw new IllegalStateException("A sync=true operation cannot be combined with @EvictTags on '" + method + "'");
    }

    /** Whether the method returns a stream of values, which is cached as a list. */
    static boolean returnsMany(Method method) {
        if (Returns.of(method) != Returns.REACTIVE) {
            return false;
        }
        ReactiveAdapter declared = ReactiveAdapterRegistry.getSharedInstance().getAdapter(method.getReturnType());
        return declared != null
                ? declared.isMultiValue()
                : new MethodParameter(method, -1).getParameterType().getName().equals("kotlinx.coroutines.flow.Flow");
    }

    Returns kindOf(@Nullable Object result) {
        if (result == null) {
            return Returns.VALUE;
        }
        Seen last = lastSeen;
        for (Seen seen = last; seen != null; seen = seen.earlier()) {
            if (seen.type() == result.getClass()) {
                return seen.kind();
            }
        }
        Seen kept = last == null || last.count() == MOST_SEEN ? null : last;
        Returns kind = Returns.ofResult(result.getClass());
        lastSeen = new Seen(result.getClass(), kind, kept == null ? 1 : kept.count() + 1, kept);
        return kind;
    }

    boolean isStorable(@Nullable Object value) {
        Returns kind = kindOf(value);
        return kind != Returns.READ_ONCE
                && !(kind == Returns.KOTLIN_RESULT && KotlinResults.isFailure(requireNonNull(value)));
    }

    CacheErrorHandler errorHandler() {
        return interceptor.getErrorHandler();
    }
}
