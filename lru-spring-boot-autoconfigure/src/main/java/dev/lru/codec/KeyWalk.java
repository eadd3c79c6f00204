package dev.lru.codec;

import dev.lru.freshness.probe.SimpleKeys;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Timestamp;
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
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.interceptor.SimpleKey;
import org.springframework.util.ClassUtils;

/**
 * Takes one key apart, in the same way for equal keys in any JVM. A subclass builds a digest or a byte form from the
 * parts, and knows each form under construction by a {@code long} of its own choice.
 *
 * <p>The walk reads only what {@code equals} compares, so a type whose {@code equals} we do not know has no stable form.
 */
public abstract class KeyWalk {

    // Equal keys have the same depth and number of parts, so they agree on passing these limits. Cycles pass them too.
    public static final int MAX_DEPTH = 32;
    public static final int MAX_PARTS = 100_000;

    public static final boolean SPRING_DATA_PRESENT =
            ClassUtils.isPresent("org.springframework.data.domain.Pageable", KeyWalk.class.getClassLoader());

    // Each kind of value opens its form differently, so that 1, 1L and "1" differ.
    private static final int NULL = 1;
    private static final int TEXT = 2;
    private static final int LONG = 3;
    private static final int LIST = 4;
    private static final int SET = 5;
    private static final int MAP = 6;
    private static final int ENTRY = 7;
    private static final int SIMPLE_KEY = 8;
    private static final int ARRAY = 9;

    private int depth;
    private int parts;
    private boolean stable = true;

    /** Begins the form of a value of one of the commonest kinds. */
    protected abstract long open(int kind);

    /** Begins the form of a value of this type. */
    protected abstract long open(Class<?> type);

    protected abstract long add(long form, long word);

    protected abstract long text(long form, String text);

    /** Adds the finished form of a part, which was opened after the form that takes it. */
    protected abstract long nest(long form, long part);

    protected abstract long nestInAnyOrder(long form, long[] parts);

    /** Adds a detail that tells some keys apart, but in which two equal keys may differ too. */
    protected abstract long refine(long form, String detail);

    /** Returns the key's form, which means nothing unless {@link #isStable}. Never throws. */
    protected final long walk(Object key) {
        try {
            return part(key);
        } catch (RuntimeException | IllegalAccessException unreadable) {
            return unstable();
        }
    }

    protected final boolean isStable() {
        return stable;
    }

    private long part(@Nullable Object value) throws IllegalAccessException {
        if (++parts > MAX_PARTS || depth == MAX_DEPTH) {
            return unstable();
        }
        if (value == null) {
            return open(NULL);
        } else if (value instanceof String text) {
            return text(open(TEXT), text);
        } else if (value instanceof Long number) {
            return add(open(LONG), number);
        } else if (value instanceof Integer number) {
            return add(open(Integer.class), number);
        } else if (value instanceof Enum<?> constant) {
            return text(open(constant.getDeclaringClass()), constant.name());
        }
        depth++;
        long form = composite(value);
        depth--;
        return form;
    }

    private long composite(Object value) throws IllegalAccessException {
        if (value instanceof SimpleKey key) {
            Object arguments = SimpleKeys.argumentsOf(key);
            return arguments == null ? unstable() : array(open(SIMPLE_KEY), arguments);
        } else if (value instanceof UUID id) {
            return add(add(open(UUID.class), id.getMostSignificantBits()), id.getLeastSignificantBits());
        } else if (value instanceof Number number) {
            return number(number);
        } else if (value instanceof Boolean flag) {
            return add(open(Boolean.class), flag ? 1 : 0);
        } else if (value instanceof Character letter) {
            return add(open(Character.class), letter);
        } else if (value instanceof List<?> list) {
            return ordered(open(LIST), list);
        } else if (value instanceof Set<?> set) {
            return unordered(open(SET), set);
        } else if (value instanceof Map<?, ?> map) {
            return unordered(open(MAP), map.entrySet());
        } else if (value instanceof Map.Entry<?, ?> entry) {
            return pair(open(ENTRY), entry.getKey(), entry.getValue());
        } else if (value instanceof Record) {
            return record(value);
        } else if (value instanceof Optional<?> optional) {
            return nest(open(Optional.class), part(optional.orElse(null)));
        } else if (value.getClass().isArray()) {
            return array(open(ARRAY), value);
        } else if (value instanceof Locale locale) {
            return refine(text(open(Locale.class), locale.toString()), locale.toLanguageTag());
        } else if (value instanceof Currency) {
            return text(open(value.getClass()), value.toString());
        }
        List<?> paging = SPRING_DATA_PRESENT ? PagingKeys.partsOf(value) : null;
        return paging != null ? ordered(open(List.class), paging) : time(value);
    }

