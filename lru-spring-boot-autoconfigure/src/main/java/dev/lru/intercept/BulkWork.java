package dev.lru.intercept;

import static dev.lru.core.internal.Entries.ABSENT;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.lru.annotation.EachKey;
import dev.lru.core.internal.Entry;
import dev.lru.core.internal.Waiter;
import dev.lru.freshness.Call;
import dev.lru.intercept.FirstLook.Unanswered;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;

/**
 * A call with {@link EachKey}: each element is a call of its own to the caches, and the missing ones share one call of the
 * method. A caller runs its own loads before it waits for anybody else's, so overlapping calls cannot deadlock.
 */
final class BulkWork implements Work {

    /** An element that the first look did not answer. */
    private static final class Open {
        final @Nullable Object element;
        final SingleWork work;

        /** One value, unless the method gave several, which no entry can hold. */
        List<@Nullable Object> values = List.of();

        @Nullable
        Waiter waiter;

        Open(@Nullable Object element, SingleWork work) {
            this.element = element;
            this.work = work;
        }
    }

    private final Invocation invocation;
    private final Plan plan;
    private final BulkShape shape;
    private final @Nullable Object[] elements;

    /** For each element, its cached value or its {@link Open}. */
    private final @Nullable Object[] answers;

    private final Map<@Nullable Object, Open> open = new LinkedHashMap<>();
    private List<Open> missing = new ArrayList<>();
    private final List<Open> waiting = new ArrayList<>();

    /** What the method returned for elements that nobody asked for. */
    private final Map<@Nullable Object, List<@Nullable Object>> unasked = new LinkedHashMap<>();

    private @Nullable Call call;
    private boolean invoked;
    private boolean learnsDuplicates;

    BulkWork(Invocation invocation, BulkShape shape) {
        this(invocation, shape, elementsOf((Iterable<?>)
                requireNonNull(invocation.arguments()[shape.position])));
    }

    private BulkWork(Invocation invocation, BulkShape shape, @Nullable Object[] elements) {
        this.invocation = invocation;
        this.shape = shape;
        this.elements = elements;
        plan = invocation.plan;
        answers = new Object[elements.length];
    }

    private static @Nullable Object[] elementsOf(Iterable<?> given) {
        return given instanceof Collection<?> collection
                ? collection.toArray()
                : StreamSupport.stream(given.spliterator(), false).toArray();
    }

    @Override
    public void begin(Call call) {
        this.call = call;
        FirstLook firstLook = plan.firstLook;
        learnsDuplicates = plan.reads && !shape.returnsMap() && shape.repeatsDuplicates == null && hasDuplicates();
        @Nullable Object[] args = invocation.arguments().clone();
        for (int i = 0; i < elements.length; i++) {
            args[shape.position] = elements[i];
            Object found = firstLook == null || learnsDuplicates
                    ? Unanswered.UNKNOWN
                    : firstLook.lookUp(invocation.target, args);
            answers[i] = found instanceof Unanswered unanswered
                    ? open.computeIfAbsent(elements[i], element -> new Open(element, workOf(element, unanswered)))
                    : found;
        }
        if (plan.writes) {
            call.writes().expect(writes -> open.values().forEach(each -> each.work.evictAhead(writes)));
        }
    }

    private SingleWork workOf(@Nullable Object element, Unanswered known) {
        @Nullable Object[] args = invocation.arguments().clone();
        args[shape.position] = element;
        SingleWork work = new SingleWork(invocation, args, plan.steps(invocation.target, args, known));
        work.begin(requireNonNull(call));
        return work;
    }

    private boolean hasDuplicates() {
        return !(invocation.arguments()[shape.position] instanceof Set)
                && new HashSet<>(Arrays.asList(elements)).size() < elements.length;
    }

    @Override
    public @Nullable Object lookUp(Waiting mode) throws Throwable {
        if (requireNonNull(call).isSubscription()) {
            // The method has been given its elements, so no hit can spare one now.
            missing.forEach(each -> each.work.countMisses());
            return ABSENT;
        }
        // Only a blocking method can wait and then, if it has to, run again as its caller would have run it.
        Waiting forEach = mode == Waiting.NO_LOAD
                ? mode
                : plan.returns == Returns.FUTURE || plan.writes ? Waiting.NEVER : Waiting.DEFER;
        for (Open each : open.values()) {
            if (learnsDuplicates) {
                missing.add(each);
            } else {
                sort(each, each.work.lookUp(forEach));
            }
        }
        if (missing.isEmpty()) {
            awaitOthers();
        }
        return missing.isEmpty() ? build() : ABSENT;
    }

    private void sort(Open each, @Nullable Object found) {
        if (found instanceof Waiter waiter) {
            each.waiter = waiter;
            waiting.add(each);
        } else if (found == ABSENT || found instanceof LateAnswer) {
            missing.add(each);
        } else {
            each.values = Collections.singletonList(found);
        }
    }

    private void awaitOthers() throws Throwable {
        List<Open> awaited = List.copyOf(waiting);
        waiting.clear();
        List<@Nullable Entry> shared = new ArrayList<>();
        for (Open each : awaited) {
            shared.add(requireNonNull(each.waiter).await());
        }
        for (int i = 0; i < awaited.size(); i++) {
            sort(awaited.get(i), awaited.get(i).work.resume(shared.get(i)));
        }
    }

