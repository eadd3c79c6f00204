package dev.lru.contract;

import dev.lru.contract.CacheAdapter.Look;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;

/** Runs a sequence on a fresh cache beside the reference model. */
final class Checker {

    private final Function<CacheSetup, CacheAdapter> factory;

    Checker(Function<CacheSetup, CacheAdapter> factory) {
        this.factory = factory;
    }

    /**
     * A look can make a cache catch up on deferred work, and so hide a fault. A sequence that passes with a look after
     * every step therefore runs again with one look, at its end. Under rule 16 a put
     * is still followed by a look, which shows its victims.
     */
    Optional<Failure> check(Sequence sequence) {
        if (sequence.settings().capacity() < 0) {
            return checkRefusal(sequence);
        }
        return run(sequence, true).or(() -> run(sequence, false));
    }

    private Optional<Failure> checkRefusal(Sequence sequence) {
        try {
            Objects.requireNonNull(factory.apply(new CacheSetup(sequence.settings())));
        } catch (RuntimeException refused) {
            return Optional.empty();
        }
        Map<Rule, String> findings = Map.of(Rule.ZERO_CAPACITY, "the factory threw nothing for a capacity of -1");
        return Optional.of(new Failure(sequence.with(List.of()), findings, List.of(), List.of(), null, null));
    }

    private Optional<Failure> run(Sequence sequence, boolean watched) {
        CacheSetup setup = new CacheSetup(sequence.settings());
        CacheAdapter cache = emptyCache(setup);
        ReferenceModel model = new ReferenceModel(sequence.settings());
        List<CacheAction> operations = sequence.operations();
        for (int index = 0; index < operations.size(); index++) {
            CheckedStep step = new CheckedStep(sequence, index, model);
            Look look = null;
            RuntimeException thrown = null;
            try {
                step.perform(cache, setup);
                if (watched
                        || index == operations.size() - 1
                        || !step.findings().isEmpty()) {
                    look = cache.look();
                    step.checkState(look);
                    checkSecondLook(step, look, cache.look(), model);
                }
            } catch (RuntimeException e) {
                thrown = e;
                step.report(Rule.NO_EXCEPTION, "the cache threw " + e);
            }
            if (!step.findings().isEmpty()) {
                return Optional.of(new Failure(
                        sequence.with(operations.subList(0, index + 1)),
                        watched ? step.findings() : blameLooking(step),
                        step.before(),
                        model.oldestFirst(),
                        look == null ? null : look.order(),
                        thrown));
            }
        }
        return Optional.empty();
    }

    private CacheAdapter emptyCache(CacheSetup setup) {
        CacheAdapter cache = factory.apply(setup);
        int size = cache.look().size();
        if (size != 0) {
            throw new IllegalStateException("The factory gave a cache of size " + size
                    + ". Each sequence needs an empty one: make a new cache, or clear the existing one.");
        }
        return cache;
    }

    /** Only live keys count, as a cache may drop expired ones whenever it likes. */
    private static void checkSecondLook(CheckedStep step, Look first, Look second, ReferenceModel model) {
        if (!model.withoutExpired(first.order()).equals(model.withoutExpired(second.order()))) {
            step.report(Rule.LOOKING_CHANGES_NOTHING, "a second look gave the order " + second.order());
        }
    }

    private static Map<Rule, String> blameLooking(CheckedStep step) {
        return Map.of(
                Rule.LOOKING_CHANGES_NOTHING,
                "the sequence passes with a look after every step, but without the looks "
                        + step.findings().values().iterator().next());
    }
}
