package dev.lru.freshness.guard;

import dev.lru.core.inspect.RemovalReason;
import dev.lru.core.internal.Guard;
import dev.lru.core.internal.Invalidation;
import dev.lru.freshness.ledger.Change;
import dev.lru.freshness.ledger.Labels;
import dev.lru.freshness.ledger.Ledger;
import dev.lru.freshness.ledger.Writer;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Evicts the entries of one manager that have a tag, or were computed from a key. Both are labels. */
final class Dependants {

    volatile IntFunction<@Nullable String> tableNames = section -> null;

    private final Ledger ledger;

    /** By section, the caches that have ever held a label of that section. */
    private final Map<Integer, Set<GuardedCache>> holders = new ConcurrentHashMap<>();

    Dependants(Ledger ledger) {
        this.ledger = ledger;
    }

    /** Call it before the labels are judged: a write that the ledger does not show yet will then find the cache. */
    void addHolder(GuardedCache cache, long[] sortedLabels) {
        int previous = -1;
        for (long label : sortedLabels) {
            if (Labels.section(label) != previous) {
                previous = Labels.section(label);
                if (Labels.isOfTable(label) && !cache.heldTableLabel) {
                    cache.heldTableLabel = true;
                }
                holders.computeIfAbsent(previous, section -> new CopyOnWriteArraySet<>())
                        .add(cache);
            }
        }
    }

    Map<String, Set<Integer>> tablesRead() {
        Map<String, Set<Integer>> sections = new HashMap<>();
        holders.forEach((section, caches) -> {
            if (section >= Labels.ANY_TABLE) {
                caches.forEach(cache -> sections.computeIfAbsent(cache.name, same -> new HashSet<>())
                        .add(section));
            }
        });
        return sections;
    }

    /** A predicate is recorded before it removes its keys, so the very first dependant may be reading one of them. */
    boolean mayExistFor(long label) {
        int section = Labels.section(label);
        return label == Labels.someKey(section) || (!holders.isEmpty() && holders.containsKey(section));
    }

    /**
     * A value inherits the labels of what it read, so one pass reaches every depth. The label stays open meanwhile: a
     * load that reads an entry which the pass has yet to reach must not be stored behind the pass.
     */
    int evict(long label, Change change, Writer writer) {
        if (!mayExistFor(label)) {
            return 0;
        }
        int section = Labels.section(label);
        RemovalReason reason = section == Labels.TAGS
                ? RemovalReason.TAG
                : Labels.isOfTable(label) ? RemovalReason.TABLE : RemovalReason.DEPENDENCY;
        Invalidation holding = new Invalidation.OfLabels(label, Labels.whole(section), tableNames.apply(section));
        ledger.open(label);
        try {
            int evicted = 0;
            for (GuardedCache cache : holders.getOrDefault(section, Set.of())) {
                evicted += cache.entries.invalidate(holding, reason, Guard.NONE);
            }
            return evicted;
        } finally {
            ledger.close(label, change, writer);
        }
    }
}
