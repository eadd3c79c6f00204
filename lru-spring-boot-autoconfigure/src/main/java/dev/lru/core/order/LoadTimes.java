package dev.lru.core.order;

/**
 * Learns how much a key's earlier load times say about its next. Where they differ only by chance they say nothing,
 * and then they count for nothing. Every time here is a {@link Usage#logOf logarithm}.
 */
final class LoadTimes {

    /** The averages are over about this many loads. */
    private static final int MEMORY = 256;

    private static final float PRIOR_VARIANCE = 0.1f;

    private int loads;
    private float typical;
    private int reloads;
    private float meanEarlier;
    private float meanNext;
    private float variance;
    private float covariance;

    /** The slope of the regression of a key's next load time on its earlier ones. */
    private float reliability = 1;

    /** Takes in a load, and returns what to remember for its key. Either time remembered is 0 if none is known. */
    int loaded(int earlier, long nanos) {
        if (nanos < 0) {
            return earlier;
        }
        int next = Usage.logOf(nanos);
        loads = Math.min(MEMORY, loads + 1);
        typical += (next - typical) / loads;
        if (earlier == 0) {
            return next;
        }
        compare(earlier, next);
        return (earlier + next) / 2;
    }

    /** How far a key's next load is expected to lie above the typical one. */
    float aboveTypical(int remembered) {
        return remembered == 0 ? 0 : reliability * (remembered - typical);
    }

    private void compare(int earlier, int next) {
        reloads = Math.min(MEMORY, reloads + 1);
        float step = 1f / reloads;
        float earlierOff = earlier - meanEarlier;
        float nextOff = next - meanNext;
        meanEarlier += step * earlierOff;
        meanNext += step * nextOff;
        variance = (1 - step) * (variance + step * earlierOff * earlierOff);
        covariance = (1 - step) * (covariance + step * earlierOff * nextOff);
        reliability = Math.max(0, Math.min(1, (covariance + PRIOR_VARIANCE) / (variance + PRIOR_VARIANCE)));
    }
}
