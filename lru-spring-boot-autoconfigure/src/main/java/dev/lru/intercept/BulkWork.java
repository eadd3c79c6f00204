package dev.lru.intercept;

import static dev.lru.core.load.Work.ABSENT;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.lru.annotation.EachKey;
import dev.lru.core.load.Pending;
import dev.lru.intercept.FirstLook.Unanswered;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A call with {@link EachKey}: each element is a call of its own to the caches, and the missing ones share one call of the
 * method. A caller runs its own loads before it waits for anybody else's, so overlapping calls cannot deadlock.
 */
final class BulkWork implements CallWork {

    private final Invocation invocation;
    private final Plan plan;
    private final BulkShape shape;
    private final @Nullable Object[] elements;

    /** For each element, its cached value or its {@link OpenElement}. */
    private final @Nullable Object[] answers;

    private final Map<@Nullable Object, OpenElement> open = new LinkedHashMap<>();
    private List<OpenElement> missing = new ArrayList<>();
    private final List<OpenElement> waiting = new ArrayList<>();

    /** For a subscription, the elements that the method was given at the call. */
    private List<OpenElement> given = List.of();

    /** What the method returned for elements that nobody asked for. */
    private final Map<@Nullable Object, List<@Nullable Object>> unasked = new LinkedHashMap<>();

    private boolean invoked;

    /** The method returned null in place of a future or a publisher. */
    private boolean hasNoOutcome;

    BulkWork(Invocation invocation, BulkShape shape, @Nullable Object[] elements) {
        this.invocation = invocation;
        this.shape = shape;
        this.elements = elements;
        plan = invocation.plan;
        answers = new Object[elements.length];
    }

    /** Answers the elements that are plain hits, and opens the others. */
    private void lookFirst() {
        FirstLook firstLook = invocation.checked == null ? plan.firstLook : null;
        Map<@Nullable Object, Integer> duplicates = shape.repeatsDuplicates == null ? duplicates() : null;
        @Nullable Object[] args = invocation.arguments().clone();
        for (int i = 0; i < elements.length; i++) {
            args[shape.position] = elements[i];
            int times = duplicates == null ? 1 : duplicates.getOrDefault(elements[i], 1);
            Object found =
                    firstLook == null || times > 1 ? Unanswered.UNKNOWN : firstLook.lookUp(invocation.target, args);
            if (found instanceof Unanswered || needsMethod(found, times)) {
                Unanswered known = found instanceof Unanswered unanswered ? unanswered : Unanswered.UNKNOWN;
                found = open.computeIfAbsent(
                        elements[i], element -> new OpenElement(element, workOf(element, known), times));
            }
            answers[i] = found;
        }
        open.values().forEach(each -> each.work.evictEarly());
    }

    @Override
    public void evictAhead() {
        open.values().forEach(each -> each.work.evictAhead());
    }

    private SingleWork workOf(@Nullable Object element, Unanswered known) {
        @Nullable Object[] args = invocation.arguments().clone();
        args[shape.position] = element;
        return new SingleWork(invocation, args, plan.steps(invocation.target, args, known));
    }

    private CacheWrites writesOf(@Nullable Object element) {
        return workOf(element, Unanswered.UNKNOWN).writes();
    }

    /** How often each element is asked for, or null if none is asked for twice. */
    private @Nullable Map<@Nullable Object, Integer> duplicates() {
        if (invocation.arguments()[shape.position] instanceof Set) {
            return null;
        }
        Map<@Nullable Object, Integer> times = new HashMap<>(2 * elements.length);
        for (Object element : elements) {
            times.merge(element, 1, Integer::sum);
        }
        return times.size() < elements.length ? times : null;
    }

    /** Only the method can tell how its result shows a duplicate, or an element with no row. It is asked until it has. */
    private boolean needsMethod(@Nullable Object cached, int times) {
        if (cached != null) {
            return times > 1;
        }
        Boolean listed = shape.listsAbsent;
        return listed == null || (listed && times > 1);
    }

    // Before the method

