package dev.lru.core.internal.column;

import static java.util.Objects.requireNonNullElse;

import java.lang.reflect.Array;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * An array in pages. It grows when it is written, and reads as zero or null where it never was. A thread may read it
 * while another writes: it then gets an arbitrary element, but no exception.
 *
 * <p>While one page holds everything, as in most caches, a subclass reaches it as a plain array.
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

    /** @param whole the first page if there is no other, and otherwise an empty one */
    abstract void pages(@Nullable P[] pages, P whole);

    private void use(@Nullable P[] pages) {
        boolean several = pages.length > 1;
        pages(pages, several ? empty : requireNonNullElse(pages[0], empty));
    }

    /** Makes room for the index, and returns its page. Only the first page is ever short. */
    final P grow(int index) {
        int number = index >>> SHIFT;
        if (number >= pages().length) {
            use(Arrays.copyOf(pages(), number + 1 + number / 4));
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
        if (needed == 1 && pages.length > 1) {
            use(Arrays.copyOf(pages, 1));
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
        other.use(copies);
    }

    private P resize(int number, int length) {
        P page = copy(requireNonNullElse(pages()[number], empty), length);
        pages()[number] = page;
        use(pages());
        return page;
    }

    @SuppressWarnings("unchecked")
    private P copy(P old, int length) {
        P page = (P) Array.newInstance(empty.getClass().getComponentType(), length);
        System.arraycopy(old, 0, page, 0, Math.min(length, Array.getLength(old)));
        return page;
    }
}
