package dev.lru.codec;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.Serializer;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import com.esotericsoftware.kryo.serializers.DefaultSerializers.TreeMapSerializer;
import com.esotericsoftware.kryo.serializers.DefaultSerializers.UUIDSerializer;
import com.esotericsoftware.kryo.serializers.MapSerializer;
import java.io.Serializable;
import java.nio.charset.Charset;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.AbstractMap.SimpleImmutableEntry;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides how the JDK's classes are written. The common ones go by their public state, and the others by Java
 * serialization, which is slower but may read closed fields.
 */
final class JdkSerializers {

    /** Kryo has serializers for more, but those lose a subclass, a time's offset, nanoseconds or a locale's script. */
    private static final Set<String> LEFT_TO_KRYO = Set.of("""
            java.math.BigDecimal java.math.BigInteger java.sql.Date java.sql.Time
            java.time.Duration java.time.Instant java.time.LocalDate java.time.LocalDateTime java.time.LocalTime
            java.time.MonthDay java.time.OffsetDateTime java.time.OffsetTime java.time.Period java.time.Year
            java.time.YearMonth java.time.ZoneOffset java.time.ZoneRegion
            java.util.ArrayDeque java.util.ArrayList java.util.Currency java.util.Date java.util.HashMap
            java.util.HashSet java.util.LinkedHashSet java.util.LinkedList java.util.TreeSet
            java.util.Optional java.util.OptionalDouble java.util.OptionalInt java.util.OptionalLong
            java.util.Collections$EmptyList java.util.Collections$EmptyMap java.util.Collections$EmptySet
            java.util.Collections$SingletonList java.util.Collections$SingletonMap java.util.Collections$SingletonSet
            java.util.concurrent.ConcurrentHashMap""".split("\\s"));

    private JdkSerializers() {}

    /** Returns null where Kryo's own serializer loses nothing. */
    static @Nullable Serializer<?> of(Class<?> type) {
        if (LEFT_TO_KRYO.contains(type.getName()) || Charset.class.isAssignableFrom(type)) {
            return null;
        }
        return switch (type.getName()) {
            case "java.lang.Object" -> new FieldsSerializer(type);
            case "java.util.UUID" -> new UUIDSerializer();
            case "java.util.LinkedHashMap" -> new LinkedMaps();
            case "java.util.TreeMap" -> new TreeMaps();
            case "java.util.Arrays$ArrayList" -> ofElements(Arrays::asList);
            case "java.util.ImmutableCollections$List12" -> ofElements(List::of);
            case "java.util.ImmutableCollections$ListN", "java.util.ImmutableCollections$SubList" ->
                ofElements(elements -> Arrays.stream(elements).toList());
            case "java.util.ImmutableCollections$Set12", "java.util.ImmutableCollections$SetN" -> ofElements(Set::of);
            case "java.util.Collections$UnmodifiableRandomAccessList" ->
                ofElements(elements -> Collections.unmodifiableList(Arrays.asList(elements)));
            case "java.util.ImmutableCollections$Map1", "java.util.ImmutableCollections$MapN" ->
                new PartsSerializer<Map<?, ?>>(
                        map -> new Object[] {new HashMap<>(map)}, parts -> Map.copyOf((Map<?, ?>) parts[0]));
            case "java.time.ZonedDateTime" ->
                new PartsSerializer<ZonedDateTime>(
                        time -> new Object[] {time.toInstant(), time.getZone()},
                        parts -> ZonedDateTime.ofInstant((Instant) parts[0], (ZoneId) parts[1]));
            case "java.sql.Timestamp" ->
                new PartsSerializer<Timestamp>(
                        time -> new Object[] {time.toInstant()}, parts -> Timestamp.from((Instant) parts[0]));
            default -> Serializable.class.isAssignableFrom(type) ? new SerialFormSerializer() : ofView(type);
        };
    }

    private static Serializer<?> ofView(Class<?> type) {
        if (Collection.class.isAssignableFrom(type)) {
            return new StandInSerializer(view -> plainCollectionOf((Collection<?>) view));
        } else if (Map.Entry.class.isAssignableFrom(type)) {
            return new StandInSerializer(entry -> new SimpleImmutableEntry<>((Map.Entry<?, ?>) entry));
        }
        return StandInSerializer.refusing("has closed fields and is not Serializable");
    }

    /** The same elements in the same order, in a collection of the same kind. */
    static Collection<?> plainCollectionOf(Collection<?> elements) {
        if (elements instanceof SortedSet<?> sorted) {
            return new TreeSet<>(sorted);
        }
        return elements instanceof Set ? new LinkedHashSet<>(elements) : new ArrayList<>(elements);
    }

    private static Serializer<Collection<?>> ofElements(Function<Object[], Collection<?>> make) {
        return new PartsSerializer<>(Collection::toArray, make);
    }

    /** Keeps whether the map is in access order, which only its behaviour shows. */
    @SuppressWarnings("NonApiType")
    private static final class LinkedMaps extends MapSerializer<LinkedHashMap<Object, Object>> {

        @Override
        protected void writeHeader(Kryo kryo, Output output, LinkedHashMap<Object, Object> map) {
            Map<Object, Object> probe = emptyCloneOf(map);
            Stream.of(1, 2, 1).forEach(key -> probe.put(key, key));
            output.writeBoolean(probe.keySet().iterator().next().equals(2));
        }

        @Override
        protected LinkedHashMap<Object, Object> create(
                Kryo kryo, Input input, Class<? extends LinkedHashMap<Object, Object>> type, int size) {
            return new LinkedHashMap<>(size * 4 / 3 + 1, 0.75f, input.readBoolean());
        }

        @Override
        protected LinkedHashMap<Object, Object> createCopy(Kryo kryo, LinkedHashMap<Object, Object> original) {
            LinkedHashMap<Object, Object> copy = emptyCloneOf(original);
            kryo.reference(copy);
            return copy;
        }

        @SuppressWarnings("unchecked")
        private static LinkedHashMap<Object, Object> emptyCloneOf(LinkedHashMap<Object, Object> map) {
            LinkedHashMap<Object, Object> clone = (LinkedHashMap<Object, Object>) map.clone();
            clone.clear();
            return clone;
        }
    }

    /** Kryo's own serializer does not name its copy, which a cycle through the map needs. */
    @SuppressWarnings({"NonApiType", "rawtypes"})
    private static final class TreeMaps extends TreeMapSerializer {

        @Override
        protected TreeMap createCopy(Kryo kryo, TreeMap original) {
            TreeMap copy = super.createCopy(kryo, original);
            kryo.reference(copy);
            return copy;
        }
    }
}
