package dev.lru.core.internal.column;

import org.jspecify.annotations.Nullable;

/** A {@link Column} of references. */
public final class ObjectColumn extends Column<@Nullable Object[]> {

    private @Nullable Object[][] pages = new Object[1][];
    private @Nullable Object[] whole;

    public ObjectColumn() {
        this(new Object[0]);
    }

    private ObjectColumn(@Nullable Object[] empty) {
        super(empty);
        whole = empty;
    }

    public @Nullable Object get(int index) {
        @Nullable Object[] all = whole;
        return index >= 0 && index < all.length ? all[index] : getPaged(index);
    }

    public void set(int index, @Nullable Object value) {
        @Nullable Object[] all = whole;
        if (index >= 0 && index < all.length) {
            all[index] = value;
        } else {
            @Nullable Object[] page = pageOf(index);
            (page != null ? page : grow(index))[index & MASK] = value;
        }
    }

    public @Nullable Object at(int index) {
        @Nullable Object[] all = whole;
        return index < all.length ? all[index] : pages[index >>> SHIFT][index & MASK];
    }

    public void replace(int index, @Nullable Object value) {
        @Nullable Object[] all = whole;
        if (index < all.length) {
            all[index] = value;
        } else {
            pages[index >>> SHIFT][index & MASK] = value;
        }
    }

    private @Nullable Object getPaged(int index) {
        @Nullable Object[] page = pageOf(index);
        return page != null ? page[index & MASK] : null;
    }

    private @Nullable Object @Nullable [] pageOf(int index) {
        @Nullable Object[][] all = pages;
        @Nullable Object[] page = index >>> SHIFT < all.length ? all[index >>> SHIFT] : null;
        return page != null && (index & MASK) < page.length ? page : null;
    }

    @Override
    @Nullable
    Object[][] pages() {
        return pages;
    }

    @Override
    void pages(@Nullable Object[][] pages, @Nullable Object[] whole) {
        this.pages = pages;
        this.whole = whole;
    }
}
