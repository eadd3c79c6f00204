package dev.lru.diagnostics;

import dev.lru.diagnostics.Curve.Point;
import org.jspecify.annotations.Nullable;

/**
 * What a curve suggests.
 *
 * @param point the bound to take, with the hit rate to expect; null where there is no advice
 * @param reason a sentence or two for an operator
 */
public record Advice(Verdict verdict, @Nullable Point point, String reason) {

    public enum Verdict {
        GROW,
        KEEP,
        SHRINK,
        TOO_LITTLE_TRAFFIC,
        /** The cache does not evict in exact order, which a curve relies on. */
        NO_CURVE
    }
}
