package dev.lru.parity;

import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One turn of one thread in a generated program. Any list of steps is a program, since a step that cannot run is
 * skipped.
 *
 * @param value what a write stores; no two steps of a program have the same
 */
record ProgramStep(int thread, Action action, int key, Twist twist, Stop stop, int value) {

    static final int THREADS = 3;
    static final int KEYS = 2;

    enum Family {
        SCOPE,
        READ,
        WRITE,
        PLAIN
    }

    enum Action {
        BEGIN(Family.SCOPE, 5),
        BEGIN_READ_ONLY(Family.SCOPE, 4),
        BEGIN_NESTED(Family.SCOPE, 3),
        BEGIN_NOT_SUPPORTED(Family.SCOPE, 1),
        COMMIT(Family.SCOPE, 10),
        ROLLBACK(Family.SCOPE, 4),
        RESUME(Family.SCOPE, 2),
        LOAD(Family.READ, 14),
        LOAD_SYNC(Family.READ, 4),
        LOAD_DERIVED(Family.READ, 8),
        LOAD_DERIVED_SYNC(Family.READ, 2),
        PUT_DERIVED(Family.READ, 2),
        GET(Family.READ, 2),
        GET_WITH_LOADER(Family.READ, 2),
        GET_THEN_PUT(Family.READ, 3),
        PUT(Family.WRITE, 6),
        EVICT(Family.WRITE, 4),
        EVICT_EARLY(Family.WRITE, 2),
        CLEAR(Family.WRITE, 1),
        CLEAR_EARLY(Family.WRITE, 1),
        DIRECT_PUT(Family.WRITE, 2),
        DIRECT_EVICT(Family.WRITE, 1),
        DIRECT_CLEAR(Family.WRITE, 1),
        PLAIN_GET(Family.PLAIN, 3),
        PLAIN_GET_WITH_LOADER(Family.PLAIN, 1),
        PLAIN_PUT(Family.PLAIN, 3),
        PLAIN_PUT_IF_ABSENT(Family.PLAIN, 1),
        PLAIN_EVICT(Family.PLAIN, 2),
        PLAIN_CLEAR(Family.PLAIN, 1);

        final Family family;
        private final int frequency;

        Action(Family family, int frequency) {
            this.family = family;
            this.frequency = frequency;
        }

        /** Caffeine runs these loaders under a lock, so a program cannot take turns while one is stopped. */
        boolean locks() {
            return this == LOAD_SYNC || this == LOAD_DERIVED_SYNC || this == GET_WITH_LOADER;
        }

        boolean clears() {
            return this == CLEAR || this == CLEAR_EARLY || this == DIRECT_CLEAR;
        }

        boolean puts() {
            return this == PUT || this == DIRECT_PUT;
        }

        boolean derives() {
            return this == LOAD_DERIVED || this == LOAD_DERIVED_SYNC;
        }
    }

    /** In a derived call, the twist is that of the inner call. A write throws before it changes its row. */
    enum Twist {
        NONE,
        THROWS,
        CONDITION_FALSE,
        UNLESS
    }

    /** Where a method's body stops until its thread's next turn: before or after its statement or inner call. */
    enum Stop {
        NEVER,
        BEFORE,
        AFTER
    }

    private static final List<Action> DRAWS = Stream.of(Action.values())
            .flatMap(action -> Collections.nCopies(action.frequency, action).stream())
            .toList();

    static List<ProgramStep> program(long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        // Fewer threads give longer stretches with no race, in which the stacks must agree exactly.
        int threads = random.nextInt(1, THREADS + 1);
        int keys = random.nextInt(1, KEYS + 1);
        return IntStream.rangeClosed(1, random.nextInt(8, 40))
                .mapToObj(value -> draw(random, random.nextInt(threads), random.nextInt(keys), value))
                .toList();
    }

    private static ProgramStep draw(SplittableRandom random, int thread, int key, int value) {
        Action action = DRAWS.get(random.nextInt(DRAWS.size()));
        boolean hasBody = action.family == Family.WRITE || (action.family == Family.READ && action != Action.GET);
        Twist twist = Twist.NONE;
        if (hasBody && random.nextInt(5) == 0) {
            twist = action.family == Family.WRITE ? Twist.THROWS : Twist.values()[random.nextInt(1, 4)];
        }
        Stop stop = Stop.NEVER;
        if (hasBody && !action.locks() && random.nextInt(4) == 0) {
            stop = random.nextBoolean() ? Stop.BEFORE : Stop.AFTER;
        }
        return new ProgramStep(thread, action, key, twist, stop, value);
    }

    static ProgramStep of(int thread, Action action) {
        return new ProgramStep(thread, action, 0, Twist.NONE, Stop.NEVER, 0);
    }

    ProgramStep withoutTwist() {
        return new ProgramStep(thread, action, key, Twist.NONE, stop, value);
    }

    ProgramStep withoutStop() {
        return new ProgramStep(thread, action, key, twist, Stop.NEVER, value);
    }

    boolean writes() {
        return action.family == Family.WRITE;
    }

    /** The keys whose entries the step reads or writes. */
    List<Integer> keys() {
        return action.clears() ? IntStream.range(0, KEYS).boxed().toList() : List.of(key);
    }

    @Override
    public String toString() {
        return "thread " + thread + ": " + action
                + (action.family == Family.SCOPE ? "" : " key " + key)
                + (writes() || action.family == Family.PLAIN || action == Action.PUT_DERIVED ? " value " + value : "")
                + (twist == Twist.NONE ? "" : " " + twist)
                + (stop == Stop.NEVER ? "" : " stopping " + stop);
    }
}
