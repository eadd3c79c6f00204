package dev.lru.contract;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/**
 * Checks a cache against the rules of an exact LRU, from any test framework.
 *
 * <pre>{@code
 * LruContract.of(setup -> {
 *     MyCache<Long, ContractValue> cache = new MyCache<>(setup.capacity());
 *     return CacheAdapter.of(cache::get, cache::put, cache::remove, cache::size, cache::keys);
 * }).verify();
 * }</pre>
 *
 * <p>The factory and the cache are called only on the calling thread.
 */
public final class LruContract {

    /** The reference model takes time in proportion to its size at every step, so long lists are for {@link Replay}. */
    static final int MAX_STEPS = 100_000;

    private final Checker checker;
    private final Set<Feature> features = EnumSet.noneOf(Feature.class);
    private String name = "The cache";
    private long seed = 1;
    private int sequences = 100;
    private int steps = 200;
    private Path failureDirectory = Path.of(System.getProperty("java.io.tmpdir"));

    private LruContract(Function<CacheSetup, CacheAdapter> factory) {
        this.checker = new Checker(factory);
    }

    /**
     * Starts a check of rules 1 to 5.
     *
     * @param factory gives an empty cache with the given setup: a new one, or an existing one, cleared and resized. It
     *     is called many times, and the kit is done with one cache before it asks for the next.
     */
    public static LruContract of(Function<CacheSetup, CacheAdapter> factory) {
        return new LruContract(factory);
    }

    /** Names the cache in failures. */
    public LruContract named(String cacheName) {
        this.name = "Cache \"" + cacheName + "\"";
        return this;
    }

    /** Adds rules 6 to 8. The factory must honour {@link CacheSetup#maxWeight()}. */
    public LruContract withMaxWeight() {
        features.add(Feature.WEIGHT);
        return this;
    }

    /** Adds rule 9. The factory must honour {@link CacheSetup#expireAfterWrite()} on {@link CacheSetup#nanoTime()}. */
    public LruContract withExpireAfterWrite() {
        features.add(Feature.EXPIRE_AFTER_WRITE);
        return this;
    }

    /** Adds rule 9. The factory must honour {@link CacheSetup#expireAfterAccess()} on {@link CacheSetup#nanoTime()}. */
    public LruContract withExpireAfterAccess() {
        features.add(Feature.EXPIRE_AFTER_ACCESS);
        return this;
    }

    /**
     * Adds rule 16. The factory must honour {@link CacheSetup#keepRecent()}. The cache still lists its keys by their
     * last use, and may evict any that is not among that many newest.
     */
    public LruContract withKeepRecent() {
        features.add(Feature.KEEP_RECENT);
        return this;
    }

    /** Draws other random sequences. The default seed is fixed, so a run gives the same result every time. */
    public LruContract seed(long seed) {
        this.seed = seed;
        return this;
    }

    /** Sets how many random sequences follow the named ones, and their length: by default 100 of 200 steps. */
    public LruContract randomSequences(int sequences, int steps) {
        if (sequences < 0 || steps < 1 || steps > MAX_STEPS) {
            throw new IllegalArgumentException(
                    "Ask for 0 or more sequences of 1 to " + MAX_STEPS + " steps, not " + sequences + " of " + steps);
        }
        this.sequences = sequences;
        this.steps = steps;
        return this;
    }

    /** Sets where a failing sequence is saved: by default in the system's temporary directory. */
    public LruContract saveFailuresIn(Path directory) {
        this.failureDirectory = directory;
        return this;
    }

    /**
     * Runs the named sequences, then the random ones.
     *
     * @throws ContractViolation for the first failure, after shrinking and saving it
     * @throws IllegalStateException if the factory gives a cache that is not empty
     */
    public void verify() {
        for (Sequence sequence : NamedSequences.all()) {
            if (features.containsAll(Feature.usedBy(sequence.settings()))) {
                verify(sequence);
            }
        }
        RandomSequences random = new RandomSequences(seed, features);
        for (int i = 0; i < sequences; i++) {
            verify(random.next(steps));
        }
    }

    /**
     * Runs one operation list of at most 100,000 steps, such as a saved failure, and checks every step.
     *
     * @throws ContractViolation if the cache breaks the contract
     * @throws MalformedListException if the file is not an operation list
     * @throws IllegalArgumentException if the list is longer, or has a setting that this check was not told to use
     */
    public void replay(Path file) throws IOException {
        Sequence sequence = read(file);
        for (Feature feature : Feature.usedBy(sequence.settings())) {
            if (!features.contains(feature)) {
                throw new IllegalArgumentException(file + " needs a contract " + feature.call);
            }
        }
        checker.check(sequence).ifPresent(failure -> {
            throw new ContractViolation(failure.describe(name), failure, file);
        });
    }

    private void verify(Sequence sequence) {
        checker.check(sequence).ifPresent(failure -> {
            throw saved(Shrinker.shrink(checker, failure));
        });
    }

    private ContractViolation saved(Failure failure) {
        String list = failure.sequence().toText();
        Path file = null;
        String whereabouts;
        try {
            Files.createDirectories(failureDirectory);
            file = Files.writeString(Files.createTempFile(failureDirectory, "lru-contract-", ".ops"), list);
            whereabouts = "saved for LruContract.replay in " + file;
        } catch (IOException e) {
            whereabouts = "which could not be saved (" + e + ")";
        }
        String message = failure.describe(name) + "The shrunk sequence, " + whereabouts + ":\n" + list.indent(2);
        return new ContractViolation(message, failure, file);
    }

    private static Sequence read(Path file) throws IOException {
        try (InputStream bytes = Files.newInputStream(file);
                Lines lines = new Lines(file.toString(), bytes)) {
            OperationReader reader = new OperationReader(new Rows(lines));
            List<CacheAction> operations = new ArrayList<>();
            for (CacheAction operation = reader.next(); operation != null; operation = reader.next()) {
                if (operations.size() == MAX_STEPS) {
                    throw new IllegalArgumentException(file + " has more than the " + MAX_STEPS
                            + " operations that can be checked. Replay gives the hit rate of a longer list.");
                }
                operations.add(operation);
            }
            return new Sequence(file.toString(), reader.settings(), operations);
        }
    }
}
