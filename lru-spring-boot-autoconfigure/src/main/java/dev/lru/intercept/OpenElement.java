package dev.lru.intercept;

import static java.util.Objects.requireNonNullElse;

import dev.lru.core.load.Pending;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An element of a bulk call that the first look did not answer. */
final class OpenElement {
    final @Nullable Object element;
    final SingleWork work;

    /** How often the method is given it: once, unless the method has yet to show what it does with duplicates. */
    final int times;

    /** Null while it has no answer. A method may give several values, which no entry can hold. */
    @Nullable
    List<@Nullable Object> values;

    @Nullable
    Pending awaited;

    private int shown;

    OpenElement(@Nullable Object element, SingleWork work, int times) {
        this.element = element;
        this.work = work;
        this.times = times;
    }

    List<@Nullable Object> values() {
        return requireNonNullElse(values, List.of());
    }

    /** Whether one entry can stand for all its values. */
    boolean hasOneValue() {
        List<@Nullable Object> all = values();
        return all.size() == 1 || (all.size() == times && Collections.frequency(all, all.get(0)) == times);
    }

    /** The values for its next place in the result. */
    List<@Nullable Object> nextValues() {
        List<@Nullable Object> all = values();
        if (all.isEmpty()) {
            return Collections.singletonList(null);
        }
        int share = (all.size() + times - 1) / times;
        int from = Math.min(all.size(), share * (shown++ % times));
        return all.subList(from, Math.min(all.size(), from + share));
    }
}
