package dev.lru.core.internal.column;

import org.jspecify.annotations.Nullable;

/** A {@link Column} of references. */
public final class ObjectColumn extends Column<@Nullable Object[]> {

    private @Nullable Object[][] pages = new Object[1][];

    public ObjectColumn() {
        super(new Object[0]);
    }

    public @Nullable Object get(int index) {
        @Nullable Object[] page = pageOf(index);
        return page != null && (index & MASK) < page.length ? page[index & MASK] : null;
    }

    public void set(int index, @Nullable Object value) {
        @Nullable Object[] page = pageOf(index);
        if (page == null || (index & MASK) >= page.length) {
            page = grow(index);
        }
        page[index & MASK] = value;
    }

    public @Nullable Object at(int index) {
        return pages[index >>> SHIFT][index & MASK];
    }

    public void replace(int index, @Nullable Object value) {
        pages[index >>> SHIFT][index & MASK] = value;
    }

    private @Nullable Object @Nullable [] pageOf(int index) {
        @Nullable Object[][] all = pages;
        return index >>> SHIFT < all.length ? all[index >>> SHIFT] : null;
    }

    @Override
    @Nullable
    Object[][] pages() {
        return pages;
    }

    @Override
    void pages(@Nullable Object[][] pages) {
        this.pages = pages;
    }
}
