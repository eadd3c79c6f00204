package dev.lru.freshness;

import dev.lru.core.internal.Housekeeper;
import dev.lru.core.internal.Notifications;
import java.util.HashSet;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * Evicts whose change reaches the source at a time that nobody reports. Until that is surely past, nobody else may store
 * what they cover. Then they are made once more, for the sake of other instances.
 */
final class UnsettledWrites {

    private record Label(Freshness manager, long label) {}

    private final long writer;
    private final BooleanSupplier isOver;
    private final Set<Label> labels = new HashSet<>();
    private final Evictions evictions = new Evictions(this::unsettle);
    private final boolean endsSoon;
    private boolean settled;

    /** @param endsSoon whether every new call should look if it is over, as well as the background thread */
    UnsettledWrites(long writer, BooleanSupplier isOver, boolean endsSoon) {
        this.writer = writer;
        this.isOver = isOver;
        this.endsSoon = endsSoon;
        Housekeeper.repeatUntil(this::settleIfOver);
    }

    synchronized void change(Consumer<Evictions> change) {
        if (!settled) {
            change.accept(evictions);
        }
    }

    private void unsettle(Freshness manager, long label) {
        if (endsSoon && !manager.ending.contains(this)) {
            manager.ending.add(this);
        }
        if (labels.add(new Label(manager, label))) {
            manager.journal.unsettle(label, writer);
        }
    }

    /** Returns whether they are settled. */
    boolean settleIfOver() {
        if (!isOver.getAsBoolean()) {
            return false;
        }
        settle();
        return true;
    }

    void settle() {
        synchronized (this) {
            if (settled) {
                return;
            }
            settled = true;
        }
        Notifications.after(() -> {
            try {
                evictions.repeat(writer);
            } finally {
                labels.forEach(open -> open.manager().journal.settle(open.label(), writer, Change.EVICT));
                labels.stream().map(Label::manager).distinct().forEach(manager -> manager.ending.remove(this));
            }
        });
    }
}
