package dev.lru.hibernate;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ObjectUtils;

/**
 * The keys of one entity, collection or natural id. Hibernate's own key classes have no digest, so with them each write
 * would clear the region on the other instances. These are lists, or plain ids in a region that is named after its
 * content. They depend on nothing else, so that two releases of an application agree on them.
 */
final class RegionKeys {

    private final String role;
    private final boolean ownsTheRegion;

    RegionKeys(String role, String region) {
        this.role = role;
        ownsTheRegion = role.equals(region);
    }

    /** @param id as Hibernate takes it apart for a cache: a composite one is an array */
    Object of(Object id, @Nullable String tenant) {
        Object plain = withListsForArrays(id);
        if (tenant != null) {
            return List.of(role, tenant, plain);
        }
        return ownsTheRegion && !(plain instanceof List) ? plain : List.of(role, plain);
    }

    static Object idOf(Object key) {
        return key instanceof List<?> parts ? parts.get(parts.size() - 1) : key;
    }

    private static Object withListsForArrays(Object value) {
        if (!value.getClass().isArray()) {
            return value;
        }
        Object[] parts = ObjectUtils.toObjectArray(value);
        List<@Nullable Object> list = new ArrayList<>(parts.length);
        for (Object part : parts) {
            list.add(part == null ? null : withListsForArrays(part));
        }
        return list;
    }
}
