package dev.lru.audit;

import dev.lru.annotation.CacheLifetime;
import dev.lru.intercept.FixedLifetime;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.util.Calendar;
import java.util.Date;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;

/** Finds a {@code @CacheLifetime} that gives no lifetime. */
final class LifetimeCheck {

    private static final String ANNOTATION = "@CacheLifetime";

    /** Only an expression reads a variable, a bean or a property, or calls something. */
    private static final Pattern EXPRESSION = Pattern.compile("[#@(]|[A-Za-z]\\.[A-Za-z]");

    /** Text may spell out a duration, and a time with a zone or an offset is an instant too. */
    private static final List<Class<?>> RESULTS = List.of(
            Duration.class,
            Instant.class,
            OffsetDateTime.class,
            ZonedDateTime.class,
            LocalDateTime.class,
            LocalDate.class,
            Date.class,
            Calendar.class,
            String.class);

    private LifetimeCheck() {}

    static List<Finding> check(CachedMethod cached, ConfigurableListableBeanFactory beanFactory) {
        Optional<String> written = cached.annotation(CacheLifetime.class).map(CacheLifetime::value);
        if (written.isEmpty() || !cached.mayStore()) {
            return List.of();
        }
        String subject = ExpressionCheck.subject(ANNOTATION, written.get());
        String text = resolve(written.get(), beanFactory);
        if (text == null) {
            return List.of(Finding.Kind.LIFETIME.at(
                    cached,
                    subject + " has a placeholder that cannot be resolved.",
                    "Set the property, or give it a default, as in ${tokens.lifetime:5m}.",
                    true));
        }
        if (EXPRESSION.matcher(text).find()) {
            return checkExpression(cached, subject, text);
        }
        return FixedLifetime.parse(text) != null
                ? List.of()
                : List.of(Finding.Kind.LIFETIME.at(
                        cached,
                        subject + (text.equals(written.get()) ? "" : " is \"" + text + "\", which")
                                + " is not a lifetime.",
                        "Write a duration that has a unit and is not negative, such as 5m or PT5M, or an expression.",
                        true));
    }

    /** Null if a placeholder has no value. Spring's resolvers either throw then, or leave it in place. */
    private static @Nullable String resolve(String written, ConfigurableListableBeanFactory beanFactory) {
        try {
            String text = beanFactory.resolveEmbeddedValue(written);
            return text == null || text.contains("${") ? null : text.strip();
        } catch (IllegalArgumentException unresolvable) {
            return null;
        }
    }

    private static List<Finding> checkExpression(CachedMethod cached, String subject, String expression) {
        ExpressionCheck check = new ExpressionCheck(cached, false);
        check.inspect(ANNOTATION, expression, ExpressionCheck.Role.VALUE, true);
        Class<?> type = ExpressionTypes.of(cached, expression).boxed();
        if (RESULTS.stream().anyMatch(result -> !Types.disjoint(type, result))) {
            return check.findings();
        }
        return List.of(Finding.Kind.LIFETIME.at(
                cached,
                subject + " gives a " + type.getSimpleName() + ", which is neither a Duration nor a point in time.",
                "Convert it, as in \"T(java.time.Duration).ofSeconds(#result.seconds)\".",
                cached.bean().exact()));
    }
}
