package dev.lru.core.order;

/**
 * Learns how often keys of each {@link Usage#classOf class} are used again at each age, as reuses over the time that
 * keys waited there. From that it gives a key's hit density: the most hits for each unit of time held that keeping it
 * can bring. Looking ahead is what finds loops, where a key gains worth as it waits. Ages and times are in turnovers.
 */
final class ReuseRates {

    /** Two bins an octave, from an eighth of a turnover to 64. */
    private static final int BINS = 18;

    private static final float YOUNG = 0.125f;

    /** The bits of a float below its exponent and the first bit of its fraction. */
    private static final int BIN_SHIFT = 22;

    /** An expected rate counts for as much as this many observed reuses. */
    private static final double PRIOR_REUSES = 12;

    /** In octaves within a bin. The rest of a fall comes at its end, since a loop's reuses may all come late in it. */
    private static final float STEEPEST_FALL = 2;

    private final int[] newReuses = new int[Usage.CLASSES * BINS];
    private final float[] reuses = new float[Usage.CLASSES * BINS];
    private final float[] waited = new float[Usage.CLASSES * BINS];
    private final float[] logDensities = new float[Usage.CLASSES * BINS];
    private final float[] slopes = new float[Usage.CLASSES * BINS];

    ReuseRates() {
        learn(1);
    }

    void reused(int usageClass, float age) {
        newReuses[usageClass * BINS + binAt(positionOf(age))]++;
    }

    void waited(int usageClass, float age, float time) {
        waited[usageClass * BINS + binAt(positionOf(age))] += time;
    }

    /** The logarithm to base 2 of the hit density, as last learned. */
    float logDensity(int usageClass, float age) {
        int position = positionOf(age);
        int bin = binAt(position);
        int cell = usageClass * BINS + bin;
        return logDensities[cell] + slopes[cell] * (float) (position - (bin << BIN_SHIFT));
    }

    /** Works out the densities anew, and then keeps only this share of the evidence. */
    void learn(float kept) {
        for (int cell = 0; cell < reuses.length; cell++) {
            reuses[cell] += (float) Integer.toUnsignedLong(newReuses[cell]);
            newReuses[cell] = 0;
        }
        double[] common = commonRates();
        for (int usageClass = 0; usageClass < Usage.CLASSES; usageClass++) {
            setDensities(usageClass * BINS, ratesOf(usageClass, common));
        }
        for (int cell = 0; cell < reuses.length; cell++) {
            reuses[cell] *= kept;
            waited[cell] *= kept;
        }
    }

    /** The rates of all classes together. Without evidence they fall with age, as LRU assumes. */
    private double[] commonRates() {
        double[] rates = new double[BINS];
        for (int bin = 0; bin < BINS; bin++) {
            double allReuses = 0;
            double allWaited = 0;
            for (int cell = bin; cell < reuses.length; cell += BINS) {
                allReuses += reuses[cell];
                allWaited += waited[cell];
            }
            rates[bin] = rate(allReuses, allWaited, 0.2 / (startOf(bin + 1) + YOUNG));
        }
        return rates;
    }

    /** A bin with little evidence takes the common rate, times the lead that its class has in the bins before it. */
    private double[] ratesOf(int usageClass, double[] common) {
        int first = usageClass * BINS;
        double observed = 0;
        double expected = 0;
        for (int bin = 0; bin < BINS; bin++) {
            observed += reuses[first + bin];
            expected += waited[first + bin] * common[bin];
        }
        double assumedLead = usageClass == 0 ? 0.5 : 1 + usageClass / 2.0;
        double lead = (observed + PRIOR_REUSES * assumedLead) / (expected + PRIOR_REUSES);
        double[] rates = new double[BINS];
        for (int bin = 0; bin < BINS; bin++) {
            rates[bin] = rate(reuses[first + bin], waited[first + bin], lead * common[bin]);
            lead = Math.sqrt(lead * rates[bin] / common[bin]);
        }
        return rates;
    }

    /** For each bin, tries holding a key to the end of that bin and of every later one. */
    private void setDensities(int first, double[] rates) {
        double[] hits = new double[BINS];
        double[] times = new double[BINS];
        for (int bin = BINS - 1; bin >= 0; bin--) {
            hits[bin] = -Math.expm1(-rates[bin] * (startOf(bin + 1) - startOf(bin)));
            times[bin] = hits[bin] / rates[bin];
            double allHits = 0;
            double allTime = 0;
            double best = 0;
            for (int last = bin; last < BINS; last++) {
                double stillWaiting = 1 - allHits;
                allHits += stillWaiting * hits[last];
                allTime += stillWaiting * times[last];
                best = Math.max(best, allHits / allTime);
            }
            int cell = first + bin;
            logDensities[cell] = (float) (Math.log(best) / Math.log(2));
            // Past the last bin a key keeps losing worth, so that none stays for ever.
            float change = bin == BINS - 1 ? -0.5f : logDensities[cell + 1] - logDensities[cell];
            slopes[cell] = Math.max(change, -STEEPEST_FALL) / (1 << BIN_SHIFT);
        }
    }

    private static double rate(double reuses, double waited, double expectedRate) {
        return (reuses + PRIOR_REUSES) / (waited + PRIOR_REUSES / expectedRate);
    }

    /** The bits of a float are nearly its logarithm, so this is the bin with a binary fraction. */
    private static int positionOf(float age) {
        return Float.floatToRawIntBits(age + YOUNG) - Float.floatToRawIntBits(YOUNG);
    }

    private static int binAt(int position) {
        return Math.min(BINS - 1, position >> BIN_SHIFT);
    }

    private static double startOf(int bin) {
        return Float.intBitsToFloat(Float.floatToRawIntBits(YOUNG) + (bin << BIN_SHIFT)) - YOUNG;
    }
}