    @Override
    public @Nullable Object lookUp(boolean mayWait) {
        if (!invocation.isSubscription()) {
            lookFirst();
        }
        // Only a method that blocks can wait and then, if it has to, run as its caller would have run it.
        boolean waits = mayWait && plan.returns != Returns.FUTURE && !plan.writes;
        for (OpenElement each : invocation.isSubscription() ? given : open.values()) {
            sort(each, each.work.lookUpKeys(waits));
        }
        return afterLookups();
    }

    /** Round trips come before everything else, since they tell which elements are left to load. */
    private @Nullable Object afterLookups() {
        List<OpenElement> fetching = fetching();
        if (!fetching.isEmpty()) {
            return waitFor(fetching);
        }
        return invocation.isSubscription() && !missing.isEmpty() ? resume(false) : nextStep();
    }

    private List<OpenElement> fetching() {
        return waiting.isEmpty()
                ? List.of()
                : waiting.stream()
                        .filter(each -> requireNonNull(each.awaited).isRoundTrip())
                        .toList();
    }

    private static Pending waitFor(List<OpenElement> elements) {
        return Pending.all(
                elements.stream().map(each -> requireNonNull(each.awaited)).toList());
    }

    /** The method was given its elements at the call, so a subscription needs its publisher for all of them or for none. */
    @Override
    public @Nullable Object resume(boolean mayWait) {
        List<OpenElement> fetched = fetching();
        if (!fetched.isEmpty()) {
            waiting.removeAll(new HashSet<>(fetched));
            fetched.forEach(each -> sort(each, each.work.resume(false)));
            // The method gets its elements in the order asked.
            Set<OpenElement> unordered = new HashSet<>(missing);
            missing = new ArrayList<>(
                    open.values().stream().filter(unordered::contains).toList());
            return afterLookups();
        }
        stopWaiting();
        if (invocation.isSubscription() && missing.isEmpty()) {
            invoked = false;
        } else if (invocation.isSubscription()) {
            missing = new ArrayList<>(given);
        }
        return nextStep();
    }

    private Object nextStep() {
        if (!missing.isEmpty()) {
            return ABSENT;
        }
        return waiting.isEmpty() ? build().build() : waitFor(waiting);
    }

    private void sort(OpenElement each, @Nullable Object found) {
        if (found instanceof Pending pending) {
            each.awaited = pending;
            waiting.add(each);
        } else if (found == ABSENT || needsMethod(found, each.times)) {
            missing.add(each);
        } else {
            each.values = Collections.singletonList(found);
        }
    }

    private void stopWaiting() {
        List<OpenElement> awaited = List.copyOf(waiting);
        waiting.clear();
        awaited.forEach(each -> sort(each, each.work.resume(false)));
    }

    @Override
    public @Nullable Object run() throws Throwable {
        invoked = true;
        @Nullable Object[] args = invocation.arguments().clone();
        if (plan.reads) {
            List<@Nullable Object> wanted = new ArrayList<>(missing.size());
            missing.forEach(each -> wanted.addAll(Collections.nCopies(each.times, each.element)));
            args[shape.position] = BulkShape.argumentOf(wanted, requireNonNull(args[shape.position]));
        }
        Object result = invocation.proceed(args);
        hasNoOutcome = result == null && invocation.isAsynchronous();
        return result;
    }

    // After the method

    @Override
    public boolean changesResult() {
        return plan.reads;
    }

    @Override
    public @Nullable Object complete(@Nullable Object result) {
        boolean loaded = invoked;
        invoked = false;
        try {
            if (loaded) {
                takeIn(result);
            }
            if (plan.writes) {
                open.values().stream()
                        .filter(OpenElement::hasOneValue)
                        .forEach(each -> each.work.completeIfFound(each.values().get(0)));
            }
        } catch (RuntimeException failure) {
            if (plan.writes) {
                // The method has changed every element's row, whichever of them this is about.

                open.values().forEach(each -> each.work.writes().evictInstead(each.values()));
                unasked.forEach((element, values) -> writesOf(element).evictInstead(values));
            }
            throw failure;
        }
        if (!plan.reads || !loaded || hasNoOutcome) {
            return result;
        }
        if (!waiting.isEmpty()) {
            return nextStep();
        }
        BulkShape.Builder whole = build();
        return result == null && whole.isEmpty() ? null : whole.build();
    }

