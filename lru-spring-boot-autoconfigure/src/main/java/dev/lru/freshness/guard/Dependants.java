package dev.lru.freshness.guard;

import dev.lru.core.inspect.RemovalReason;
import dev.lru.core.internal.Guard;
import dev.lru.core.internal.Invalidation;
import dev.lru.freshness.ledger.Change;
import dev.lru.freshness.ledger.Labels;
import dev.lru.freshness.ledger.Ledger;
import dev.lru.freshness.ledger.Writer;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArraySet;

/** Evicts the entries of one manager that have a tag, or were computed from a key. Both are labels. */
final class Dependants {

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
                holders.computeIfAbsent(previous, section -> new CopyOnWriteArraySet<>())
                        .add(cache);
            }
        }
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
    void evict(long label, Change change, Writer writer) {
        if (!mayExistFor(label)) {
            return;
        }
        int section = Labels.section(label);
        RemovalReason reason = section == Labels.TAGS ? RemovalReason.TAG : RemovalReason.DEPENDENCY;
        ledger.open(label);
        try {
            for (GuardedCache cache : holders.getOrDefault(section, Set.of())) {
                cache.entries.invalidate(new Invalidation.OfLabels(label, Labels.whole(section)), reason, Guard.NONE);
            }
        } finally {
            ledger.close(label, change, writer);
        }
    }
}
