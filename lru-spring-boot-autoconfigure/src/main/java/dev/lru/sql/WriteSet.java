package dev.lru.sql;

import dev.lru.freshness.ledger.Labels;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/** The labels that some statements write. Past so many of one table, its rows are no longer told apart. */
final class WriteSet {

    static final int MOST_OF_A_TABLE = 1_000;

    private final Set<Long> labels = new LinkedHashSet<>();
    private final Map<Integer, Integer> counts = new HashMap<>(4);

    /** Returns the label that it has added, which may be a wider one, or 0 if it covers the label already. */
    long add(long label) {
        int section = Labels.section(label);
        long everyRow = Labels.someKey(section);
        if (labels.contains(label) || labels.contains(everyRow)) {
            return 0;
        }
        long added = counts.merge(section, 1, Integer::sum) > MOST_OF_A_TABLE ? everyRow : label;
        labels.add(added);
        return added;
    }

    Set<Long> labels() {
        return labels;
    }
}
