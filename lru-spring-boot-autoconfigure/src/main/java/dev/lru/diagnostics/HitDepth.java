package dev.lru.diagnostics;

import dev.lru.core.inspect.CacheState;
import java.util.SplittableRandom;

/**
 * Judges whether a hit would also have been one under half the bound, that is, whether the entry and all newer ones fit
 * in it. Counting the newer entries would take too long, so it compares the ages of sampled entries until the answer is
 * clear. In a small cache the sample may be every entry, and then the answer is exact.
 */
final class HitDepth {

    private static final int PROBES_PER_ROUND = 32;
    private static final int MOST_PROBES = 1024;

    private static final int PROBES_FOR_WEIGHT = 64;

    private final SplittableRandom random;

    HitDepth(SplittableRandom random) {
        this.random = random;
    }

    boolean fitsInHalf(int slot, CacheState recency, Bound bound) {
        Bound half = bound.times(0.5);
        boolean weighted = bound.limitsWeight();
        long ownWeight = weighted ? recency.weight(slot) : 0;
        if (half.capacity() == 0 || ownWeight > half.maxWeight()) {
            return false;
        }
        double otherEntries = recency.size() - 1;
        double otherWeight = weighted ? (double) (recency.totalWeight() - ownWeight) : 0;
        // The share of the others, by number and by weight, for which half the bound has room beside this entry.
        double roomByEntries = (half.capacity() - 1 + 0.5) / otherEntries;
        double roomByWeight = ((double) (half.maxWeight() - ownWeight) + 0.5) / otherWeight;
        if (roomByEntries >= 1 && roomByWeight >= 1) {
            return true;
        }

        Share entries = new Share(roomByEntries);
        Share weight = new Share(roomByWeight);
        int age = recency.sinceUse(slot);
        int slots = recency.slots();
        int step = step(slots);
        int probe = random.nextInt(slots);
        for (int probes = 1; probes <= Math.min(slots, MOST_PROBES); probes++) {
            probe = next(probe, step, slots);
            if (probe != slot && recency.isHeld(probe)) {
                boolean newer = Integer.compareUnsigned(recency.sinceUse(probe), age) < 0;
                entries.add(1, newer);
                weight.add(weighted ? (double) recency.weight(probe) : 1, newer);
            }
            if (probes % PROBES_PER_ROUND == 0 && entries.isClear() && weight.isClear()) {
                break;
            }
        }
        return entries.fits() && weight.fits();
    }

    /** Estimates the weight of the entry and all newer ones. */
    double weightToKeep(int slot, CacheState recency) {
        int age = recency.sinceUse(slot);
        int slots = recency.slots();
        int step = step(slots);
        int probe = random.nextInt(slots);
        double probed = 0;
        double newer = 0;
        for (int probes = Math.min(slots, PROBES_FOR_WEIGHT); probes > 0; probes--) {
            probe = next(probe, step, slots);
            if (probe != slot && recency.isHeld(probe)) {
                double weight = (double) recency.weight(probe);
                probed += weight;
                newer += Integer.compareUnsigned(recency.sinceUse(probe), age) < 0 ? weight : 0;
            }
        }
        double own = (double) recency.weight(slot);
        return own + ((double) recency.totalWeight() - own) * newer / Math.max(1, probed);
    }

    private static int next(int probe, int step, int slots) {
        return probe >= slots - step ? probe - (slots - step) : probe + step;
    }

    /** Near the golden section, which spreads any run of probes evenly, and coprime, which visits each slot once. */
    private static int step(int slots) {
        int step = Math.max(1, (int) (slots * 0.618));
        while (greatestCommonDivisor(slots, step) != 1) {
            step++;
        }
        return step;
    }

    private static int greatestCommonDivisor(int a, int b) {
        return b == 0 ? a : greatestCommonDivisor(b, a % b);
    }

    /** The share of the probed entries that are newer, against the share for which there is room. */
    private static final class Share {

        private static final double STANDARD_ERRORS = 3;

        private final double room;
        private double total;
        private double squares;
        private double newer;

        Share(double room) {
            this.room = room;
        }

        void add(double amount, boolean isNewer) {
            total += amount;
            squares += amount * amount;
            newer += isNewer ? amount : 0;
        }

        boolean fits() {
            return room >= 1 || newer <= room * total;
        }

        boolean isClear() {
            return room >= 1
                    || Math.abs(newer - room * total) > STANDARD_ERRORS * Math.sqrt(room * (1 - room) * squares);
        }
    }
}
