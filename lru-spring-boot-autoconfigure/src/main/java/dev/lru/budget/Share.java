package dev.lru.budget;

import java.util.Locale;

/**
 * One cache's part in the budget.
 *
 * @param used the estimated bytes of its entries, with their bookkeeping
 * @param bytes what it may keep when memory is short. It may use more while others use less.
 */
public record Share(long used, long bytes, Reason reason) {

    public enum Reason {
        CEILING("Without lru.memory, the largest cache gives way when the ceiling is reached."),
        EVEN("The caches have equal shares until more of their traffic is known."),
        FITS("It has lately evicted nothing for memory."),
        SAVES_TIME("This much room saves more load time here than in another cache."),
        MINIMUM("It has the least share that any cache gets, as more room would save little load time here.");

        private final String sentence;

        Reason(String sentence) {
            this.sentence = sentence;
        }

        /** As the endpoint and the meters name it. */
        public String word() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }

        /** For an operator. */
        public String sentence() {
            return sentence;
        }
    }
}
