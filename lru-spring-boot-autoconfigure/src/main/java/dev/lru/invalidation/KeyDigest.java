package dev.lru.invalidation;

import dev.lru.freshness.guard.Peers;
import dev.lru.freshness.probe.SimpleKeys;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.MonthDay;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Period;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Calendar;
import java.util.Currency;
import java.util.Date;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.interceptor.SimpleKey;
import org.springframework.util.ClassUtils;

/**
 * Reduces a key to 64 bits that are the same for equal keys in any JVM.
 *
 * <p>A digest reads only what {@code equals} compares. Two keys that share a digest cost an extra miss, whereas equal
 * keys with different digests would leave a stale value, so a type whose {@code equals} we do not know has no digest.
 * Digests are part of the wire format: changing one needs a new {@link MessageFormat}.
 */
final class KeyDigest {

    /** The digest of a key with no stable form. */
    static final long NONE = Peers.NO_DIGEST;

    // Equal keys have the same depth and number of parts, so they agree on passing these limits. Cycles pass them too.
    static final int MAX_DEPTH = 32;
    static final int MAX_PARTS = 100_000;

    static final boolean SPRING_DATA_PRESENT =
            ClassUtils.isPresent("org.springframework.data.domain.Pageable", KeyDigest.class.getClassLoader());

    // Each kind of value starts from its own seed, so that 1, 1L and "1" differ.
    private static final long NULL = mix(0, 1);
    private static final long TEXT = mix(0, 2);
    private static final long LONG = mix(0, 3);
    private static final long LIST = mix(0, 4);
    private static final long SET = mix(0, 5);
    private static final long MAP = mix(0, 6);
    private static final long ENTRY = mix(0, 7);
    private static final long SIMPLE_KEY = mix(0, 8);
    private static final long ARRAY = mix(0, 9);

    private int depth;
    private int parts;
    private boolean stable = true;

    private KeyDigest() {}

    /** Returns the key's digest, or {@link #NONE}. Never throws. */
    static long of(Object key) {
        KeyDigest walk = new KeyDigest();
        try {
            long digest = walk.part(key);
            if (!walk.stable) {
                return NONE;
            }
            return digest == NONE ? 1 : digest;
        } catch (RuntimeException | IllegalAccessException unreadable) {
            return NONE;
        }
    }

    private long part(@Nullable Object value) throws IllegalAccessException {
        if (++parts > MAX_PARTS || depth == MAX_DEPTH) {
            return unstable();
        }
        if (value == null) {
            return NULL;
        } else if (value instanceof String text) {
            return text(TEXT, text);
        } else if (value instanceof Long number) {
            return mix(LONG, number);
        } else if (value instanceof Integer number) {
            return mix(seed(Integer.class), number);
        } else if (value instanceof Enum<?> constant) {
            return text(seed(constant.getDeclaringClass()), constant.name());
        }
        depth++;
        long digest = composite(value);
        depth--;
        return digest;
    }

    private long composite(Object value) throws IllegalAccessException {
        if (value instanceof SimpleKey key) {
            Object arguments = SimpleKeys.argumentsOf(key);
            return arguments == null ? unstable() : array(SIMPLE_KEY, arguments);
        } else if (value instanceof UUID id) {
            return mix(mix(seed(UUID.class), id.getMostSignificantBits()), id.getLeastSignificantBits());
        } else if (value instanceof Number number) {
            return number(number);
        } else if (value instanceof Boolean flag) {
            return mix(seed(Boolean.class), flag ? 1 : 0);
        } else if (value instanceof Character letter) {
            return mix(seed(Character.class), letter);
        } else if (value instanceof List<?> list) {
            return ordered(LIST, list);
        } else if (value instanceof Set<?> set) {
            return unordered(SET, set);
        } else if (value instanceof Map<?, ?> map) {
            return unordered(MAP, map.entrySet());
        } else if (value instanceof Map.Entry<?, ?> entry) {
            return pair(ENTRY, entry.getKey(), entry.getValue());
        } else if (value instanceof Record) {
            return record(value);
        } else if (value instanceof Optional<?> optional) {
            return mix(seed(Optional.class), part(optional.orElse(null)));
        } else if (value.getClass().isArray()) {
            return array(ARRAY, value);
        } else if (value instanceof Locale || value instanceof Currency) {
            return text(seed(value.getClass()), value.toString());
        }
        List<?> paging = SPRING_DATA_PRESENT ? PagingKeys.partsOf(value) : null;
        return paging != null ? ordered(seed(List.class), paging) : time(value);
    }

