package dev.lru.freshness.transaction;

import static java.util.Objects.requireNonNullElse;

import dev.lru.core.internal.Housekeeper;
import dev.lru.core.internal.Invalidation;
import dev.lru.core.internal.Key;
import dev.lru.core.internal.Notifications;
import dev.lru.freshness.guard.Author;
import dev.lru.freshness.guard.CacheGroup;
import dev.lru.freshness.guard.GuardedCache;
import dev.lru.freshness.ledger.Change;
import dev.lru.freshness.ledger.Labels;
import dev.lru.freshness.ledger.RecentPredicates;
import dev.lru.freshness.ledger.Writer;
import dev.lru.freshness.probe.SimpleKeys;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/**
 * What one call or one transaction has evicted. Each evict is made again when the change to the source is complete,
 * since others can load the old data back until then. Where nobody reports that moment, the changes are kept open
 * until it is surely past. Memory is bounded by turning too many evicts into a clear.
 */
public final class Changes {

    static final int MOST_KEYS = 100_000;
    static final int MOST_PREDICATES = 100;

    private static final class OfCache {
        final GuardedCache cache;
        final Map<Key, Change> keys = new LinkedHashMap<>(2);
        List<Predicate<Object>> predicates = List.of();
        boolean cleared;

        /** Some key has changed, but only a result that is still to come tells which. */
        boolean hasUnknownKey;

        /** The keys that were given their new value after a clear or a predicate. */
        @Nullable
        Set<Object> spared;

        OfCache(GuardedCache cache) {
            this.cache = cache;
        }

        boolean sweeps() {
            return cleared || !predicates.isEmpty();
        }
    }

    private record GroupLabel(CacheGroup group, long label) {}

    /** The caches that an Error in the repeat would leave with old values. */
    volatile GuardedCache[] atStake = {};

    private final List<OfCache> caches = new ArrayList<>(1);

    /** The evicted labels that belong to no cache, such as tags. */
    private @Nullable Set<GroupLabel> tags;

    /** The labels of the entries that depend on what was evicted. They are collected at the first question. */
    private @Nullable Set<Long> labels;

    /** Null unless the changes are kept open. */
    private @Nullable Set<GroupLabel> open;

    private boolean closed;

    // Adding

    public synchronized void add(GuardedCache cache, Invalidation invalidation, Change change) {
        OfCache changed = need(cache);
        if (invalidation instanceof Invalidation.OfKey one && changed.cleared) {
            if (changed.spared != null) {
                changed.spared.remove(one.key().object());
            }
            return;
        }
        if (invalidation instanceof Invalidation.OfKey one && changed.keys.size() < MOST_KEYS) {
            changed.keys.merge(one.key(), change, (first, second) -> first.compareTo(second) > 0 ? first : second);
            note(cache.group, cache.labelOf(one.key()));
            return;
        }
        if (invalidation instanceof Invalidation.Matching matching && changed.predicates.size() < MOST_PREDICATES) {
            changed.predicates = Stream.concat(changed.predicates.stream(), Stream.of(matching.keys()))
                    .toList();
            if (changed.spared != null) {
                changed.spared.removeIf(key -> RecentPredicates.mayMatch(matching.keys(), key));
            }
        } else {
            changed.keys.clear();
            changed.predicates = List.of();
            changed.spared = null;
            changed.cleared = true;
            labels = null;
        }
        noteSweep(cache);
    }

    public synchronized void addLabel(CacheGroup group, long label) {
        tags = tags != null ? tags : new LinkedHashSet<>();
        if (tags.size() >= MOST_KEYS) {
            tags.removeIf(tag -> tag.group() == group);
            Arrays.stream(group.caches())
                    .filter(cache -> !cache.isPlainStore())
                    .forEach(cache -> add(cache, Invalidation.ALL, Change.EVICT));
        }
        if (tags.stream().noneMatch(tag -> tag.group() == group)) {
            addAtStake(group.caches());
        }
        tags.add(new GroupLabel(group, label));
        note(group, label);
    }

    public synchronized void addUnknownKey(GuardedCache cache) {
        need(cache).hasUnknownKey = true;
    }

    public synchronized List<GuardedCache> cachesWithUnknownKeys() {
        return caches.stream()
                .filter(changed -> changed.hasUnknownKey)
                .map(changed -> changed.cache)
                .toList();
    }

    /** The key has been given its new value, which the repeat must leave alone. */
    public synchronized void spare(GuardedCache cache, Key key) {
        OfCache changed = find(cache);
        if (changed != null) {
            changed.keys.remove(key);
            if (changed.sweeps()) {
                changed.spared = changed.spared != null ? changed.spared : new HashSet<>();
                if (changed.spared.size() < MOST_KEYS) {
                    changed.spared.add(key.object());
                }
            }
        }
    }

    /** A put of the key follows the repeat, and makes the key's own evict needless unless that says more. */
    synchronized void replace(GuardedCache cache, Key key, Change put) {
        need(cache).keys.computeIfPresent(key, (same, change) -> change.compareTo(put) > 0 ? change : null);
    }

    public synchronized void addTo(Changes other) {
        for (OfCache changed : caches) {
            GuardedCache cache = changed.cache;
            if (changed.cleared) {
                other.add(cache, Invalidation.ALL, Change.EVICT);
            }
            changed.predicates.forEach(keys -> other.add(cache, new Invalidation.Matching(keys), Change.EVICT));
            requireNonNullElse(changed.spared, Set.of()).forEach(key -> other.spare(cache, Key.of(key)));
            changed.keys.forEach((key, change) -> other.add(cache, new Invalidation.OfKey(key), change));
        }
        if (tags != null) {
            tags.forEach(tag -> other.addLabel(tag.group(), tag.label()));
        }
    }

