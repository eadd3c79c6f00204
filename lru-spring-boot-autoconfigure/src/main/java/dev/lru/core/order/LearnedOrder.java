package dev.lru.core.order;

import dev.lru.core.internal.column.LongColumn;
import java.util.SplittableRandom;

/**
 * Keeps the newest entries, and of the others evicts the one that is expected to save the least load time for the room
 * that it takes. That worth is its hit density, as in LHD (Beckmann, Chen and Cidon, NSDI 2018), times its load time,
 * over its weight.
 *
 * <p>Time is counted in insertions, and a <i>turnover</i> is as many of them as the cache has entries. What is learned
 * in turnovers holds at any hit rate and speed of traffic. Nothing is learned before the first eviction.
 *
 * <p>The entries are not sorted by worth, which changes as they age. An eviction compares the oldest entry, the last
 * to leave the window, the runner-up of the eviction before, and the next few slots of a sweep.
 */
final class LearnedOrder implements EvictionOrder {

    private static final int SWEPT_ENTRIES = 8;
    private static final int MOST_SWEPT_SLOTS = 32;

    /** Ages are coarse in a small cache, so the oldest goes unless another is worth this many octaves / size less. */
    private static final float DOUBT = 3;

    /** Below the worth of any other entry. */
    private static final float BATCH_WORTH = -1000;

    /** A key with more than 8 uses is judged by those, even in a batch. */
    private static final int HIGHEST_BATCH_CLASS = 3;

    /** A use counts in full after this share of the cache's size in other uses, so that a burst counts about once. */
    private static final float BURST = 0.25f;

    private static final int SAMPLES_PER_TURNOVER = 4096;

    /** Evidence fades over this many turnovers, or in a small cache over this many insertions. */
    private static final float MEMORY_TURNOVERS = 16;

    private static final float MEMORY_INSERTIONS = 10_000;

    private final RecencyList list;
    private final RecentWindow window;
    private final LongColumn usages = new LongColumn();
    private final History history = new History();
    private final ReuseRates rates = new ReuseRates();
    private final LoadTimes loadTimes = new LoadTimes();
    private final BatchDetector batches = new BatchDetector();
    private final SplittableRandom random = new SplittableRandom(1);

    private int now;
    private int highestSlot;
    private int sizeAtLastEviction;
    private int turnover = 1;
    private float turnoversPerInsertion = 1;

    private int unsampled;
    private int unlearned;
    private int learningInterval = 16;

    private int sweep;
    private int least;
    private float leastWorth;
    private int runnerUp;
    private float runnerUpWorth;

    LearnedOrder(RecencyList list, KeepRecent keepRecent) {
        this.list = list;
        this.window = new RecentWindow(list, keepRecent);
    }

    @Override
    public int victim() {
        int oldest = list.oldest();
        if (window.contains(oldest)) {
            return oldest;
        }
        int earlierRunnerUp = runnerUp;
        least = oldest;
        leastWorth = worth(usages.get(oldest)) - DOUBT * turnoversPerInsertion;
        runnerUp = 0;
        runnerUpWorth = Float.MAX_VALUE;
        consider(earlierRunnerUp);
        consider(window.lastToLeave());
        int entries = 0;
        for (int slots = Math.min(MOST_SWEPT_SLOTS, highestSlot); slots > 0 && entries < SWEPT_ENTRIES; slots--) {
            sweep = sweep < highestSlot ? sweep + 1 : 1;
            entries += consider(sweep) ? 1 : 0;
        }
        return least;
    }

    @Override
    public void added(int slot, int hash, long weight, long loadNanos) {
        now++;
        highestSlot = Math.max(highestSlot, slot);
        setTurnover(Math.max(list.size(), sizeAtLastEviction));
        window.added(slot);
        usages.set(slot, withCost(arrived(history.take(hash)), weight, loadNanos));
        if (isLearning()) {
            sample();
            learn();
        }
    }

    @Override
    public void promoting(int slot) {
        long usage = usages.get(slot);
        boolean recent = window.contains(slot);
        if (!recent) {
            batches.warmKey();
        }
        if (recent && Usage.isBatch(usage)) {
            // A batch that reads each key twice is still a batch.
            usages.set(slot, Usage.at(usage, now));
        } else {
            float pause = (float) Integer.toUnsignedLong(list.sinceUse(slot)) * turnoversPerInsertion;
            usages.set(slot, reused(usage, pause < BURST ? pause / BURST : 1));
        }
        window.promoting(slot);
    }

