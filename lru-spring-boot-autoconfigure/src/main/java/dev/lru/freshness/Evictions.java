package dev.lru.freshness;

import dev.lru.core.internal.Invalidation;
import dev.lru.core.internal.Key;
import dev.lru.core.internal.Notifications;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ObjLongConsumer;
import java.util.function.Predicate;
import org.apache.commons.logging.LogFactory;

/**
 * Evicts that have been made once, and must be made again when their change to the source is complete: until then,
 * others can load the old data back. Memory is bounded by turning too many into a clear.
 */
final class Evictions {

    static final int MOST_KEYS = 100_000;
    static final int MOST_PREDICATES = 100;

    private static final class OfCache {
        final Map<Key, Change> keys = new LinkedHashMap<>(2);
        final List<Predicate<Object>> predicates = new ArrayList<>(0);
        boolean cleared;

        /** Keys that were given their new value after a clear or a predicate. */
        final Set<Object> spared = new HashSet<>();
    }

    private static final class OfManager {
        final Set<String> tags = new LinkedHashSet<>();

        /** Those of the entries that the evicts make out of date. */
        final Set<Long> labels = new HashSet<>(4);
    }

    private final Map<GuardedCache, OfCache> caches = new LinkedHashMap<>(2);
    private final IdentityHashMap<Freshness, OfManager> managers = new IdentityHashMap<>(1);

    /** Hears of the label of each evict that is added. */
    private final ObjLongConsumer<Freshness> onAdd;

    Evictions() {
        this((manager, label) -> {});
    }

    Evictions(ObjLongConsumer<Freshness> onAdd) {
        this.onAdd = onAdd;
    }

    synchronized void add(GuardedCache cache, Invalidation invalidation, Change change) {
        OfCache pending = caches.computeIfAbsent(cache, absent -> new OfCache());
        if (invalidation instanceof Invalidation.OfKey one && pending.keys.size() < MOST_KEYS) {
            pending.spared.remove(one.key().object());
            pending.keys.merge(one.key(), change, (first, second) -> first.compareTo(second) > 0 ? first : second);
            note(cache.freshness, cache.labelOf(one.key()));
            onAdd.accept(cache.freshness, cache.labelOf(one.key()));
            return;
        }
        if (invalidation instanceof Invalidation.Matching matching && pending.predicates.size() < MOST_PREDICATES) {
            pending.spared.removeIf(key -> RecentPredicates.mayMatch(matching.keys(), key));
            pending.predicates.add(matching.keys());
        } else {
            pending.keys.clear();
            pending.predicates.clear();
            pending.spared.clear();
            pending.cleared = true;
            of(cache.freshness).labels.removeIf(label -> Labels.section(label) == cache.section);
        }
        note(cache.freshness, Labels.someKey(cache.section));
        onAdd.accept(cache.freshness, Labels.someKey(cache.section));
        onAdd.accept(cache.freshness, Labels.clear(cache.section));
    }

    synchronized void addTag(Freshness manager, String tag) {
        OfManager pending = of(manager);
        if (pending.tags.size() == MOST_KEYS) {
            pending.tags.clear();
            pending.labels.removeIf(label -> Labels.section(label) == Labels.TAGS);
            manager.caches().forEach(cache -> add(cache, Invalidation.ALL, Change.EVICT));
        }
        pending.tags.add(tag);
        note(manager, manager.labelOfTag(tag));
        onAdd.accept(manager, manager.labelOfTag(tag));
    }

    private void note(Freshness manager, long label) {
        Set<Long> labels = of(manager).labels;
        labels.add(label);
        labels.add(Labels.whole(Labels.section(label)));
    }

    private OfManager of(Freshness manager) {
        return managers.computeIfAbsent(manager, absent -> new OfManager());
    }

    /** The key has been given its new value, which the repeat must leave alone. */
    synchronized void spare(GuardedCache cache, Key key) {
        OfCache pending = caches.get(cache);
        if (pending != null) {
            pending.keys.remove(key);
            if ((pending.cleared || !pending.predicates.isEmpty()) && pending.spared.size() < MOST_KEYS) {
                pending.spared.add(key.object());
            }
        }
    }

    /** A put of the key follows, which does all that its evict would. */
    synchronized void replace(GuardedCache cache, Key key) {
        OfCache pending = caches.get(cache);
        if (pending != null) {
            pending.keys.remove(key);
        }
    }

    boolean covers(GuardedCache cache, Key key) {
        List<Predicate<Object>> predicates;
        synchronized (this) {
            OfCache pending = caches.get(cache);
            if (pending == null || pending.spared.contains(key.object())) {
                return false;
            }
            if (pending.cleared || pending.keys.containsKey(key)) {
                return true;
            }
            predicates = List.copyOf(pending.predicates);
        }
        return predicates.stream().anyMatch(keys -> RecentPredicates.mayMatch(keys, key.object()));
    }

    synchronized boolean coversAny(Freshness manager, long[] labels) {
        OfManager pending = managers.get(manager);
        return pending != null && Arrays.stream(labels).anyMatch(pending.labels::contains);
    }

    synchronized void addTo(Evictions other) {
        caches.forEach((cache, pending) -> {
            if (pending.cleared) {
                other.add(cache, Invalidation.ALL, Change.EVICT);
            }
            pending.predicates.forEach(keys -> other.add(cache, new Invalidation.Matching(keys), Change.EVICT));
            pending.spared.forEach(key -> other.spare(cache, Key.of(key)));
            pending.keys.forEach((key, change) -> other.add(cache, new Invalidation.OfKey(key), change));
        });
        managers.forEach((manager, pending) -> pending.tags.forEach(tag -> other.addTag(manager, tag)));
    }

    /** Makes the evicts again. It cannot fail its caller, whose change is complete. */
    void repeat(long writer) {
        List<Runnable> steps = new ArrayList<>();
        synchronized (this) {
            caches.forEach((cache, pending) -> {
                List<Invalidation> sweeping = sweeping(pending);
                Map<Key, Change> keys = new LinkedHashMap<>(pending.keys);
                steps.add(() -> repeat(cache, sweeping, keys, writer));
            });
            managers.forEach((manager, pending) ->
                    pending.tags.forEach(tag -> steps.add(() -> manager.evictTagNow(tag, writer))));
        }
        Notifications.after(() -> steps.forEach(Runnable::run));
    }

    private static List<Invalidation> sweeping(OfCache pending) {
        if (!pending.cleared && pending.predicates.isEmpty()) {
            return List.of();
        }
        Set<Object> spared = new HashSet<>(pending.spared);
        if (pending.cleared) {
            return List.of(
                    spared.isEmpty() ? Invalidation.ALL : new Invalidation.Matching(key -> !spared.contains(key)));
        }
        return pending.predicates.stream()
                .<Invalidation>map(keys -> new Invalidation.Matching(keys.and(key -> !spared.contains(key))))
                .toList();
    }

    private static void repeat(GuardedCache cache, List<Invalidation> sweeping, Map<Key, Change> keys, long writer) {
        try {
            sweeping.forEach(invalidation -> cache.evictNow(invalidation, writer, Change.EVICT));
            keys.forEach((key, change) -> cache.evictNow(
                    cache.isUnchanged(key) && SimpleKeys.showsChanges(key.object())
                            ? new Invalidation.OfKey(key)
                            : new Invalidation.OfChangedKey(key),
                    writer,
                    change));
        } catch (RuntimeException failure) {
            cache.evictNow(Invalidation.ALL, writer, Change.EVICT);
            LogFactory.getLog(Evictions.class)
                    .warn("Cleared a cache, since an evict failed when it was repeated", failure);
        }
    }
}
