package dev.lru.diagnostics;

/** Numbers at fixed positions, with the sum from any position to the end in logarithmic time (a Fenwick tree). */
final class SuffixSums {

    private final long[] tree;

    SuffixSums(int length) {
        tree = new long[length];
    }

    void add(int position, long amount) {
        for (int node = position; node > 0; node &= node - 1) {
            tree[node] += amount;
        }
    }

    /** The sum of the numbers at higher positions than this one. */
    long after(int position) {
        long sum = 0;
        for (int node = position + 1; node < tree.length; node += Integer.lowestOneBit(node)) {
            sum += tree[node];
        }
        return sum;
    }
}