    @Override
    public @Nullable Object proceed() throws Throwable {
        invoked = true;
        @Nullable Object[] args = invocation.arguments().clone();
        if (plan.reads && !learnsDuplicates) {
            List<@Nullable Object> wanted = new ArrayList<>(missing.size());
            missing.forEach(each -> wanted.add(each.element));
            args[shape.position] = shape.argumentOf(wanted, requireNonNull(args[shape.position]));
        }
        return requireNonNull(call).run(() -> invocation.proceed(args));
    }

    @Override
    public boolean changesResult() {
        return plan.reads;
    }

    @Override
    public @Nullable Object complete(@Nullable Object result) throws Throwable {
        if (invoked && !takeIn(result)) {
            return result;
        }
        awaitOthers();
        if (!missing.isEmpty() && !takeIn(proceed())) {
            return null;
        }
        if (plan.writes) {
            for (Open each : open.values()) {
                each.work.completeIfFound(each.values.isEmpty() ? null : each.values.get(0));
            }
        }
        return !plan.reads || !invoked || learnsDuplicates ? result : build();
    }

    /** Stores what the method returned for the missing elements. Returns false if that is no result to build on. */
    private boolean takeIn(@Nullable Object result) {
        Map<@Nullable Object, List<@Nullable Object>> values = shape.split(result);
        List<Open> asked = missing;
        missing = new ArrayList<>();
        if (learnsDuplicates) {
            learnDuplicates(values);
        }
        asked.forEach(each -> each.values = requireNonNullElse(values.remove(each.element), List.of()));
        unasked.putAll(values);
        // A value for an element that nobody asked for may be that of one which seems to have none.
        boolean absenceIsCertain = values.isEmpty() && shape.canSplit(result) && !plan.puts;
        for (Open each : asked) {
            if (each.values.size() == 1 || (each.values.isEmpty() && absenceIsCertain)) {
                each.work.complete(each.values.isEmpty() ? null : each.values.get(0));
            } else {
                each.work.completeWithoutValue();
            }
        }
        if (plan.puts && !plan.reads) {
            putUnasked(values);
        }
        return shape.canSplit(result) || !plan.reads;
    }

    /** A method that saves a collection returns the saved objects, and each then stands for its own element. */
    private void putUnasked(Map<@Nullable Object, List<@Nullable Object>> values) {
        Object sample = elements[0];
        values.values()
                .forEach(saved -> saved.forEach(value -> {
                    if (sample != null && ClassUtils.getUserClass(sample).isInstance(value)) {
                        workOf(value, Unanswered.UNKNOWN).complete(value);
                    }
                }));
    }

    private void learnDuplicates(Map<@Nullable Object, List<@Nullable Object>> values) {
        Map<@Nullable Object, Integer> times = new HashMap<>();
        Arrays.stream(elements).forEach(element -> times.merge(element, 1, Integer::sum));
        values.replaceAll((element, found) -> {
            int asked = times.getOrDefault(element, 1);
            if (asked == 1 || (found.size() != 1 && found.size() != asked)) {
                return found;
            }
            shape.repeatsDuplicates = found.size() == asked;
            return found.subList(0, 1);
        });
    }

    private Object build() {
        BulkShape.Builder result = shape.new Builder(elements.length);
        boolean once = !shape.returnsMap() && Boolean.FALSE.equals(shape.repeatsDuplicates);
        Set<@Nullable Object> seen = once ? new HashSet<>(2 * elements.length) : null;
        for (int i = 0; i < elements.length; i++) {
            Object element = elements[i];
            if (seen != null && !seen.add(element)) {
                continue;
            }
            if (!(answers[i] instanceof Open each)) {
                result.add(element, answers[i]);
            } else if (each.values.isEmpty()) {
                result.add(element, null);
            } else {
                each.values.forEach(value -> result.add(element, value));
            }
        }
        unasked.forEach((element, values) -> values.forEach(value -> result.add(element, value)));
        return result.build();
    }

    @Override
    public @Nullable Object standIn(Throwable failure) {
        boolean covered = waiting.isEmpty();
        waiting.forEach(each -> requireNonNull(each.waiter).leave());
        for (Open each : missing) {
            Object old = each.work.standIn(failure);
            covered &= old != ABSENT;
            each.values = Collections.singletonList(old);
        }
        return covered ? build() : ABSENT;
    }

    @Override
    public Work continueIn(Call subscription) {
        BulkWork next = new BulkWork(invocation, shape, elements);
        next.call = subscription;
        next.invoked = invoked;
        next.learnsDuplicates = learnsDuplicates;
        open.forEach((element, each) -> {
            Open copy = new Open(element, each.work.continueIn(subscription));
            copy.values = each.values;
            next.open.put(element, copy);
        });
        missing.forEach(each -> next.missing.add(next.open.get(each.element)));
        Arrays.setAll(next.answers, i -> answers[i] instanceof Open each ? next.open.get(each.element) : answers[i]);
        return next;
    }

    @Override
    public Work again() {
        return new BulkWork(invocation, shape, elements);
    }
}
