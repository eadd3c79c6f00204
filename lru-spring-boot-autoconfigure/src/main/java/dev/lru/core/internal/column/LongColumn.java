package dev.lru.core.internal.column;

import org.jspecify.annotations.Nullable;

/** A {@link Column} of longs. */
public final class LongColumn extends Column<long[]> {

    private long[][] pages = new long[1][];
    private long[] whole;

    public LongColumn() {
        this(new long[0]);
    }

    private LongColumn(long[] empty) {
        super(empty);
        whole = empty;
    }

    public long get(int index) {
        long[] all = whole;
        return index >= 0 && index < all.length ? all[index] : getPaged(index);
    }

    public void set(int index, long value) {
        long[] all = whole;
        if (index >= 0 && index < all.length) {
            all[index] = value;
        } else {
            long[] page = pageOf(index);
            (page != null ? page : grow(index))[index & MASK] = value;
        }
    }

    private long getPaged(int index) {
        long[] page = pageOf(index);
        return page != null ? page[index & MASK] : 0;
    }

    private long @Nullable [] pageOf(int index) {
        long[][] all = pages;
        long[] page = index >>> SHIFT < all.length ? all[index >>> SHIFT] : null;
        return page != null && (index & MASK) < page.length ? page : null;
    }

    @Override
    long[][] pages() {
        return pages;
    }

    @Override
    void pages(long[][] pages, long[] whole) {
        this.pages = pages;
        this.whole = whole;
    }
}