    private long number(Number value) throws IllegalAccessException {
        if (value instanceof Short || value instanceof Byte) {
            return add(open(value.getClass()), value.longValue());
        } else if (value instanceof Double || value instanceof Float) {
            return add(open(value.getClass()), Double.doubleToLongBits(value.doubleValue()));
        } else if (value instanceof BigInteger integer) {
            return array(open(BigInteger.class), integer.toByteArray());
        } else if (value instanceof BigDecimal decimal) {
            return pair(open(BigDecimal.class), decimal.unscaledValue(), decimal.scale());
        }
        return unstable();
    }

    private long time(Object value) throws IllegalAccessException {
        long start = open(value.getClass());
        if (value instanceof LocalDate date) {
            return add(start, date.toEpochDay());
        } else if (value instanceof Instant instant) {
            return add(add(start, instant.getEpochSecond()), instant.getNano());
        } else if (value instanceof LocalTime time) {
            return add(start, time.toNanoOfDay());
        } else if (value instanceof LocalDateTime time) {
            return pair(start, time.toLocalDate(), time.toLocalTime());
        } else if (value instanceof OffsetDateTime time) {
            return pair(start, time.toLocalDateTime(), time.getOffset());
        } else if (value instanceof ZonedDateTime time) {
            return pair(start, time.toOffsetDateTime(), time.getZone());
        } else if (value instanceof Duration duration) {
            return add(add(start, duration.getSeconds()), duration.getNano());
        } else if (value instanceof ZoneId zone) {
            return text(open(ZoneId.class), zone.getId());
        } else if (value instanceof Year
                || value instanceof YearMonth
                || value instanceof MonthDay
                || value instanceof OffsetTime
                || value instanceof Period) {
            return text(start, value.toString());
        } else if (value instanceof Date date) {
            return legacyDate(date);
        } else if (value instanceof Calendar calendar) {
            return refine(add(open(Calendar.class), calendar.getTimeInMillis()), settingsOf(calendar));
        }
        return unstable();
    }

    // A Date equals a java.sql.Date or Timestamp of the same millisecond, so the class plays no part.
    @SuppressWarnings("JavaUtilDate")
    private long legacyDate(Date date) {
        long form = add(open(Date.class), date.getTime());
        return refine(form, date.getClass() == Date.class ? "" : nanosOf(date));
    }

    private static String settingsOf(Calendar calendar) {
        return List.of(
                        calendar.getTimeZone().getID(),
                        calendar.isLenient(),
                        calendar.getFirstDayOfWeek(),
                        calendar.getMinimalDaysInFirstWeek())
                .toString();
    }

    private static String nanosOf(Date date) {
        return date instanceof Timestamp timestamp ? Integer.toString(timestamp.getNanos()) : "";
    }

    private long record(Object value) throws IllegalAccessException {
        Optional<Field[]> fields = KeyFields.ofRecord(value.getClass());
        if (fields.isEmpty()) {
            return unstable();
        }
        long form = open(value.getClass());
        for (Field field : fields.get()) {
            form = nest(form, part(field.get(value)));
        }
        return form;
    }

    private long array(long start, Object array) throws IllegalAccessException {
        int length = Array.getLength(array);
        long form = add(start, length);
        if (array instanceof Object[] objects) {
            for (int i = 0; i < length && stable; i++) {
                form = nest(form, part(objects[i]));
            }
        } else if (array instanceof byte[] bytes) {
            for (byte each : bytes) {
                form = add(form, each);
            }
        } else {
            for (int i = 0; i < length && stable; i++) {
                form = nest(form, part(Array.get(array, i)));
            }
        }
        return form;
    }

    private long pair(long start, @Nullable Object first, @Nullable Object second) throws IllegalAccessException {
        return nest(nest(start, part(first)), part(second));
    }

    private long ordered(long start, List<?> elements) throws IllegalAccessException {
        long form = add(start, elements.size());
        for (var each = elements.iterator(); stable && each.hasNext(); ) {
            form = nest(form, part(each.next()));
        }
        return form;
    }

    private long unordered(long start, Set<?> elements) throws IllegalAccessException {
        LongStream.Builder members = LongStream.builder();
        for (var each = elements.iterator(); stable && each.hasNext(); ) {
            members.add(part(each.next()));
        }
        return nestInAnyOrder(start, members.build().toArray());
    }

    private long unstable() {
        stable = false;
        return 0;
    }
}
