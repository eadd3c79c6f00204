package dev.lru.core.internal.column;

import org.jspecify.annotations.Nullable;

/** A {@link Column} of ints. */
public final class IntColumn extends Column<int[]> {

    private int[][] pages = new int[1][];
    private int[] whole;

    public IntColumn() {
        this(new int[0]);
    }

    private IntColumn(int[] empty) {
        super(empty);
        whole = empty;
    }

    public int get(int index) {
        int[] all = whole;
        return index >= 0 && index < all.length ? all[index] : getPaged(index);
    }

    public void set(int index, int value) {
        int[] all = whole;
        if (index >= 0 && index < all.length) {
            all[index] = value;
        } else {
            int[] page = pageOf(index);
            (page != null ? page : grow(index))[index & MASK] = value;
        }
    }

    public int at(int index) {
        int[] all = whole;
        return index < all.length ? all[index] : pages[index >>> SHIFT][index & MASK];
    }

    public void replace(int index, int value) {
        int[] all = whole;
        if (index < all.length) {
            all[index] = value;
        } else {
            pages[index >>> SHIFT][index & MASK] = value;
        }
    }

    private int getPaged(int index) {
        int[] page = pageOf(index);
        return page != null ? page[index & MASK] : 0;
    }

    private int @Nullable [] pageOf(int index) {
        int[][] all = pages;
        int[] page = index >>> SHIFT < all.length ? all[index >>> SHIFT] : null;
        return page != null && (index & MASK) < page.length ? page : null;
    }

    @Override
    int[][] pages() {
        return pages;
    }

    @Override
    void pages(int[][] pages, int[] whole) {
        this.pages = pages;
        this.whole = whole;
    }
}