    private long number(Number value) throws IllegalAccessException {
        if (value instanceof Short || value instanceof Byte) {
            return mix(seed(value.getClass()), value.longValue());
        } else if (value instanceof Double || value instanceof Float) {
            return mix(seed(value.getClass()), Double.doubleToLongBits(value.doubleValue()));
        } else if (value instanceof BigInteger integer) {
            return array(seed(BigInteger.class), integer.toByteArray());
        } else if (value instanceof BigDecimal decimal) {
            return pair(seed(BigDecimal.class), decimal.unscaledValue(), decimal.scale());
        }
        return unstable();
    }

    private long time(Object value) throws IllegalAccessException {
        long seed = seed(value.getClass());
        if (value instanceof LocalDate date) {
            return mix(seed, date.toEpochDay());
        } else if (value instanceof Instant instant) {
            return mix(mix(seed, instant.getEpochSecond()), instant.getNano());
        } else if (value instanceof LocalTime time) {
            return mix(seed, time.toNanoOfDay());
        } else if (value instanceof LocalDateTime time) {
            return pair(seed, time.toLocalDate(), time.toLocalTime());
        } else if (value instanceof OffsetDateTime time) {
            return pair(seed, time.toLocalDateTime(), time.getOffset());
        } else if (value instanceof ZonedDateTime time) {
            return pair(seed, time.toOffsetDateTime(), time.getZone());
        } else if (value instanceof Duration duration) {
            return mix(mix(seed, duration.getSeconds()), duration.getNano());
        } else if (value instanceof ZoneId zone) {
            return text(seed(ZoneId.class), zone.getId());
        } else if (value instanceof Year
                || value instanceof YearMonth
                || value instanceof MonthDay
                || value instanceof OffsetTime
                || value instanceof Period) {
            return text(seed, value.toString());
        } else if (value instanceof Date date) {
            return legacyDate(date);
        } else if (value instanceof Calendar calendar) {
            return mix(seed(Calendar.class), calendar.getTimeInMillis());
        }
        return unstable();
    }

    // A Date equals a java.sql.Date or Timestamp of the same millisecond, so the class plays no part.
    @SuppressWarnings("JavaUtilDate")
    private static long legacyDate(Date date) {
        return mix(seed(Date.class), date.getTime());
    }

    private long record(Object value) throws IllegalAccessException {
        Optional<Field[]> fields = KeyFields.ofRecord(value.getClass());
        if (fields.isEmpty()) {
            return unstable();
        }
        long digest = seed(value.getClass());
        for (Field field : fields.get()) {
            digest = mix(digest, part(field.get(value)));
        }
        return digest;
    }

    private long array(long seed, Object array) throws IllegalAccessException {
        int length = Array.getLength(array);
        long digest = mix(seed, length);
        if (array instanceof Object[] objects) {
            for (int i = 0; i < length && stable; i++) {
                digest = mix(digest, part(objects[i]));
            }
        } else if (array instanceof byte[] bytes) {
            for (byte each : bytes) {
                digest = mix(digest, each);
            }
        } else {
            for (int i = 0; i < length && stable; i++) {
                digest = mix(digest, part(Array.get(array, i)));
            }
        }
        return digest;
    }

    private long pair(long seed, @Nullable Object first, @Nullable Object second) throws IllegalAccessException {
        return mix(mix(seed, part(first)), part(second));
    }

    private long ordered(long seed, List<?> elements) throws IllegalAccessException {
        long digest = mix(seed, elements.size());
        for (var each = elements.iterator(); stable && each.hasNext(); ) {
            digest = mix(digest, part(each.next()));
        }
        return digest;
    }

    private long unordered(long seed, Set<?> elements) throws IllegalAccessException {
        long sum = 0;
        for (var each = elements.iterator(); stable && each.hasNext(); ) {
            sum += part(each.next());
        }
        return mix(seed, sum);
    }

    private long unstable() {
        stable = false;
        return NONE;
    }

    private static long seed(Class<?> type) {
        // Unlike a class's hash code, a string's is specified, and the JVM caches it.
        return mix(0, type.getName().hashCode());
    }

    private static long text(long seed, String text) {
        int length = text.length();
        long digest = mix(seed, length);
        int i = 0;
        for (; i + 4 <= length; i += 4) {
            long word = text.charAt(i)
                    | (long) text.charAt(i + 1) << 16
                    | (long) text.charAt(i + 2) << 32
                    | (long) text.charAt(i + 3) << 48;
            digest = mix(digest, word);
        }
        long tail = 0;
        for (; i < length; i++) {
            tail = tail << 16 | text.charAt(i);
        }
        return mix(digest, tail);
    }

    /** Folds a word into a digest with SplitMix64's finaliser. The odd factor makes the order of the two matter. */
    private static long mix(long digest, long word) {
        long bits = digest * 0x9E3779B97F4A7C15L + word;
        bits = (bits ^ (bits >>> 30)) * 0xBF58476D1CE4E5B9L;
        bits = (bits ^ (bits >>> 27)) * 0x94D049BB133111EBL;
        return bits ^ (bits >>> 31);
    }
}
