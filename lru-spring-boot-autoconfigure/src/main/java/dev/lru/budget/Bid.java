package dev.lru.budget;

/** The load time that one cache would save with each size, and the size that it has won so far in one {@link Split}. */
final class Bid {

    /** The room that a cache has counts for this much more, so that chance does not move it back and forth. */
    private static final double HOLDERS_BONUS = 1.1;

    private final Sizes sizes;
    private final long present;
    private final double nanosIfEmpty;
    private final double[] saved = new double[Sizes.COUNT];

    private long won;
    private long wanted;
    private double nanosPerByte;

    /** @param least what it gets without bidding */
    Bid(Demand demand, double nanosPerLoad, long present, long least) {
        this.sizes = demand.sizes;
        this.present = present;
        nanosIfEmpty = demand.lookups() * nanosPerLoad;
        won = least;
        double[] hits = demand.hits();
        double sum = 0;
        for (int rung = 0; rung < Sizes.COUNT; rung++) {
            double more = hits[rung] - (rung == 0 ? 0 : hits[rung - 1]);
            sum += more * nanosPerLoad * (sizes.bytes(rung) <= present ? HOLDERS_BONUS : 1);
            saved[rung] = sum;
        }
    }

    /**
     * Looks for the growth that saves most for each byte, however far it is: a loop gains nothing until all of it fits.
     * Returns false if none within these bytes saves anything.
     */
    boolean raise(long bytesLeft) {
        double savedNow = savedWith(won);
        nanosPerByte = 0;
        long most = won + bytesLeft;
        for (int rung = sizes.rungFor((double) won); rung < Sizes.COUNT && sizes.bytes(rung) < most; rung++) {
            consider(sizes.bytes(rung), saved[rung] - savedNow);
        }
        consider(most, savedWith(most) - savedNow);
        return nanosPerByte > 0;
    }

    private void consider(long bytes, double gain) {
        if (bytes > won && gain > nanosPerByte * (double) (bytes - won)) {
            nanosPerByte = gain / (double) (bytes - won);
            wanted = bytes;
        }
    }

    double nanosPerByte() {
        return nanosPerByte;
    }

    long bytesAsked() {
        return wanted - won;
    }

    void grant(long bytes) {
        won += bytes;
    }

    long won() {
        return won;
    }

    /** The load time that the new size saves beyond the present one, which may be negative. */
    double gain() {
        return savedWith(won) - savedWith(present);
    }

    /** The load time that it spends at its present size. */
    double nanosSpent() {
        return Math.max(0, nanosIfEmpty - savedWith(present) / HOLDERS_BONUS);
    }

    private double savedWith(long bytes) {
        int above = Math.min(Sizes.COUNT - 1, sizes.rungFor((double) bytes));
        long floor = above == 0 ? 0 : sizes.bytes(above - 1);
        double below = above == 0 ? 0 : saved[above - 1];
        double part = (double) (bytes - floor) / (double) Math.max(1, sizes.bytes(above) - floor);
        return below + Math.min(1, part) * (saved[above] - below);
    }
}
