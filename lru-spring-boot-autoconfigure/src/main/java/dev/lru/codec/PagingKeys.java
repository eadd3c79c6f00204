package dev.lru.codec;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.data.domain.Limit;
import org.springframework.data.domain.PageRequest;
import org.springframework.data.domain.Pageable;
import org.springframework.data.domain.Sort;

/** Takes Spring Data's paging arguments apart. Loaded only when Spring Data is present. */
public final class PagingKeys {

    private static final Class<?> UNPAGED = Pageable.unpaged().getClass();

    private PagingKeys() {}

    /** Returns the value's kind and what its {@code equals} compares, or null for a value of another type. */
    public static @Nullable List<?> partsOf(Object value) {
        if (value instanceof PageRequest page) {
            return List.of("page", page.getPageNumber(), page.getPageSize(), page.getSort());
        } else if (value instanceof Sort sort) {
            return List.of("sort", sort.toList());
        } else if (value instanceof Sort.Order order) {
            return List.of(
                    "order", order.getProperty(), order.getDirection(), order.isIgnoreCase(), order.getNullHandling());
        } else if (UNPAGED.isInstance(value)) {
            return List.of("unpaged", ((Pageable) value).getSort());
        } else if (value instanceof Limit limit) {
            return limit.isLimited() ? List.of("limit", limit.max()) : List.of("unlimited");
        }
        return null;
    }
}
