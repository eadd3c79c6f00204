package dev.lru.core.internal.column;

import static java.util.Objects.requireNonNullElse;

import java.lang.reflect.Array;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * An array in pages. It grows when it is written, and reads as zero or null where it never was. A thread may read it
 * while another writes: it then gets an arbitrary element, but no exception.
 *
 * <p>The writer may use {@code at} and {@code replace} for elements that it has set before. They have no branches of
 * their own.
 *
 * @param <P> the type of a page
 */
abstract class Column<P> {

    /** Small enough that a page of longs is no humongous object for the collector. */
    static final int SHIFT = 15;

    static final int PAGE = 1 << SHIFT;
    static final int MASK = PAGE - 1;

    private static final int SHORTEST = 8;

    private final P empty;

    Column(P empty) {
        this.empty = empty;
    }

    abstract @Nullable P[] pages();

    abstract void pages(@Nullable P[] pages);

    /** Makes room for the index, and returns its page. Only the first page is ever short. */
    final P grow(int index) {
        int number = index >>> SHIFT;
        if (number >= pages().length) {
            pages(Arrays.copyOf(pages(), number + 1 + number / 4));
        }
        return resize(number, number > 0 ? PAGE : Math.min(PAGE, index + index / 2 + SHORTEST));
    }

    /** Gives back memory beyond this length. The elements there may keep their values. */
    public final void truncate(int length) {
        // One spare page, so that a size which hovers at a border does not allocate again and again.
        int needed = (length >>> SHIFT) + (length < PAGE / 2 ? 1 : 2);
        @Nullable P[] pages = pages();
        for (int number = needed; number < pages.length; number++) {
            pages[number] = null;
        }
        P first = pages[0];
        if (first != null && Array.getLength(first) > 4 * (length + SHORTEST)) {
            resize(0, 2 * length + SHORTEST);
        }
    }

    /** Gives the other column this one's content. */
    public final void copyTo(Column<P> other) {
        @Nullable P[] copies = pages().clone();
        for (int number = 0; number < copies.length; number++) {
            P page = copies[number];
            copies[number] = page == null ? null : copy(page, Array.getLength(page));
        }
        other.pages(copies);
    }

    private P resize(int number, int length) {
        P page = copy(requireNonNullElse(pages()[number], empty), length);
        pages()[number] = page;
        return page;
    }

    @SuppressWarnings("unchecked")
    private P copy(P old, int length) {
        P page = (P) Array.newInstance(empty.getClass().getComponentType(), length);
        System.arraycopy(old, 0, page, 0, Math.min(length, Array.getLength(old)));
        return page;
    }
}
