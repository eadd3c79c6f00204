package dev.lru.intercept;

import dev.lru.freshness.Extras;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.Date;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.expression.EvaluationException;

/**
 * A method's {@code @CacheTags} and {@code @CacheLifetime}.
 *
 * @param lifetime the expression that gives it, if it is not fixed
 */
record ValueAnnotations(
        List<Operation> tags,
        @Nullable Duration fixedLifetime,
        @Nullable Operation lifetime) {

    Extras of(Object target, @Nullable Object[] args, @Nullable Object value) {
        if (isEmpty()) {
            return Extras.NONE;
        }
        return of(
                target,
                args,
                value,
                lifetime == null ? fixedLifetime : lifetimeOf(new Step(lifetime, target, args), value));
    }

    /** Lets the call's readers inherit the tags of a result that is not stored, for which the expressions need not hold. */
    void passOnTags(Invocation call, @Nullable Object[] args, @Nullable Object value) {
        if (!tags.isEmpty() && call.isRead()) {
            try {
                call.passOnTags(of(call.target, args, value, null));
            } catch (RuntimeException unknown) {
                call.passOnTags(new Extras(List.of(), true, null));
            }
        }
    }

    private Extras of(Object target, @Nullable Object[] args, @Nullable Object value, @Nullable Duration duration) {
        List<String> names = new ArrayList<>();
        for (Operation tag : tags) {
            List<String> more = new Step(tag, target, args).tags(value);
            if (more == null) {
                // Any tag may be that of the row which this result lacks.
                return new Extras(List.of(), true, duration);
            }
            names.addAll(more);
        }
        return new Extras(names, false, duration);
    }

    private static @Nullable Duration lifetimeOf(Step step, @Nullable Object value) {
        Object given;
        try {
            given = step.evaluate(value);
        } catch (EvaluationException failure) {
            if (value == null && step.operation.keyNeedsResult()) {
                // Nothing tells how long a result that is not there may be kept.
                return Duration.ZERO;
            }
            throw failure;
        }
        Duration written = given instanceof String text ? FixedLifetime.parse(text) : null;
        if (given == null || written != null) {
            return written;
        }
        if (given instanceof Duration duration) {
            return duration;
        }
        Instant end = instantOf(given);
        if (end != null) {
            return Duration.between(Instant.now(), end);
        }
        throw new IllegalStateException(
                "@CacheLifetime(\"" + step.operation.spring().getKey() + "\") on "
                        + step.operation.spring().getName() + " gave a "
                        + given.getClass().getName()
                        + ". Make it give a Duration or a point in time.");
    }

    /** A time with no zone is in the JVM's, and a day ends the lifetime as it begins. */
    @SuppressWarnings("JavaUtilDate")
    private static @Nullable Instant instantOf(Object time) {
        if (time instanceof Date date) {
            return Instant.ofEpochMilli(date.getTime());
        }
        if (time instanceof Calendar calendar) {
            return calendar.toInstant();
        }
        if (time instanceof LocalDate day) {
            return day.atStartOfDay(ZoneId.systemDefault()).toInstant();
        }
        if (time instanceof LocalDateTime local) {
            return local.atZone(ZoneId.systemDefault()).toInstant();
        }
        return time instanceof TemporalAccessor point && point.isSupported(ChronoField.INSTANT_SECONDS)
                ? Instant.from(point)
                : null;
    }

    boolean isEmpty() {
        return tags.isEmpty() && fixedLifetime == null && lifetime == null;
    }
}
