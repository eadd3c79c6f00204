package dev.lru.annotation;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Tags the entries that a {@code @Cacheable} or {@code @CachePut} method stores, so that {@link EvictTags} can evict
 * them without knowing their keys.
 *
 * <pre>
 * &#64;Cacheable("pages")
 * &#64;CacheTags("#result.books.![ 'book:' + id ]")
 * BookPage page(int number)
 * </pre>
 *
 * <p>A tag holds across all caches of a manager. A value that is computed from a tagged entry inherits its tags. If a
 * tag is evicted while the method runs, its result is returned but not stored, even if only the result names the tag.
 */
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
@Retention(RetentionPolicy.RUNTIME)
@Documented
public @interface CacheTags {

    /**
     * SpEL expressions over the arguments and {@code #result}, each of which gives one tag or a collection of tags.
     * Fixed text needs quotes, as in {@code "'catalogue'"}. If the result is null and an expression cannot do without it,
     * the entry goes with any tag.
     */
    String[] value();
}
