package dev.lru.core.size;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Weighs an entry with a fixed amount of work. It reads a sample of each large array or collection, and counts what
 * the sampled elements keep alive once for each element that they represent. An object that two of them reach is
 * shared, and is not multiplied.
 */
final class SampledWalk extends Walk {

    /** Up to here it matters little if an object is counted twice, within one entry or by several. */
    static final long LARGE_BYTES = 16_384;

    /** The most elements read from one collection. Each is tried until a walk ends within its work. */
    private static final int[] SAMPLE_SIZES = {Integer.MAX_VALUE, 128, 16, 2};

    // Work is counted in steps of an iterator. The other costs are rough multiples of that.
    private static final int WORK = 40_000;
    private static final int REFERENCE_COST = 16;
    private static final int SERIAL_FORM_COST = 256;
    private static final int FAILURE_COST = 1024;
    private static final int CHARS_IN_A_STEP = 8;

    private static final int MOST_CHARS_READ = 1024;
    private static final int MOST_LARGE_PARTS = 64;

    /** Without random access, a sample comes from the first elements: this many for each one that is taken. */
    private static final int WIDEST_STRIDE = 32;

    /** An object, a collection's sample, or one element of a sample. */
    private static final class Node {
        final int order;
        final @Nullable Object object;

        /** The earlier node that keeps this one alive. The root is its own owner. */
        Node owner = this;

        /** For a sample, the number of elements that each of its own represents. Zero for any other node. */
        double scale;

        /** The node's own bytes. Once the walk has ended, also those of the nodes that it owns. */
        double bytes;

        Node(int order, @Nullable Object object) {
            this.order = order;
            this.object = object;
        }
    }

    /**
     * @param largeParts the first objects that keep more than {@link #LARGE_BYTES} alive
     * @param mayBeLow whether a part of the entry was hidden or out of reach
     */
    record Estimate(long bytes, List<Object> largeParts, boolean mayBeLow) {}

    private final int sampleSize;
    private final CommonParts commonParts;
    private final List<Node> nodes = new ArrayList<>();
    private final IdentityHashMap<Object, Node> found = new IdentityHashMap<>();

    // Seeded, so that an entry always gets the same estimate.
    private final SplittableRandom random = new SplittableRandom(0);

    private Node current = new Node(0, null);
    private long workLeft = WORK;
    private boolean failed;

    private SampledWalk(int sampleSize, CommonParts commonParts) {
        this.sampleSize = sampleSize;
        this.commonParts = commonParts;
        nodes.add(current);
    }

    static Estimate estimate(Object key, @Nullable Object value, CommonParts commonParts) {
        Estimate most = new Estimate(0, List.of(), true);
        for (int sampleSize : SAMPLE_SIZES) {
            SampledWalk walk = new SampledWalk(sampleSize, commonParts);
            Estimate estimate = walk.run(key, value);
            // A walk that was cut short has missed something, and one with a small sample may have.
            most = estimate.bytes() > most.bytes() ? estimate : most;
            if (walk.workLeft > 0 && !walk.failed) {
                return new Estimate(most.bytes(), most.largeParts(), walk.metHiddenMemory);
            }
        }
        return new Estimate(most.bytes(), most.largeParts(), true);
    }

    private Estimate run(Object key, @Nullable Object value) {
        add(key);
        add(value);
        for (int next = 0; next < nodes.size() && workLeft > 0; next++) {
            current = nodes.get(next);
            try {
                if (current.object != null && !commonParts.includes(current.object)) {
                    visit(current.object);
                }
            } catch (Throwable unreadable) {
                failed = true;
                workLeft -= FAILURE_COST;
            }
        }
        for (int order = nodes.size() - 1; order > 0; order--) {
            Node node = nodes.get(order);
            node.owner.bytes += node.bytes * Math.max(1, node.scale);
        }
        List<Object> largeParts = new ArrayList<>();
        for (Node node : nodes) {
            if (node.object != null && node.bytes > LARGE_BYTES && largeParts.size() < MOST_LARGE_PARTS) {
                largeParts.add(node.object);
            }
        }
        long bytes = Math.round(nodes.get(0).bytes);
        return new Estimate(Math.min(bytes, Runtime.getRuntime().maxMemory()), largeParts, metHiddenMemory);
    }

    @Override
    void addBytes(long more) {
        current.bytes += (double) more;
    }

    @Override
    void add(@Nullable Object object) {
        if (object == null) {
            return;
        }
        workLeft -= REFERENCE_COST;
        Node known = found.get(object);
        if (known == null) {
            found.put(object, newNode(object, current));
            return;
        }
        Node common = commonOwner(known, current);
        if (common.scale > 0) {
            known.owner = common.owner;
        }
    }

    @Override
    void addElements(int size, boolean randomAccess, IntConsumer addAt) {
        if (size > sampleSize) {
            int range = randomAccess ? size : Math.min(size, sampleSize * WIDEST_STRIDE);
            workLeft -= randomAccess ? sampleSize : range;
            addSample(size, range, addAt);
        } else if (size >= workLeft) {
            workLeft = 0;
        } else {
            for (int i = 0; i < size && --workLeft > 0; i++) {
                addAt.accept(i);
            }
        }
    }

    /** Takes one element at random from each equal part of the range, as a fixed stride could meet only keys or nulls. */
    private void addSample(int size, long range, IntConsumer addAt) {
        Node sample = newNode(null, current);
        for (int part = 0; part < sampleSize; part++) {
            // Set as it goes, so that it holds if another thread's change ends the reading.
            sample.scale = (double) size / Math.max(1, part);
            current = newNode(null, sample);
            addAt.accept((int) random.nextLong(part * range / sampleSize, (part + 1) * range / sampleSize));
        }
        sample.scale = (double) size / sampleSize;
        current = sample.owner;
    }

    @Override
    List<Object> serialReferencesOf(Object object) {
        workLeft -= SERIAL_FORM_COST;
        return super.serialReferencesOf(object);
    }

    @Override
    int bytesPerChar(CharSequence text) {
        workLeft -= Math.min(text.length(), MOST_CHARS_READ) / CHARS_IN_A_STEP;
        return HeapLayout.bytesPerChar(text, 1 + text.length() / MOST_CHARS_READ);
    }

    @Override
    boolean intrudes() {
        return false;
    }

    private Node newNode(@Nullable Object object, Node owner) {
        Node node = new Node(nodes.size(), object);
        node.owner = owner;
        nodes.add(node);
        return node;
    }

    private Node commonOwner(Node one, Node other) {
        Node left = one;
        Node right = other;
        for (; left.order != right.order; workLeft--) {
            if (left.order > right.order) {
                left = left.owner;
            } else {
                right = right.owner;
            }
        }
        return left;
    }
}
