package dev.lru.contract;

import java.util.List;

/** Operations to run on an empty cache with the given settings. */
record Sequence(String name, Bounds settings, List<CacheAction> operations) {

    Sequence with(List<CacheAction> others) {
        return new Sequence(name, settings, List.copyOf(others));
    }

    Sequence with(Bounds others) {
        return new Sequence(name, others, operations);
    }

    /** The sequence as an operation list. */
    String toText() {
        StringBuilder text = new StringBuilder();
        OperationWriter writer = new OperationWriter(text).settings(settings);
        operations.forEach(writer::write);
        return text.toString();
    }
}
