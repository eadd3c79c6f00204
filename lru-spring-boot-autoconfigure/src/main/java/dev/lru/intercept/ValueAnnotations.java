package dev.lru.intercept;

import static java.util.Objects.requireNonNull;

import dev.lru.freshness.Extras;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.ArrayList;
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
        List<String> names = new ArrayList<>();
        tags.forEach(tag -> names.addAll(new Step(tag, target, args).tags(value)));
        return new Extras(
                names, lifetime == null ? fixedLifetime : lifetimeOf(new Step(lifetime, target, args), value));
    }

    private static @Nullable Duration lifetimeOf(Step step, @Nullable Object value) {
        Object given;
        try {
            given = step.evaluate(value);
        } catch (EvaluationException failure) {
            if (value == null && requireNonNull(step.operation.key()).needsResult()) {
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
        if (given instanceof TemporalAccessor time && time.isSupported(ChronoField.INSTANT_SECONDS)) {
            return Duration.between(Instant.now(), Instant.from(time));
        }
        throw new IllegalStateException(
                "@CacheLifetime(\"" + step.operation.spring().getKey() + "\") on "
                        + step.operation.spring().getName() + " gave a "
                        + given.getClass().getName()
                        + ". Make it give a Duration or an Instant.");
    }

    boolean isEmpty() {
        return tags.isEmpty() && fixedLifetime == null && lifetime == null;
    }
}
