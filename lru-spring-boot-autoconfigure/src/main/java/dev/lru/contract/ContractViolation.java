package dev.lru.contract;

import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A cache broke the contract. Every test framework shows it as a failed test. The message names the rule, the step with
 * its key and value, and the order before and after; the cause is what the cache threw, if it threw.
 */
public final class ContractViolation extends AssertionError {

    private static final long serialVersionUID = 1L;

    private final Rule rule;
    private final int step;
    private final transient @Nullable Path file;

    ContractViolation(String message, Failure failure, @Nullable Path file) {
        super(message, failure.thrown());
        this.rule = failure.rule();
        this.step = failure.step();
        this.file = file;
    }

    /** The rule to blame. The message lists any others that the same step broke. */
    public Rule rule() {
        return rule;
    }

    /** The operation that broke it, counted from 1; 0 is the making of the cache. */
    public int step() {
        return step;
    }

    /** The operation list that {@link LruContract#replay} repeats the failure from; empty if saving it failed. */
    public Optional<Path> file() {
        return Optional.ofNullable(file);
    }
}
