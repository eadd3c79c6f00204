package dev.lru.core.internal.column;

import org.jspecify.annotations.Nullable;

/** A {@link Column} of longs. */
public final class LongColumn extends Column<long[]> {

    private long[][] pages = new long[1][];

    public LongColumn() {
        super(new long[0]);
    }

    public long get(int index) {
        long[] page = pageOf(index);
        return page != null && (index & MASK) < page.length ? page[index & MASK] : 0;
    }

    public void set(int index, long value) {
        long[] page = pageOf(index);
        if (page == null || (index & MASK) >= page.length) {
            page = grow(index);
        }
        page[index & MASK] = value;
    }

    public long at(int index) {
        return pages[index >>> SHIFT][index & MASK];
    }

    private long @Nullable [] pageOf(int index) {
        long[][] all = pages;
        return index >>> SHIFT < all.length ? all[index >>> SHIFT] : null;
    }

    @Override
    long[][] pages() {
        return pages;
    }

    @Override
    void pages(long[][] pages) {
        this.pages = pages;
    }
}