    @Override
    public void replaced(int slot, long weight, long loadNanos) {
        usages.set(slot, withCost(usages.get(slot), weight, loadNanos));
    }

    @Override
    public void removing(int slot, int hash, boolean victim) {
        if (victim) {
            sizeAtLastEviction = list.size();
            setTurnover(sizeAtLastEviction);
        }
        if (isLearning()) {
            history.fit(list.size(), now);
            history.put(hash, usages.get(slot), now);
        }
        usages.set(slot, Usage.NONE);
        window.removing(slot);
    }

    @Override
    public void moved(int from, int to) {
        highestSlot = Math.max(highestSlot, to);
        usages.set(to, usages.get(from));
        usages.set(from, Usage.NONE);
        window.moved(from, to);
    }

    @Override
    public void truncate(int slots) {
        highestSlot = Math.max(0, Math.min(highestSlot, slots - 1));
        usages.truncate(slots);
        window.truncate(slots);
    }

    /** Returns whether the slot holds an entry that may be evicted. */
    private boolean consider(int slot) {
        long usage = usages.get(slot);
        if (usage == Usage.NONE || window.contains(slot)) {
            return false;
        }
        float worth = worth(usage);
        if (worth < leastWorth) {
            runnerUp = least;
            runnerUpWorth = leastWorth;
            least = slot;
            leastWorth = worth;
        } else if (worth < runnerUpWorth && slot != least) {
            runnerUp = slot;
            runnerUpWorth = worth;
        }
        return true;
    }

    /** As a logarithm to base 2, and after the insertion that room is being made for. */
    private float worth(long usage) {
        float age = age(usage) + turnoversPerInsertion;
        if (Usage.isBatch(usage)) {
            // Newest first, which keeps the start of a run that comes round again.
            return BATCH_WORTH + (age < 1 ? age : 1);
        }
        float logLoadPerWeight = loadTimes.aboveTypical(Usage.logLoad(usage)) - Usage.logWeight(usage);
        return rates.logDensity(Usage.classOf(usage), age) + logLoadPerWeight / Usage.LOG_STEPS_PER_OCTAVE;
    }

    private long arrived(long remembered) {
        if (remembered != Usage.NONE && age(remembered) < 1) {
            batches.warmKey();
            return reused(remembered, 1);
        }
        long usage = remembered == Usage.NONE ? Usage.first(now) : reused(remembered, 1);
        return batches.coldKey(turnover) && Usage.classOf(usage) <= HIGHEST_BATCH_CLASS ? Usage.asBatch(usage) : usage;
    }

    private long reused(long usage, float credit) {
        float age = age(usage);
        if (isLearning()) {
            if (!Usage.isBatch(usage)) {
                rates.reused(Usage.classOf(usage), age);
            } else if (age < 1) {
                batches.mistaken();
            }
        }
        return Usage.reused(usage, now, age, credit);
    }

    private long withCost(long usage, long weight, long loadNanos) {
        return Usage.withCost(usage, loadTimes.loaded(Usage.logLoad(usage), loadNanos), Usage.logOf(weight));
    }

    /** Lets one entry, and one key of the history, stand for the waiting that all have done since the last sample. */
    private void sample() {
        if (++unsampled > 1 + turnover / SAMPLES_PER_TURNOVER) {
            float time = unsampled * turnoversPerInsertion;
            unsampled = 0;
            waited(usages.get(1 + random.nextInt(highestSlot)), time * highestSlot);
            waited(history.usageAt(random.nextInt(history.places())), time * history.places());
        }
    }

    private void waited(long usage, float time) {
        if (usage != Usage.NONE && !Usage.isBatch(usage)) {
            rates.waited(Usage.classOf(usage), age(usage), time);
        }
    }

    /** Learns often at first, and then seldom enough that its microseconds do not count. */
    private void learn() {
        if (++unlearned >= learningInterval) {
            rates.learn((float) Math.exp(-unlearned / Math.max(MEMORY_INSERTIONS, MEMORY_TURNOVERS * turnover)));
            learningInterval = Math.min(unlearned + unlearned / 4, Math.max(1024, turnover / 8));
            unlearned = 0;
        }
    }

    private boolean isLearning() {
        return sizeAtLastEviction > 0;
    }

    private void setTurnover(int insertions) {
        turnover = insertions;
        turnoversPerInsertion = 1f / insertions;
    }

    private float age(long usage) {
        return Usage.age(usage, now) * turnoversPerInsertion;
    }
}
