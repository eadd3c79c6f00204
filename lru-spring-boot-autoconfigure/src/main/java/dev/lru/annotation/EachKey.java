package dev.lru.annotation;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Makes a method's {@code @Cacheable}, {@code @CachePut} or {@code @CacheEvict} work on one entry for each element of
 * this collection parameter. They are the entries of the single-key method on the same cache.
 *
 * <pre>
 * &#64;Cacheable("books")
 * Book book(long id)
 *
 * &#64;Cacheable("books")
 * Map&lt;Long, Book&gt; books(&#64;EachKey Collection&lt;Long&gt; ids)
 *
 * &#64;Cacheable("books")
 * List&lt;Book&gt; listed(&#64;EachKey("id") List&lt;Long&gt; ids)
 * </pre>
 *
 * <p>A {@code @Cacheable} method is called once, with only the elements that are missing, and not at all if none is.
 * Results come in the order asked. An element with no result is remembered, as a null is. Until the method has shown
 * how its result holds a duplicate, or an element with no result, such an element is passed to it even if it is cached.
 *
 * <p>A method that stores values returns a {@code Map} from element to value, or a collection of values. Either may be
 * in a {@code CompletableFuture} or a {@code Mono}, and a {@code Flux} counts as a collection.
 *
 * <p>The {@code key}, {@code condition} and {@code unless} expressions, and those of {@link CacheTags} and {@link
 * CacheLifetime}, are evaluated for each element. They see the parameter as that one element, and {@code #result} as
 * that element's value, or as the whole result if that has none for each element.
 * Only one parameter of a method may have this annotation.
 */
@Target(ElementType.PARAMETER)
@Retention(RetentionPolicy.RUNTIME)
@Documented
public @interface EachKey {

    /**
     * For a method that returns a collection: a SpEL expression that is evaluated on each returned value, and gives the
     * parameter's element that it belongs to, such as {@code "id"}. A method that returns a {@code Map} needs none,
     * and nor does a {@code @CachePut} method that returns the objects that it was given to save.
     */
    String value() default "";
}
