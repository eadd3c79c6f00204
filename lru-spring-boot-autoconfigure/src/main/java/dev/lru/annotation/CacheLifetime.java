package dev.lru.annotation;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Says how long each entry lives that a {@code @Cacheable} or {@code @CachePut} method stores.
 *
 * <pre>
 * &#64;Cacheable("tokens")
 * &#64;CacheLifetime("#result.expiresIn")
 * Token token(String user)
 * </pre>
 */
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
@Retention(RetentionPolicy.RUNTIME)
@Documented
public @interface CacheLifetime {

    /**
     * The lifetime, counted from the write. It is one of:
     *
     * <ul>
     *   <li>a duration, such as {@code 5m} or {@code PT5M};
     *   <li>a placeholder for one, such as <code>${tokens.lifetime}</code>;
     *   <li>a SpEL expression over the arguments and {@code #result} that gives a {@link java.time.Duration}, or the
     *       {@link java.time.Instant} at which the entry expires.
     * </ul>
     *
     * <p>Where the cache's settings give a shorter one, that applies. An expression that gives null leaves it to them.
     */
    String value();
}