    /** Stores what the method returned for the missing elements, and makes their puts and evicts. */
    private void takeIn(@Nullable Object result) {
        List<OpenElement> asked = missing;
        missing = new ArrayList<>();
        Map<@Nullable Object, List<@Nullable Object>> values = shape.split(result);
        if (values == null) {
            for (OpenElement each : asked) {
                each.values = List.of();
                if (plan.reads || plan.puts) {
                    each.work.completeWithout(List.of());
                } else {
                    each.work.complete(result);
                }
            }
            return;
        }
        asked.forEach(each -> each.values = requireNonNullElse(values.remove(each.element), List.of()));
        // A value for an element that nobody asked for may be that of one which seems to have none.
        boolean absenceIsCertain = values.isEmpty();
        unasked.putAll(values);
        learnFrom(result, asked, absenceIsCertain);
        for (OpenElement each : asked) {
            if (each.hasOneValue()) {
                each.work.complete(each.values().get(0));
            } else if (each.values().isEmpty() && absenceIsCertain && !plan.writes) {
                each.work.complete(null);
            } else {
                each.work.completeWithout(each.values());
            }
        }
        if (plan.puts) {
            values.forEach(this::putUnasked);
        }
        if (!values.isEmpty()) {
            // The cache has answered for these already.
            Arrays.stream(elements).forEach(unasked::remove);
        }
    }

    private void learnFrom(@Nullable Object result, List<OpenElement> asked, boolean absenceIsCertain) {
        boolean anyNull = false;
        boolean anyAbsent = false;
        for (OpenElement each : asked) {
            anyNull |= each.hasOneValue() && each.values().get(0) == null;
            anyAbsent |= each.values().isEmpty();
            if (each.times > 1 && each.hasOneValue()) {
                shape.repeatsDuplicates = each.values().size() > 1;
            }
        }
        if (anyNull || (anyAbsent && absenceIsCertain)) {
            shape.learnAbsence(result, anyNull);
        }
    }

    private void putUnasked(@Nullable Object element, List<@Nullable Object> values) {
        if (Collections.frequency(values, values.get(0)) == values.size()) {
            writesOf(element).afterMethod(values.get(0), values.get(0));
        } else {
            writesOf(element).evictInstead(values);
        }
    }

    private BulkShape.Builder build() {
        BulkShape.Builder result = shape.new Builder(elements.length);
        Set<@Nullable Object> seen =
                Boolean.FALSE.equals(shape.repeatsDuplicates) ? new HashSet<>(2 * elements.length) : null;
        for (int i = 0; i < elements.length; i++) {
            Object element = elements[i];
            OpenElement each = answers[i] instanceof OpenElement unanswered ? unanswered : null;
            if (seen != null && !seen.add(element) && (each == null || each.times == 1)) {
                continue;
            }
            if (each == null) {
                result.add(element, answers[i]);
            } else {
                each.nextValues().forEach(value -> result.add(element, value));
            }
        }
        unasked.forEach((element, values) -> values.forEach(value -> result.add(element, value)));
        return result;
    }

    @Override
    public @Nullable Object standIn(Throwable failure) {
        stopWaiting();
        boolean covered = true;
        for (OpenElement each : missing) {
            Object old = each.work.standIn(failure);
            if (old != ABSENT && !needsMethod(old, each.times)) {
                each.values = Collections.singletonList(old);
            }
            covered &= each.values != null;
        }
        return covered ? build().build() : ABSENT;
    }

    @Override
    public CallWork continueIn(Invocation subscription) {
        BulkWork next = new BulkWork(subscription, shape, elements);
        if (!subscription.isSubscription()) {
            return next;
        }
        next.invoked = invoked;
        Map<OpenElement, OpenElement> copies = new HashMap<>();
        open.forEach((element, each) -> {
            OpenElement copy = new OpenElement(element, each.work.continueIn(subscription), each.times);
            copy.values = each.values;
            copies.put(each, copy);
            next.open.put(element, copy);
        });
        next.given = missing.stream().map(copies::get).toList();
        Arrays.setAll(next.answers, i -> answers[i] instanceof OpenElement each ? copies.get(each) : answers[i]);
        return next;
    }
}