    private @Nullable OfCache find(GuardedCache cache) {
        for (int i = 0; i < caches.size(); i++) {
            if (caches.get(i).cache == cache) {
                return caches.get(i);
            }
        }
        return null;
    }

    private OfCache need(GuardedCache cache) {
        OfCache changed = find(cache);
        if (changed == null) {
            changed = new OfCache(cache);
            addAtStake(cache);
            caches.add(changed);
        }
        return changed;
    }

    synchronized void addAtStake(GuardedCache... more) {
        GuardedCache[] all = Arrays.copyOf(more, more.length + atStake.length);
        System.arraycopy(atStake, 0, all, more.length, atStake.length);
        atStake = all;
    }

    // Asking

    /** Whether the committed entry of this key is out of date for whoever made the changes. */
    boolean covers(GuardedCache cache, Key key) {
        List<Predicate<Object>> predicates;
        synchronized (this) {
            OfCache changed = find(cache);
            if (changed == null || changed.hasUnknownKey || changed.keys.containsKey(key)) {
                return changed != null;
            }
            if (changed.spared != null && changed.spared.contains(key.object())) {
                return false;
            }
            if (changed.cleared) {
                return true;
            }
            predicates = changed.predicates;
        }
        return !predicates.isEmpty()
                && predicates.stream().anyMatch(keys -> RecentPredicates.mayMatch(keys, key.object()));
    }

    /** Whether a committed entry with these labels is out of date for whoever made the changes. */
    synchronized boolean coversAny(long[] ofEntry) {
        if (labels == null) {
            labels = new HashSet<>();
            noteAll();
        }
        return Arrays.stream(ofEntry).anyMatch(labels::contains);
    }

    private void noteAll() {
        for (OfCache changed : caches) {
            changed.keys.keySet().forEach(key -> note(changed.cache.group, changed.cache.labelOf(key)));
            if (changed.sweeps()) {
                noteSweep(changed.cache);
            }
        }
        if (tags != null) {
            tags.forEach(tag -> note(tag.group(), tag.label()));
        }
    }

    private void noteSweep(GuardedCache cache) {
        note(cache.group, Labels.someKey(cache.section));
        note(cache.group, Labels.clear(cache.section));
    }

    private void note(CacheGroup group, long label) {
        if (labels != null) {
            labels.add(label);
            labels.add(Labels.wholeOf(label));
        }
        if (open != null && open.add(new GroupLabel(group, label))) {
            group.ledger.open(label);
        }
    }

    // Ending

    /** Until {@link #close}, nobody may store what these changes cover, or come to cover. */
    public synchronized void keepOpen() {
        if (open == null && !closed) {
            open = new HashSet<>();
            noteAll();
        }
    }

    /** Has the background thread close the changes once they are over. Returns that check, for others to run sooner. */
    public BooleanSupplier closeWhen(BooleanSupplier isOver, Writer writer) {
        BooleanSupplier closesIfOver = () -> {
            boolean over = isOver.getAsBoolean();
            if (over) {
                close(writer);
            }
            return over;
        };
        Housekeeper.repeatUntil(closesIfOver);
        return closesIfOver;
    }

    /** Makes the evicts for the last time. Only the first call counts. */
    public void close(Writer writer) {
        Set<GroupLabel> opened;
        synchronized (this) {
            if (closed) {
                return;
            }
            closed = true;
            opened = requireNonNullElse(open, Set.of());
            open = null;
        }
        Notifications.after(() -> {
            try {
                repeat(writer);
            } finally {
                opened.forEach(each -> each.group().ledger.close(each.label(), Change.EVICT, writer));
            }
        });
    }

    /** Makes the evicts again. It cannot fail its caller, whose change is complete. */
    public void repeat(Writer writer) {
        List<Runnable> steps = new ArrayList<>(2);
        synchronized (this) {
            for (int i = 0; i < caches.size(); i++) {
                OfCache changed = caches.get(i);
                GuardedCache cache = changed.cache;
                if (changed.sweeps()) {
                    Invalidation sweep = sweepOf(changed);
                    steps.add(() -> repeat(cache, () -> sweep, Change.EVICT, writer));
                }
                changed.keys.forEach((key, change) ->
                        steps.add(() -> repeat(cache, () -> evictOf(cache, key), change, writer)));
            }
            if (tags != null) {
                tags.forEach(tag -> steps.add(() -> tag.group().evictLabel(tag.label(), writer)));
            }
        }
        Notifications.after(() -> steps.forEach(Runnable::run));
    }

    private static Invalidation sweepOf(OfCache changed) {
        if (changed.cleared && changed.spared == null) {
            return Invalidation.ALL;
        }
        Set<Object> spared = new HashSet<>(requireNonNullElse(changed.spared, Set.of()));
        boolean cleared = changed.cleared;
        List<Predicate<Object>> predicates = changed.predicates;
        return new Invalidation.Matching(
                key -> !spared.contains(key) && (cleared || predicates.stream().anyMatch(keys -> keys.test(key))));
    }

    private static Invalidation evictOf(GuardedCache cache, Key key) {
        return cache.isUnchanged(key) && SimpleKeys.showsChanges(key.object())
                ? new Invalidation.OfKey(key)
                : new Invalidation.OfChangedKey(key);
    }

    private static void repeat(GuardedCache cache, Supplier<Invalidation> evict, Change change, Writer writer) {
        try {
            cache.evict(evict.get(), new Author(cache, change).by(writer));
        } catch (RuntimeException failure) {
            cache.evict(Invalidation.ALL, new Author(cache, Change.EVICT).by(writer));
            LogFactory.getLog(Changes.class)
                    .warn("Cleared a cache, since an evict failed when it was repeated", failure);
        }
    }
}
