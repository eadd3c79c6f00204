package dev.lru.contract;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Makes a failing sequence simpler, until no operation and no setting can be taken from it. */
final class Shrinker {

    private final Checker checker;
    private Failure simplest;

    private Shrinker(Checker checker, Failure failure) {
        this.checker = checker;
        this.simplest = failure;
    }

    static Failure shrink(Checker checker, Failure failure) {
        Shrinker shrinker = new Shrinker(checker, failure);
        Sequence previous;
        do {
            previous = shrinker.sequence();
            shrinker.dropSettings();
            shrinker.lowerCapacity();
            shrinker.dropOperations();
        } while (!shrinker.sequence().equals(previous));
        return shrinker.simplest;
    }

    private void dropSettings() {
        adopt(sequence().with(settings().withKeepRecent(Bounds.ALL)));
        adopt(sequence().with(settings().withMaxWeight(Bounds.NONE)));
        adopt(sequence().with(settings().withAfterWrite(Bounds.NONE)));
        adopt(sequence().with(settings().withAfterAccess(Bounds.NONE)));
    }

    /** Stops short of capacity 0, which has a rule of its own. */
    private void lowerCapacity() {
        int capacity = 1;
        while (capacity < settings().capacity()
                && !adopt(sequence().with(settings().withCapacity(capacity)))) {
            capacity++;
        }
    }

    private void dropOperations() {
        for (int length = simplest.step() / 2; length > 0; length /= 2) {
            int start = 0;
            while (start + length <= simplest.step()) {
                List<CacheAction> fewer = new ArrayList<>(sequence().operations());
                fewer.subList(start, start + length).clear();
                if (!adopt(sequence().with(fewer))) {
                    start += length;
                }
            }
        }
    }

    private boolean adopt(Sequence candidate) {
        Optional<Failure> failure = checker.check(candidate);
        simplest = failure.orElse(simplest);
        return failure.isPresent();
    }

    private Sequence sequence() {
        return simplest.sequence();
    }

    private Bounds settings() {
        return sequence().settings();
    }
}
