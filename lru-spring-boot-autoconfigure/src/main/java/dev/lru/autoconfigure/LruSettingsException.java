package dev.lru.autoconfigure;

/** Stops start-up for a configuration that is wrong, or that would be silently ignored. */
final class LruSettingsException extends RuntimeException {

    private static final long serialVersionUID = 1;

    private final String problem;
    private final String fix;

    LruSettingsException(String problem, String fix) {
        super(problem + (problem.contains("\n") ? "\n\n" : " ") + fix);
        this.problem = problem;
        this.fix = fix;
    }

    String problem() {
        return problem;
    }

    String fix() {
        return fix;
    }
}
