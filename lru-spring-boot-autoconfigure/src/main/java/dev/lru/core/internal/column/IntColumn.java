package dev.lru.core.internal.column;

import org.jspecify.annotations.Nullable;

/** A {@link Column} of ints. */
public final class IntColumn extends Column<int[]> {

    private int[][] pages = new int[1][];

    public IntColumn() {
        super(new int[0]);
    }

    public int get(int index) {
        int[] page = pageOf(index);
        return page != null && (index & MASK) < page.length ? page[index & MASK] : 0;
    }

    public void set(int index, int value) {
        int[] page = pageOf(index);
        if (page == null || (index & MASK) >= page.length) {
            page = grow(index);
        }
        page[index & MASK] = value;
    }

    public int at(int index) {
        return pages[index >>> SHIFT][index & MASK];
    }

    public void replace(int index, int value) {
        pages[index >>> SHIFT][index & MASK] = value;
    }

    /** The elements themselves, if one page holds them all. It is for a column that is written without gaps. */
    public int @Nullable [] onlyPage() {
        return pages.length == 1 || pages[1] == null ? pages[0] : null;
    }

    private int @Nullable [] pageOf(int index) {
        int[][] all = pages;
        return index >>> SHIFT < all.length ? all[index >>> SHIFT] : null;
    }

    @Override
    int[][] pages() {
        return pages;
    }

    @Override
    void pages(int[][] pages) {
        this.pages = pages;
    }
}
