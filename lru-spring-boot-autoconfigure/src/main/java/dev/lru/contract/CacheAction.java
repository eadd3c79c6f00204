package dev.lru.contract;

/** One step of an operation list. Its {@code toString} is its line in a file. */
sealed interface CacheAction {

    /** What a get found when it was recorded. */
    enum Outcome {
        UNKNOWN,
        HIT,
        MISS
    }

    record Get(long key, Outcome outcome, long weight) implements CacheAction {
        Get(long key) {
            this(key, Outcome.UNKNOWN, 1);
        }

        @Override
        public String toString() {
            String found = switch (outcome) {
                case UNKNOWN -> "";
                case HIT -> " hit";
                case MISS -> " miss";
            };
            return "get " + key + found + weightField(weight);
        }
    }

    record Put(long key, ContractValue value, long loadNanos) implements CacheAction {
        static final long UNTIMED = -1;

        Put(long key, ContractValue value) {
            this(key, value, UNTIMED);
        }

        Put(long key, long id, long weight) {
            this(key, new ContractValue(id, weight));
        }

        @Override
        public String toString() {
            return "put " + key + (value.id() == 0 ? "" : " value=" + value.id()) + weightField(value.weight())
                    + (isTimed() ? " load=" + Durations.format(loadNanos) : "");
        }

        boolean isTimed() {
            return loadNanos != UNTIMED;
        }
    }

    record Remove(long key) implements CacheAction {
        @Override
        public String toString() {
            return "remove " + key;
        }
    }

    record Clear() implements CacheAction {
        @Override
        public String toString() {
            return "clear";
        }
    }

    record Advance(long nanos) implements CacheAction {
        @Override
        public String toString() {
            return "advance " + Durations.format(nanos);
        }
    }

    private static String weightField(long weight) {
        return weight == 1 ? "" : " weight=" + weight;
    }
}
