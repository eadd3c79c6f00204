package dev.lru.hibernate;

import java.math.BigDecimal;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.Date;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ObjectUtils;

/**
 * The keys of one entity, collection or natural id. Hibernate's own key classes have no digest, so with them each write
 * would clear the region on the other instances. These keys are lists, or plain ids in a region that is named after its
 * content. They depend on nothing else, so that two releases of an application agree on them.
 *
 * <p>A <em>view</em> is whatever decides which rows a session may see: its tenant and its filters. Each view has entries
 * of its own. Locks and evictions go by the <em>row</em>, which is the key without the view.
 */
final class RegionKeys {

    private final String role;
    private final boolean ownsTheRegion;

    RegionKeys(String role, String region) {
        this.role = role;
        ownsTheRegion = role.equals(region);
    }

    /** @param id as Hibernate takes it apart for a cache: a composite id is an array */
    Object of(Object id, @Nullable String tenant) {
        return tenant == null ? row(canonical(id)) : List.of(role, tenant, canonical(id));
    }

    /** The key for a session that has these filters on, each given as its name and its arguments. */
    Object filtered(Object key, @Nullable String tenant, List<@Nullable Object> filters) {
        return List.of(role, canonical(new @Nullable Object[] {tenant, filters.toArray()}), idOf(key));
    }

    Object rowOf(Object key) {
        return key instanceof List<?> parts && parts.size() == 3 ? row(idOf(key)) : key;
    }

    static Object idOf(Object key) {
        return key instanceof List<?> parts ? parts.get(parts.size() - 1) : key;
    }

    private Object row(Object id) {
        return ownsTheRegion && !(id instanceof List) ? id : List.of(role, id);
    }

    /** One form for all the values that a database takes for equal, such as 7 and 7.00. */
    @SuppressWarnings("JavaUtilDate")
    private static Object canonical(Object value) {
        if (value instanceof BigDecimal number) {
            return number.stripTrailingZeros();
        } else if (value instanceof Date date) {
            return date instanceof Timestamp precise ? precise.toInstant() : Instant.ofEpochMilli(date.getTime());
        } else if (value instanceof Calendar time) {
            return time.toInstant();
        } else if (value instanceof OffsetDateTime time) {
            return time.toInstant();
        } else if (value instanceof ZonedDateTime time) {
            return time.toInstant();
        } else if (!value.getClass().isArray()) {
            return value;
        }
        Object[] parts = ObjectUtils.toObjectArray(value);
        List<@Nullable Object> list = new ArrayList<>(parts.length);
        for (Object part : parts) {
            list.add(part == null ? null : canonical(part));
        }
        return list;
    }
}
