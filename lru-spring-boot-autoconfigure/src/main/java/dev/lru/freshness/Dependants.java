package dev.lru.freshness;

import dev.lru.core.internal.Invalidation;
import dev.lru.core.internal.RemovalReason;
import dev.lru.core.internal.Writer;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArraySet;

/** Evicts the entries of one manager that have a tag, or were computed from a key. Both are labels. */
final class Dependants {

    private final Journal journal;

    /** By section, the caches that have ever held one of its labels. */
    private final Map<Integer, Set<GuardedCache>> holders = new ConcurrentHashMap<>();

    private volatile boolean any;

    Dependants(Journal journal) {
        this.journal = journal;
    }

    /**
     * Whether none of a value's labels was written since its work began. Its cache is entered as a holder first: a
     * write that the journal does not show yet will then find it.
     */
    boolean admit(Author author) {
        int previous = -1;
        for (long label : author.labels) {
            if (Labels.section(label) != previous) {
                previous = Labels.section(label);
                holders.computeIfAbsent(previous, section -> new CopyOnWriteArraySet<>())
                        .add(author.cache);
            }
        }
        if (!any) {
            any = true;
        }
        return !journal.isAnyWritten(author.labels, author.labelsSince, author.id);
    }

    boolean existFor(int section) {
        return any && holders.containsKey(section);
    }

    /**
     * A value inherits the labels of what it read, so one pass reaches every depth. The label stays unsettled meanwhile:
     * a load that reads an entry which the pass has yet to reach must not be stored behind it.
     */
    void evict(long label, long writer, Change change) {
        int section = Labels.section(label);
        // A predicate is recorded before it removes its keys, so the very first dependant may be reading one of them.
        if (!existFor(section) && label != Labels.someKey(section)) {
            return;
        }
        RemovalReason reason = section == Labels.TAGS ? RemovalReason.TAG : RemovalReason.DEPENDENCY;
        journal.unsettle(label, writer);
        try {
            for (GuardedCache cache : holders.getOrDefault(section, Set.of())) {
                cache.entries.invalidate(new Invalidation.OfLabels(label, Labels.whole(section)), reason, Writer.ALONE);
            }
        } finally {
            journal.settle(label, writer, change);
        }
    }
}
