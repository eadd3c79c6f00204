package dev.lru.test;

import dev.lru.autoconfigure.LruAutoConfiguration;
import dev.lru.autoconfigure.LruAutoEvictAutoConfiguration;
import dev.lru.autoconfigure.LruCopyAutoConfiguration;
import dev.lru.autoconfigure.LruVerifyAutoConfiguration;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;

/**
 * Turns the real cache on in a test, such as a {@code @DataJpaTest}. Before each test method every cache is emptied
 * and its counts are reset. The caches run on a {@link TestClock}, which the test can inject.
 */
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
@Documented
@Inherited
@ImportAutoConfiguration({
    LruAutoConfiguration.class,
    LruVerifyAutoConfiguration.class,
    LruAutoEvictAutoConfiguration.class,
    LruCopyAutoConfiguration.class
})
public @interface AutoConfigureLru {

    /**
     * Whether every hit also runs its method. A wrong value then fails the test with an explanation, even if the
     * application catches exceptions. A cache that has {@code verify=0%} under its own name is left out.
     */
    boolean verify() default false;
}
