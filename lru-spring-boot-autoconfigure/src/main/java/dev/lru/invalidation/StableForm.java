package dev.lru.invalidation;

import dev.lru.codec.KeyFields;
import dev.lru.codec.KeyWalk;
import dev.lru.codec.PagingKeys;
import dev.lru.codec.SerializedFields;
import java.io.NotSerializableException;
import java.io.Serializable;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ReflectionUtils;

/**
 * Takes apart the parts of one value that serialization refuses, such as a plain record, or writes differently in each
 * JVM, such as a hash set of enums. The limits are those of a key.
 */
final class StableForm {

    /** The order of these collections is an accident. Any other collection's order is part of the value. */
    private static final Set<Class<?>> UNORDERED = Set.of(
            HashSet.class,
            HashMap.class,
            ConcurrentHashMap.class,
            Set.of(1).getClass(),
            Set.of(1, 2, 3).getClass(),
            Map.of(1, 1).getClass(),
            Map.of(1, 1, 2, 2).getClass());

    @SuppressWarnings({"ArrayRecordComponent", "UnusedVariable"}) // Only serialization reads it.
    private record Form(String type, @Nullable Object[] parts) implements Serializable {}

    private record Ranked(long rank, @Nullable Object member) {}

    private int depth;
    private long parts;

    /** Returns what to serialize in the value's place, which may be the value. */
    @Nullable
    Object of(@Nullable Object value) throws NotSerializableException {
        List<?> pieces = value == null || value instanceof Form ? null : piecesOf(value);
        if (value == null || pieces == null) {
            return value;
        }
        parts += pieces.size();
        checkLimits(0);
        @Nullable Object[] forms = new Object[pieces.size()];
        depth++;
        for (int i = 0; i < forms.length; i++) {
            forms[i] = of(pieces.get(i));
        }
        depth--;
        return new Form(value.getClass().getName(), forms);
    }

    private @Nullable List<?> piecesOf(Object value) throws NotSerializableException {
        if (value instanceof Record) {
            return fieldsOf(value);
        } else if (value instanceof Serializable && !UNORDERED.contains(value.getClass())) {
            return null;
        } else if (!SerializedFields.isOfTheJdk(value.getClass())) {
            // Any other collection may hold more than its elements.
            return KeyWalk.SPRING_DATA_PRESENT ? PagingKeys.partsOf(value) : null;
        } else if (value instanceof Optional<?> optional) {
            return optional.stream().toList();
        } else if (value instanceof Map.Entry<?, ?> entry) {
            return Arrays.asList(entry.getKey(), entry.getValue());
        } else if (value instanceof Collection<?> elements) {
            return membersOf(value, elements);
        } else if (value instanceof Map<?, ?> map) {
            return membersOf(value, map.entrySet());
        }
        return null;
    }

    private List<?> membersOf(Object owner, Collection<?> members) throws NotSerializableException {
        checkLimits(members.size());
        if (!UNORDERED.contains(owner.getClass())) {
            return new ArrayList<>(members);
        }
        return members.stream()
                .map(StableForm::ranked)
                .sorted(Comparator.comparingLong(Ranked::rank))
                .map(Ranked::member)
                .toList();
    }

    /** Only the order rests on a key's digest, so two keys that collide cost a miss at worst. */
    private static Ranked ranked(@Nullable Object member) {
        Object key = member instanceof Map.Entry<?, ?> entry ? entry.getKey() : member;
        return new Ranked(key == null ? KeyDigest.NONE : KeyDigest.of(key), member);
    }

    /** With their names, since two releases may give one record different components. */
    private static @Nullable List<?> fieldsOf(Object record) {
        Optional<Field[]> fields = KeyFields.ofRecord(record.getClass());
        if (fields.isEmpty()) {
            return null;
        }
        List<@Nullable Object> pieces = new ArrayList<>();
        for (Field field : fields.get()) {
            pieces.add(field.getName());
            pieces.add(ReflectionUtils.getField(field, record));
        }
        return pieces;
    }

    private void checkLimits(int moreParts) throws NotSerializableException {
        if (parts + moreParts > KeyWalk.MAX_PARTS || depth == KeyWalk.MAX_DEPTH) {
            throw new NotSerializableException("The value is too large");
        }
    }
}
