package dev.lru.intercept.expression;

/** Abandons a compilation or an evaluation in favour of Spring's. It never leaves this package. */
final class Unsure extends RuntimeException {

    private static final long serialVersionUID = 1;

    Unsure() {
        super(null, null, false, false);
    }
}
