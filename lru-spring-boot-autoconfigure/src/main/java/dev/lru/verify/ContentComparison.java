package dev.lru.verify;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds where two values differ in content. What is unloaded on either side, or past the limit, counts as the same. */
final class ContentComparison {

    private static final int MOST_STEPS = 2_000_000;

    /** Deeper objects are compared afterwards, so that a long chain does not overflow the stack. */
    private static final int MOST_DEPTH = 60;

    private static final int MOST_SHOWN_STEPS = 12;

    /** @param step a field's name, an index, or null for an element that has no index */
    private record Path(@Nullable Path parent, @Nullable Object step) {}

    private record Pair(Object one, Object other) {
        @Override
        public boolean equals(@Nullable Object object) {
            return object instanceof Pair pair && one == pair.one && other == pair.other;
        }

        @Override
        public int hashCode() {
            return 31 * System.identityHashCode(one) + System.identityHashCode(other);
        }
    }

    private record Postponed(Object one, Object other, Path path) {}

    private static final Path ROOT = new Path(null, null);

    /** The pairs that are taken to be the same, which ends cycles. The list has their order, to take some back. */
    private final Set<Pair> assumed = new HashSet<>();

    private final List<Pair> assumedInOrder = new ArrayList<>();
    private final Queue<Postponed> postponed = new ArrayDeque<>();
    private int steps;
    private int trials;

    private ContentComparison() {}

    /** The path of a difference, such as {@code lines[2].price}. It is empty for the value itself, and null for none. */
    static @Nullable String differenceOf(@Nullable Object one, @Nullable Object other) {
        ContentComparison comparison = new ContentComparison();
        Path difference = comparison.compare(one, other, ROOT, 0);
        while (difference == null && !comparison.postponed.isEmpty()) {
            Postponed next = comparison.postponed.remove();
            difference = comparison.compare(next.one(), next.other(), next.path(), 0);
        }
        return difference == null ? null : textOf(difference);
    }

    private @Nullable Path compare(@Nullable Object one, @Nullable Object other, Path path, int depth) {
        if (one == other || ++steps > MOST_STEPS) {
            return null;
        }
        if (depth > MOST_DEPTH && one != null && other != null) {
            // A trial may be pairing the wrong elements, so its deep differences prove nothing.
            if (trials == 0) {
                postponed.add(new Postponed(one, other, path));
            }
            return null;
        }
        if (one != null && other != null && assumed.contains(new Pair(one, other))) {
            return null;
        }
        Parts left = PartsReader.read(one);
        Parts right = PartsReader.read(other);
        if (left.kind() == Parts.Kind.UNLOADED || right.kind() == Parts.Kind.UNLOADED) {
            if (left.entityId() != null && right.entityId() != null) {
                return compare(left.entityId(), right.entityId(), path, depth + 1);
            }
            // A proxy stands for a row, and null for none.
            return (one == null && right.entityId() != null) || (other == null && left.entityId() != null)
                    ? path
                    : null;
        }
        boolean collections = isCollection(left) && isCollection(right);
        if (!(collections || left.hasTagOf(right))
                || left.values().size() != right.values().size()) {
            return path;
        }
        if (left.values().isEmpty()) {
            return null;
        }
        Pair pair = new Pair(requireNonNull(one), requireNonNull(other));
        assumed.add(pair);
        assumedInOrder.add(pair);
        return left.kind() == Parts.Kind.UNORDERED || right.kind() == Parts.Kind.UNORDERED
                ? compareInAnyOrder(left, right, new Path(path, null), depth + 1)
                : compareInOrder(left, right, path, depth + 1);
    }

    private static boolean isCollection(Parts parts) {
        return parts.kind() == Parts.Kind.ORDERED || parts.kind() == Parts.Kind.UNORDERED;
    }

    private @Nullable Path compareInOrder(Parts left, Parts right, Path path, int depth) {
        Path difference = null;
        for (int i = 0; difference == null && i < left.values().size() && steps <= MOST_STEPS; i++) {
            Path inner =
                    new Path(path, left.names().isEmpty() ? i : left.names().get(i));
            difference = compare(left.values().get(i), right.values().get(i), inner, depth);
        }
        return difference;
    }

    /** Elements that look alike are tried first. An entity and its proxy do not look alike, so the rest follow. */
    private @Nullable Path compareInAnyOrder(Parts left, Parts right, Path path, int depth) {
        steps += left.values().size();
        if (steps > MOST_STEPS) {
            return null;
        }
        Map<Long, List<@Nullable Object>> byLook = new HashMap<>();
        // Candidates are tried from the end, so elements that come in the same order on both sides need one trial each.
        for (int i = right.values().size() - 1; i >= 0; i--) {
            Object element = right.values().get(i);
            byLook.computeIfAbsent(ContentDigest.ofSurface(element), look -> new ArrayList<>(1))
                    .add(element);
        }
        List<@Nullable Object> unmatched = new ArrayList<>();
        for (Object element : left.values()) {
            List<@Nullable Object> alike = byLook.get(ContentDigest.ofSurface(element));
            if (alike == null || takeMatch(element, alike, path, depth) != null) {
                unmatched.add(element);
            }
        }
        List<@Nullable Object> rest = new ArrayList<>();
        byLook.values().forEach(rest::addAll);
        for (Object element : unmatched) {
            Path difference = takeMatch(element, rest, path, depth);
            if (difference != null && steps <= MOST_STEPS) {
                return difference;
            }
        }
        return null;
    }

    /** Removes a candidate that is the same. Without one, returns the difference from the candidate that came closest. */
    private @Nullable Path takeMatch(
            @Nullable Object element, List<@Nullable Object> candidates, Path path, int depth) {
        Path closest = path;
        int longest = 0;
        for (int i = candidates.size() - 1; i >= 0; i--) {
            int stepsBefore = steps;
            int assumedBefore = assumedInOrder.size();
            trials++;
            Path difference = compare(element, candidates.get(i), path, depth);
            trials--;
            if (difference == null) {
                Collections.swap(candidates, i, candidates.size() - 1);
                candidates.remove(candidates.size() - 1);
                return null;
            }
            List<Pair> refuted = assumedInOrder.subList(assumedBefore, assumedInOrder.size());
            refuted.forEach(assumed::remove);
            refuted.clear();
            if (steps - stepsBefore > longest) {
                longest = steps - stepsBefore;
                closest = difference;
            }
        }
        return closest;
    }

    /** The key of a map's entry is data, so no path shows it. */
    private static String textOf(Path end) {
        StringBuilder text = new StringBuilder();
        int shown = 0;
        for (Path path = end; path.parent() != null; path = path.parent()) {
            if (shown++ == MOST_SHOWN_STEPS) {
                return text.insert(0, "(...)").toString();
            }
            Object step = path.step();
            text.insert(0, step instanceof String field ? "." + field : "[" + requireNonNullElse(step, "*") + "]");
        }
        return text.indexOf(".") == 0 ? text.substring(1) : text.toString();
    }
}
