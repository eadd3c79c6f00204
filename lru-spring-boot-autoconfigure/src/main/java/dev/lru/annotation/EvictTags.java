package dev.lru.annotation;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.springframework.aot.hint.annotation.Reflective;

/**
 * Evicts every entry that has one of these {@linkplain CacheTags tags}, in every cache of the manager. It needs no
 * other annotation.
 *
 * <pre>
 * &#64;EvictTags("'book:' + #id")
 * void rename(long id, String title)
 * </pre>
 *
 * <p>It takes effect when a {@code @CacheEvict} on the same method would, in and out of transactions. To evict a tag
 * from code, call {@code LruCacheManager.evictTag}.
 */
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
@Retention(RetentionPolicy.RUNTIME)
@Documented
@Reflective
public @interface EvictTags {

    /**
     * SpEL expressions over the arguments and {@code #result}, each of which gives one tag or a collection of tags.
     * Fixed text needs quotes, as in {@code "'catalogue'"}.
     */
    String[] value();

    /** A SpEL expression that must be true for anything to be evicted. By default the tags are always evicted. */
    String condition() default "";

    /**
     * Whether to evict before the method runs, and so even if it throws. There is no {@code #result} then. By default
     * the tags are evicted once the method has returned normally.
     */
    boolean beforeInvocation() default false;
}
